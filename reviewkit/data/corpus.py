"""A source made ready to learn from: read, rid of copies, split, and large enough."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.data.copies import copies
from reviewkit.data.datasets import DEFAULT, clothing_split
from reviewkit.data.errors import DataError
from reviewkit.data.reading.limits import SAMPLE_REVIEWS
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.rows import SEED as SEED
from reviewkit.data.reading.sources import read
from reviewkit.data.split import SHARES, Split, split
from reviewkit.data.table import MOST_RATINGS, Reading, documents, ends_of

FEWEST_REVIEWS = 100  # To learn from, and still have some to test on.
FEWEST_ON_A_SIDE = 10  # Of a split or a comparison. With fewer, no test or interval can be trusted.


@dataclass(frozen=True)
class Corpus:
    """`reading.reviews` has the copies in; `reviews` has them out, and two more columns.

    `split` is each review's side, and `document` is what models read: the title, then the text.
    """

    reading: Reading
    reviews: pd.DataFrame
    split: Split

    def rows(self, *sides: str) -> pd.DataFrame:
        return self.reviews[self.reviews["split"].isin(sides)]

    @property
    def known(self) -> pd.DataFrame:
        """The reviews that a model may learn from before it is tested."""
        return self.rows("train", "validation")

    @property
    def scale(self) -> Array:
        return np.unique(self.reviews["rating"])

    @property
    def ends(self) -> tuple[float, float]:
        return ends_of(self.reviews["rating"], self.reading.ends)


def prepare(source: str | Path) -> Corpus:
    """The source's reviews, each once and with its side, or a `DataError` that says why not."""
    return corpus_of(read(source, sampled(Options())), source)


def sampled(options: Options) -> Options:
    """The study reads a sample of a large file, unless it is told otherwise."""
    return options if options.sample else replace(options, sample=SAMPLE_REVIEWS)


def corpus_of(reading: Reading, source: str | Path) -> Corpus:
    check_size(reading.reviews, reading.name)
    reviews = reading.reviews[~copies(reading.reviews)]
    check_size(reviews, f"Without its copies, {reading.name}")
    if source == DEFAULT and reading.columns.get("product") == "Clothing ID":
        dealt = split(reviews.assign(split=clothing_split(reviews["product"])), SEED)
        dealt = replace(dealt, method="by product, from a fixed list")
    else:
        dealt = split(reviews, SEED)
    reviews = reviews.assign(split=dealt.sides, document=documents(reviews))
    check_sides(reviews)
    return Corpus(reading, reviews, dealt)


def check_size(reviews: pd.DataFrame, name: str) -> None:
    if len(reviews) < FEWEST_REVIEWS:
        raise DataError(
            f"{name} has {len(reviews)} reviews with a text and a rating. The study needs at least"
            f" {FEWEST_REVIEWS}. `reviewkit inspect` shows any that were dropped."
        )
    ratings = reviews["rating"].nunique()
    if ratings == 1:
        raise DataError(
            f"{name} has one rating only, so there is nothing to predict. If the wrong column was"
            " read, give --rating."
        )
    if ratings > MOST_RATINGS:
        span = reviews["rating"].max() - reviews["rating"].min()
        steps = (step * 10**power for power in range(-1, 8) for step in (1, 5))
        step = next(step for step in steps if span / step <= MOST_RATINGS - 1)
        raise DataError(
            f"{name} has {ratings:,} different ratings, and the limit is {MOST_RATINGS}. "
            f"Give --round-to {step:g}, or give --rating another column."
        )


def check_sides(reviews: pd.DataFrame) -> None:
    for side in SHARES:
        if (count := (reviews["split"] == side).sum()) < FEWEST_ON_A_SIDE:
            raise DataError(
                f"The split has {count} {side} reviews and needs at least {FEWEST_ON_A_SIDE}. "
                "Remove the split column to have the reviews split for you."
            )
    if reviews.loc[reviews["split"] == "train", "rating"].nunique() == 1:
        raise DataError("The training reviews have one rating only, so there is nothing to learn.")
