"""Cut reviews into clauses, and decide which are complaints. The reviews' stars play no part."""

import re

import numpy as np
import pandas as pd

from reviewkit.data.progress import stage
from reviewkit.findings.themes.likeness import Encoders
from reviewkit.predictor.model import Model
from reviewkit.text.clauses import clauses

# In stars from 1 to 5. The encoder reads only what its stack does not take for plain praise.
# The first lies above the middle, since counting words misses mild complaints.
PLAIN_PRAISE, COMPLAINT = 3.3, 2.9
AT_EACH_END = 20  # Clauses, some 500 words in all. The middle of a longer review is left out.
# A fault that was only feared, supposed or read about.
FEARED = re.compile(
    r"(?i)^(?:if|unless)\b|\b(?:worried|nervous|afraid|feared|was concerned|other review"
    r"|reviewers? (?:said|say|stated)|thought (?:it|they|this) (?:would|might))"
)


def read_clauses(reviews: pd.DataFrame, model: Model) -> pd.DataFrame:
    """A row for each `clause`, with its review's `row`, and its `stack_stars`, by counting words.

    `model` is the ready-made `general`. `is_foreign` marks the clauses of a review that is not in
    English. `may_complain` marks those too, and every English one that is not plain praise.
    """
    documents = reviews["document"].tolist()
    is_foreign = pd.Series(model.foreign(documents, model.stack.read(documents)), reviews.index)
    table = clause_table(reviews)
    table["is_foreign"] = is_foreign[table["row"]].to_numpy()
    table["stack_stars"] = (
        model.stack.probabilities(model.stack.read(table["clause"].tolist())) @ model.scale
    )
    return table.assign(may_complain=table["is_foreign"] | (table["stack_stars"] < PLAIN_PRAISE))


def with_complaints(clauses: pd.DataFrame, encoders: Encoders) -> pd.DataFrame:
    """With each clause's `stars` from the encoder, and `is_complaint`."""
    stars = pd.Series(np.nan, clauses.index)
    for is_foreign, texts in clauses.groupby("is_foreign")["clause"]:
        with stage(len(texts) / len(clauses)):
            stars[texts.index] = encoders.stars(texts.tolist(), bool(is_foreign))
    is_feared = clauses["clause"].astype(object).str.contains(FEARED)
    return clauses.assign(stars=stars, is_complaint=(stars < COMPLAINT) & ~is_feared.astype(bool))


def clause_table(reviews: pd.DataFrame) -> pd.DataFrame:
    """A row for each clause of each review's title and text."""
    texts = reviews["text"]
    if "title" in reviews:
        texts = reviews["title"].fillna("") + "\n" + texts
    found = [
        (row, clause)
        for row, parts in texts.map(clauses).items()
        for clause in dict.fromkeys(parts[:AT_EACH_END] + parts[AT_EACH_END:][-AT_EACH_END:])
    ]
    return pd.DataFrame(found, columns=["row", "clause"]).astype({"row": np.int64})
