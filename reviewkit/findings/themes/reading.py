"""Every clause of the reviews, with how it sounds. One embedding gives its tone and its theme."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array, in_parts
from reviewkit.data.progress import Progress
from reviewkit.predictor.encoder.scoring import Head, vectors
from reviewkit.predictor.model import Model
from reviewkit.text.clauses import clauses

READ_IN_FULL = 3000  # Reviews. In the others, a clause that is plainly praise is not embedded.
PLAINLY_PRAISE, PRAISE = 3.6, 4.2  # In stars, from 1 to 5, as are all tones.
AT_EACH_END = 20  # Clauses. The middle of an essay is left out.


@dataclass(frozen=True)
class Clauses:
    """`table` has a `row`, `clause`, `stars` and `side` for each, and `vectors` has a row for each.

    A side is -1 for a complaint, 1 for praise and 0 for neither. Only complaints are kept from
    reviews that were not read `in_full`. `counted` is the tone by words
    alone, and `tones` sums up each review.
    """

    table: pd.DataFrame
    vectors: Array
    in_full: pd.Index
    tones: pd.DataFrame
    head: Head
    is_english: bool

    def embed(self, texts: list[str]) -> Array:
        return vectors(self.head.network, self.head.tokenizer, texts)


def read_clauses(reviews: pd.DataFrame, model: Model, is_english: bool) -> Clauses:
    """The stars play no part, so a theme's cost in stars is not built into it."""
    assert model.encoder and isinstance(model.encoder.reader, Head)
    head, table = model.encoder.reader, cut(reviews)
    in_full = reviews.sample(min(len(reviews), READ_IN_FULL), random_state=0).index
    counted = model.stack.probabilities(model.stack.read(table["clause"].tolist())) @ model.scale
    table = table.assign(stars=counted, counted=counted, full=table["row"].isin(in_full))
    wanted = table.index[table["full"] | (counted < PLAINLY_PRAISE) | (not is_english)]

    kept, found, progress = (
        [wanted[:0]],
        [vectors(head.network, head.tokenizer, [])],
        Progress("Read clause"),
    )
    memo = head.network.memo
    for rows in in_parts(wanted, 4000):
        head.network.memo = {} if memo is None else memo  # Ours is emptied, to spare memory.
        texts = table.loc[rows, "clause"]
        table.loc[rows, "stars"] = model.encoder.probabilities(texts.tolist()) @ model.scale
        keep = table.loc[rows, "full"] | (table.loc[rows, "stars"] < 3)
        kept.append(rows[keep])
        found.append(vectors(head.network, head.tokenizer, texts[keep].tolist()))
        progress.count(wanted.get_loc(rows[-1]) + 1, len(wanted))
    head.network.memo = memo

    tones = table.groupby("row")["stars"].agg(["mean", "min", "max", "first", "last", "size"])
    # A doubtful clause is a complaint in an unhappy review, and a remark in a happy one.
    bar = np.interp(table["row"].map(tones["mean"]), [2.6, 3.6], [2.9, 2.4])
    table["side"] = np.select([table["stars"] < bar, table["stars"] > PRAISE], [-1, 1], 0)
    table = table.loc[np.concatenate(kept)].reset_index(drop=True)
    return Clauses(table, np.concatenate(found), in_full, tones, head, is_english)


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
    return pd.DataFrame(found, columns=["row", "clause"]).astype({"row": int})
