"""A quick look at a clause's words, which spares the encoders half of the doubtful clauses."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd
from scipy.linalg import solve
from sklearn.feature_extraction.text import TfidfVectorizer

from reviewkit.data.arrays import Array, in_parts
from reviewkit.findings.themes.complaints import PLAIN_PRAISE
from reviewkit.findings.themes.discovery import holds_word, word_of
from reviewkit.findings.themes.file import Theme, bundled
from reviewkit.findings.themes.likeness import terms

# The score that a clause needs rises with the stars that the stack counts in it. These keep about
# 19 of 20 of the mentions that reading every clause would find.
HARSHEST, NEEDED_IF_MILD = 1.25, 0.26


def worth_reading(clauses: pd.DataFrame, themes: Sequence[Theme] = ()) -> pd.Series:
    """True for each clause that may have one of these themes, or a fault of the catalogue.

    Words tell nothing of a clause in another language. Nor do they tell enough of a theme that a
    user has worded, which may have just one example.
    """
    is_doubtful = ~(clauses["counted"] >= PLAIN_PRAISE)
    listed = {wording for theme in bundled("catalogue") for wording in theme.wordings}
    others = [theme for theme in themes if not listed.issuperset(theme.wordings)]
    if not all(map(word_of, others)):
        return is_doubtful
    wanted = clauses["is_foreign"] | clauses["sounds_like_fault"]
    for theme in others:
        wanted |= holds_word(clauses["clause"], theme)
    return is_doubtful & wanted


def screened(clauses: pd.DataFrame) -> pd.DataFrame:
    """With `sounds_like_fault`, by a ridge regression from words to the catalogue's faults."""
    tfidf, weights = word_model(tuple(bundled("catalogue")), tuple(bundled("no_fault")))
    doubtful = clauses[clauses["counted"] < PLAIN_PRAISE]
    parts = in_parts(doubtful["clause"].tolist(), 10_000)
    scores = np.concatenate(
        [[], *((tfidf.transform(part) @ weights).max(axis=1) for part in parts)]
    )
    needed = np.interp(doubtful["counted"], [HARSHEST, PLAIN_PRAISE], [0, NEEDED_IF_MILD])
    return clauses.assign(sounds_like_fault=clauses.index.isin(doubtful.index[scores >= needed]))


@cache
def word_model(
    faults: tuple[Theme, ...], others: tuple[Theme, ...]
) -> tuple[TfidfVectorizer, Array]:
    """Each term's weight for each fault."""
    themes, tfidf = faults + others, TfidfVectorizer(analyzer=terms, binary=True, dtype=np.float32)
    X = tfidf.fit_transform([wording for theme in themes for wording in theme.examples])
    owners = np.repeat(range(len(themes)), [len(theme.examples) for theme in themes])
    targets = np.eye(len(themes), len(faults), dtype=np.float32)[owners]
    kernel = (X @ X.T).toarray() + np.eye(len(owners), dtype=np.float32)
    return tfidf, X.T @ solve(kernel, targets, assume_a="pos")
