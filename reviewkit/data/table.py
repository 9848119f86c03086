"""The review table: the account of how it was read, and what models read of it."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

ORIGINS = ["source_row", "source_file", "review_id"]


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
