"""Cut reviews into clauses, and hear which are complaints. The reviews' stars play no part."""

import re

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.predictor.model import Model
from reviewkit.text.clauses import clauses

# In stars from 1 to 5. The encoder reads only what its stack does not take for plain praise.
PLAIN_PRAISE, COMPLAINT = 3.3, 2.9
AT_EACH_END = 20  # Clauses. The middle of an essay is left out.
# A fault that was only feared, supposed or read about.
FEARED = re.compile(
    r"(?i)^(?:if|unless)\b|\b(?:worried|nervous|afraid|feared|was concerned|other review"
    r"|reviewers? (?:said|say|stated)|thought (?:it|they|this) (?:would|might))"
)


def read_clauses(reviews: pd.DataFrame, model: Model) -> pd.DataFrame:
    """A row for each `clause`, with its review's `row`, its own `stars`, and `is_complaint`.

    `model` is the general one. `is_foreign` marks those of a review that is not in English. They
    have no stars if there is no multilingual model.
    """
    documents = reviews["document"].tolist()
    is_foreign = pd.Series(model.foreign(documents, model.stack.read(documents)), reviews.index)
    table = cut(reviews)
    table["is_foreign"] = is_foreign[table["row"]].to_numpy()
    english, foreign = (table["clause"][table["is_foreign"] == side] for side in (False, True))

    counted = model.stack.probabilities(model.stack.read(english.tolist())) @ model.scale
    doubtful = english[counted < PLAIN_PRAISE]
    table["stars"] = pd.Series(counted, english.index)
    table.loc[doubtful.index, "stars"] = stars(model, doubtful)
    if len(foreign) and model.multilingual and (other := model.multilingual()):
        table.loc[foreign.index, "stars"] = stars(other, foreign)
    return table.assign(
        is_complaint=(table["stars"] < COMPLAINT) & ~table["clause"].str.contains(FEARED)
    )


def tones_of(clauses: pd.DataFrame) -> pd.DataFrame:
    """A summary of the stars of each review's clauses."""
    return clauses.dropna().groupby("row")["stars"].agg(["mean", "min", "max", "first", "last"])


def stars(model: Model, texts: pd.Series) -> Array:
    assert model.encoder
    return model.encoder.probabilities(texts.tolist()) @ model.scale


def cut(reviews: pd.DataFrame) -> pd.DataFrame:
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
