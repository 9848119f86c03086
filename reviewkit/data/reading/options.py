"""What a user may say about a file, where reading it needs help."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from reviewkit.data.errors import DataError
from reviewkit.data.table import Ends

DECIMAL = r"-?\d+(?:\.\d+)?"


def option(meaning: str) -> Any:
    return field(default=None, metadata={"help": meaning})


@dataclass(frozen=True)
class Options:
    """Each is a keyword of `load_reviews`, an option of the command, and a variable of `make`."""

    text: str | Sequence[str] | None = option("The column of texts, or several to join: pros,cons.")
    rating: str | None = option("The column of ratings, or none for brief and predict.")
    title: str | None = option("The column of review titles, or none.")
    product: str | None = option("The column that names the product, or none.")
    date: str | None = option("The column of dates, or none.")
    helpful_votes: str | None = option("The column of helpful votes, or none.")
    total_votes: str | None = option("The column of all votes, or none.")
    scale: str | tuple[float, float] | None = option("The lowest and highest rating: 1-5.")
    labels: str | Mapping[str, float] | None = option("Ratings for words: 'Good=5,Bad=1'.")
    round_to: str | float | None = option("Round each rating to a multiple of this: 0.5.")
    date_order: str | None = option("dmy or mdy, for dates such as 01/02/2024.")
    sheet: str | None = option("The workbook's sheet.")
    encoding: str | None = option("The text encoding, such as cp1251.")
    separator: str | None = option("The character between cells, or tab.")
    sample: str | int | None = option("The most reviews to keep (200000), or all.")

    def __post_init__(self) -> None:
        # A mistake shows before any file is read.
        self.ends(), self.words(), self.most(), self.step(), self.delimiter()
        if self.date_order not in (None, "dmy", "mdy"):
            raise DataError(f"--date-order is dmy or mdy, not {self.date_order!r}.")
        try:
            "".encode((self.encoding or "utf-8").removesuffix(":replace"))
        except LookupError:
            raise DataError(f"--encoding {self.encoding!r} is not a text encoding.") from None

    def texts(self) -> list[str]:
        """Each --text, as it was typed."""
        return [self.text] if isinstance(self.text, str) and self.text else list(self.text or [])

    def names_a_text(self, cell: str) -> bool:
        """Whether --text names this cell, alone or among others."""
        names = (name for typed in self.texts() for name in [typed, *typed.split(",")])
        return any(cell.casefold() == name.strip().casefold() for name in names)

    def delimiter(self) -> str | None:
        names = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}
        mark = self.separator and names.get(self.separator.lower(), self.separator)
        if mark and (len(mark) > 1 or mark in '"\r\n'):
            raise DataError(f"--separator is one character, such as ';', or tab, not {mark!r}.")
        return mark

    def step(self) -> float | None:
        if self.round_to is None:
            return None
        if not re.fullmatch(DECIMAL, str(self.round_to)) or float(self.round_to) <= 0:
            raise DataError(f"--round-to is a step such as 0.5 or 1, not {self.round_to!r}.")
        return float(self.round_to)

    def ends(self) -> Ends | None:
        """The lowest and highest rating of --scale."""
        if self.scale is None:
            return None
        typed = self.scale if isinstance(self.scale, str) else "-".join(map(str, self.scale))
        match = re.fullmatch(rf"\s*({DECIMAL})\s*(?:-|–|to|,|:|\.\.)\s*({DECIMAL})\s*", typed)
        if not match or float(match[1]) >= float(match[2]):
            raise DataError(f"--scale is the lowest and highest rating, as in 1-5, not {typed!r}.")
        return float(match[1]), float(match[2])

    def words(self) -> dict[str, float]:
        """The rating for each label, in lower case. NaN where it is given as none."""
        labels: Any = self.labels or {}
        if isinstance(labels, str):
            pair = rf"\s*([^=]+?)\s*=\s*({DECIMAL}|none)\s*(?:[,;]|$)"
            if re.sub(pair, "", labels).strip():
                raise DataError(f"--labels looks like 'Good=5,Bad=1', not {labels!r}.")
            labels = dict(re.findall(pair, labels))
        return {
            str(word).strip().casefold(): float("nan" if rating in (None, "none") else rating)
            for word, rating in labels.items()
        }

    def most(self) -> int | None:
        """The size of the sample, or None for every review."""
        if self.sample in (None, "all"):
            return None
        if not re.fullmatch(r"[1-9][\d,_]*", str(self.sample)):
            raise DataError(f"--sample is a number of reviews, or all, not {self.sample!r}.")
        return int(re.sub("[,_]", "", str(self.sample)))
