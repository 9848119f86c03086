"""A quick look at a clause's words, which spares the encoders half of the doubtful clauses."""

import re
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
AND = re.compile(r"(?i),\s|\s(?:and|&|y|et|und|og)\s")


def candidates(clauses: pd.DataFrame) -> pd.DataFrame:
    """A row for the `text` of each doubtful clause, and for each part of an "X and Y".

    `sounds_like_fault` is by a ridge regression from its words to the catalogue's faults.
    """
    whole = clauses[clauses["may_complain"]]
    parts = whole.assign(text=whole["clause"].map(AND.split), is_part=True).explode("text")
    parts = parts[(parts["text"] != parts["clause"]) & (parts["text"].str.strip() != "")]
    table = pd.concat([whole.assign(text=whole["clause"], is_part=False), parts], ignore_index=True)
    tfidf, weights = word_model(tuple(bundled("catalogue")), tuple(bundled("no_fault")))
    scores = [
        (tfidf.transform(some) @ weights).max(axis=1) for some in in_parts(table["text"], 10_000)
    ]
    needed = np.interp(table["stack_stars"], [HARSHEST, PLAIN_PRAISE], [0, NEEDED_IF_MILD])
    needed[table["is_part"]] = NEEDED_IF_MILD
    return table.assign(sounds_like_fault=np.concatenate([[], *scores]) >= needed)


def worth_reading(table: pd.DataFrame, themes: Sequence[Theme]) -> pd.DataFrame:
    """Those of the `candidates` that may have one of these themes.

    Words tell nothing of a clause in another language. Nor do they tell enough of a theme that a
    user has worded, which may have just one example.
    """
    listed = {wording for theme in bundled("catalogue") for wording in theme.wordings}
    wanted = table["is_foreign"] | table["sounds_like_fault"]
    for theme in themes:
        if word_of(theme):
            wanted |= holds_word(table["text"], theme)
        elif not listed.issuperset(theme.wordings):
            return table
    return table[wanted]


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
