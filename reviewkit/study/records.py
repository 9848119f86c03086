"""What a notebook leaves for the report: each model's predictions, as plain arrays."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from reviewkit.data.writing import whole_or_nothing
from reviewkit.evaluation.predictions import Predictions


@dataclass(frozen=True)
class RatingRecord:
    """`validation` comes from a fit on train; the rest from the refit on train + validation."""

    name: str
    rows: int
    seconds: float
    test: Predictions
    sentences: Predictions
    validation: Predictions | None = None
    titles: Predictions | None = None  # For the short titles of the test reviews, if there are any.

    def save(self, folder: Path) -> None:
        arrays = {
            f"{part}.{key}": array
            for part, predictions in vars(self).items()
            if isinstance(predictions, Predictions)
            for key, array in vars(predictions).items()
            if array is not None
        }
        about = {"name": self.name, "rows": self.rows, "seconds": self.seconds}
        save(folder, "rating", about, arrays)


def rating_records(records: Path) -> dict[str, RatingRecord]:
    """The rating models in this folder and below it, by name. The first of a name counts."""
    found: dict[str, RatingRecord] = {}
    for about, arrays in load(records, "rating"):
        parts: dict[str, dict[str, Any]] = {}
        for name, array in arrays.items():
            part, key = name.split(".")
            parts.setdefault(part, {})[key] = array
        predictions: dict[str, Any] = {
            part: Predictions(**values) for part, values in parts.items()
        }
        found.setdefault(about["name"], RatingRecord(**about, **predictions))
    return found


def save_helpfulness(folder: Path, guesses: dict[str, Any]) -> None:
    save(folder, "helpfulness", {"name": "test"}, guesses)


def helpfulness_records(records: Path) -> dict[str, Any]:
    """Each helpfulness model's predictions for all the test rows, by name."""
    return next((guesses for _, guesses in load(records, "helpfulness")), {})


def save(folder: Path, kind: str, about: dict[str, Any], arrays: dict[str, Any]) -> None:
    slug = re.sub(r"\W+", "-", about["name"].lower())
    with whole_or_nothing(folder / f"{kind}.{slug}.npz") as stream:
        np.savez(stream, about=json.dumps(about), **arrays)


def load(records: Path, kind: str) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    for path in sorted(records.rglob(f"{kind}.*.npz")):
        with np.load(path) as file:
            arrays = dict(file)
        yield json.loads(arrays.pop("about").item()), arrays
