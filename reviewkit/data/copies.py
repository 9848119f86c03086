"""Find reviews that were posted more than once."""

import pandas as pd

# "Great product" from two people is two reviews. Five words in the same order rarely are.
FEWEST_WORDS = 5


def copies(reviews: pd.DataFrame) -> pd.Series:
    """True for each row to remove, so that a repeated review is kept once.

    A file's own split is taken as given, so only its training rows go: those that repeat a
    held-out row or an earlier training row.
    """
    keys = copy_keys(reviews["text"])
    removable = pd.Series(True, index=reviews.index)
    if "split" in reviews:
        removable = reviews["split"] == "train"
    held_out_first = keys[removable.sort_values(kind="stable").index]
    return held_out_first.duplicated().reindex(reviews.index) & keys.notna() & removable


def copy_keys(texts: pd.Series) -> pd.Series:
    """Each text's lower-cased words, which its copies share. Missing for a short text."""
    # Arrow's strings, because its regular expressions know the letters and marks of every script.
    keys = texts.astype("string[pyarrow]").str.lower().str.replace("['’]", "", regex=True)
    keys = keys.str.replace(r"[^\p{L}\p{M}\p{N}]+", " ", regex=True).str.strip()
    return keys.where(keys.str.count(" ") + 1 >= FEWEST_WORDS)
