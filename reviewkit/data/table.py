"""The review table: the account of how it was read, and what models read of it."""

import json
from dataclasses import dataclass, field, fields
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Reading:
    """A review table, and what happened on the way from the file."""

    name: str
    reviews: pd.DataFrame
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
        facts = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "reviews"}
        (folder / "reading.json").write_text(json.dumps(facts))
        self.reviews.to_parquet(folder / "reviews.parquet")

    @classmethod
    def load(cls, folder: Path) -> "Reading":
        facts = json.loads((folder / "reading.json").read_text())
        for pair in ("ends", "textless_ratings"):  # JSON has only lists.
            facts[pair] = tuple(facts[pair]) if facts.get(pair) else None
        return cls(reviews=pd.read_parquet(folder / "reviews.parquet"), **facts)


def documents(reviews: pd.DataFrame) -> pd.Series:
    """What the models read of a review: its title, if it has one, and then its text."""
    if "title" not in reviews:
        return reviews["text"]
    titles = reviews["title"].str.strip()
    sentences = titles.where(titles.str.endswith((".", "!", "?")), titles + ".")
    return (sentences + " ").fillna("") + reviews["text"]
