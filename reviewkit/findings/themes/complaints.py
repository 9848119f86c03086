"""Cut reviews into clauses, and hear which are complaints. The reviews' stars play no part."""

import re

import numpy as np
import pandas as pd

from reviewkit.data.progress import stage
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
    """A row for each `clause`, with its review's `row`, and the stars that the stack `counted`.

    `model` is the general one. `is_foreign` marks the clauses of a review that is not in English.
    Only plain praise has its `stars` yet.
    """
    documents = reviews["document"].tolist()
    is_foreign = pd.Series(model.foreign(documents, model.stack.read(documents)), reviews.index)
    table = cut(reviews)
    table["is_foreign"] = is_foreign[table["row"]].to_numpy()
    counted = model.stack.probabilities(model.stack.read(table["clause"].tolist())) @ model.scale
    table["counted"] = np.where(table["is_foreign"], np.nan, counted)
    return table.assign(stars=table["counted"].where(table["counted"] >= PLAIN_PRAISE))


def judged(clauses: pd.DataFrame, wanted: pd.Series, model: Model) -> pd.DataFrame:
    """With `is_complaint`, once the encoders have given their `stars` to the wanted clauses.

    Foreign ones get none if there is no multilingual model.
    """
    stars, unread = clauses["stars"].copy(), clauses[wanted & clauses["stars"].isna()]
    with stage():
        for is_foreign, texts in unread.groupby("is_foreign")["clause"]:
            reader = (model.multilingual and model.multilingual()) if is_foreign else model
            if reader and reader.encoder:
                with stage(len(texts) / len(unread)):
                    stars[texts.index] = reader.encoder.probabilities(texts.tolist()) @ model.scale
    is_low = stars < COMPLAINT
    is_feared = (
        clauses["clause"][is_low].str.contains(FEARED).reindex(stars.index, fill_value=False)
    )
    return clauses.assign(stars=stars, is_complaint=is_low & ~is_feared)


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
