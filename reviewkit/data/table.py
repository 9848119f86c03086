"""The review table: the account of how it was read, its scale, and what models read of it."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

ORIGINS = ["source_row", "source_file", "review_id"]


MOST_RATINGS = 21  # 0 to 10 in halves
USUAL_TOPS = 5.0, 10.0, 20.0, 100.0

Ends = tuple[float, float]


@dataclass(frozen=True)
class Reading:
    """A review table, and what happened on the way from the file.

    `origins` has the index of `reviews`, and says where the user finds each review:

    - `source_row` is its row as a spreadsheet shows the file, so the first below a header is 2.
      Records that are not laid out in rows, as in JSON and Parquet, are numbered from 2 as well.
    - `source_file` is there if several files or sheets were read.
    - `review_id` is there if the file gives each review an id of its own.
    """

    name: str
    reviews: pd.DataFrame
    origins: pd.DataFrame
    rows_read: int
    dropped: dict[str, int]
    blanked: dict[str, int]
    columns: dict[str, str]
    files: list[str]
    ends: tuple[float, float] | None = None  # Of the scale, if the user or the file states them.
    parts: list[str] = field(default_factory=list)  # The columns that make up the text.
    unread: list[str] = field(default_factory=list)  # Others that look like review text.
    guessed: str = ""  # The encoding, where it is not Unicode and was not given.
    # If no product was found, the columns whose values could be one.
    possible_products: list[str] = field(default_factory=list)
    # How many rows were dropped for having no text though their rating is valid, and its mean.
    textless_ratings: tuple[int, float] | None = None

    def save(self, folder: Path) -> None:
        """So that a run's notebooks need not each read a large file, or fetch a URL, again."""
        folder.mkdir(parents=True, exist_ok=True)
        facts = dict(vars(self))
        table = facts.pop("reviews").join(facts.pop("origins"))
        (folder / "reading.json").write_text(json.dumps(facts))
        table.to_parquet(folder / "reviews.parquet")

    @classmethod
    def load(cls, folder: Path) -> "Reading":
        facts = json.loads((folder / "reading.json").read_text())
        for pair in ("ends", "textless_ratings"):  # JSON has only lists.
            facts[pair] = tuple(facts[pair]) if facts.get(pair) else None
        table = pd.read_parquet(folder / "reviews.parquet")
        origins = table.filter(ORIGINS)
        return cls(reviews=table.drop(columns=origins.columns), origins=origins, **facts)


def documents(reviews: pd.DataFrame) -> pd.Series:
    """What the models read of a review: its title, if it has one, and then its text."""
    if "title" not in reviews:
        return reviews["text"]
    titles = reviews["title"].str.strip()
    sentences = titles.where(titles.str.endswith((".", "!", "?")), titles + ".")
    return (sentences + " ").fillna("") + reviews["text"]


def ends_of(ratings: pd.Series, stated: Ends | None = None) -> Ends:
    """The lowest and highest rating that a reviewer could give, though none may have given it.

    Unless they are stated, they are those of the smallest usual scale that holds the ratings.
    """
    low, high = map(float, stated or (ratings.min(), ratings.max()))
    is_yes_or_no = low == 0 and high <= 1
    is_seven_points = low <= 1 and 5 < high <= 7  # Out of ten, somebody would have given more.
    if stated or low < 0 or is_yes_or_no or is_seven_points:
        return low, high
    top = next((top for top in USUAL_TOPS if high <= top), high)
    return min(low, 1.0 if top <= 10 else 0.0), top


def is_same_scale(ours: Ends, ratings: pd.Series, stated: Ends | None) -> bool:
    """Either may lack a rare rating. But five stars fit inside ten points, and are not the same."""
    low, high = ours
    inside = ratings[ratings.between(low, high)]
    # One rating in fifty may be a stray.
    if len(ratings) - len(inside) > max(1, 0.02 * len(ratings)) or inside.empty:
        return False
    top = ends_of(inside, stated)[1]
    if stated:
        return 0 <= top - high <= (high - low) / 3
    # A file of complaints alone, with one and two stars, says nothing of its scale.
    return bool(inside.max() <= 2 or top >= high / 1.5)


def as_texts(X: Any) -> list[str]:
    """A list, an array or a column of texts, with a missing one as empty."""
    if isinstance(X, str | bytes):
        raise TypeError("Give a list of texts, even for one review.")
    if getattr(X, "ndim", 1) > 1:
        if X.shape[1] != 1:
            raise ValueError(f"Give one column of texts, not {X.shape[1]} columns.")
        X = np.asarray(X)[:, 0]
    texts = X.tolist() if hasattr(X, "tolist") else X  # Far faster than walking a pandas column.
    return [text if isinstance(text, str) else blank(text) for text in texts]


def blank(value: Any) -> str:
    if pd.isna(value) is not True:
        raise TypeError(f"Give raw texts as strings, not {type(value).__name__}.")
    return ""
