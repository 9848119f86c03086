"""Score every row of a file, a batch at a time, into a CSV."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.reading import ratings
from reviewkit.data.reading.cells import stated, strings
from reviewkit.data.reading.formats.grid import Batch
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.rows import check_lengths
from reviewkit.data.reading.sources import refusing, unrated_batches
from reviewkit.data.reading.typed import without_ratings
from reviewkit.data.scale import is_same_scale
from reviewkit.data.table import documents
from reviewkit.data.writing import whole_or_nothing
from reviewkit.findings.contradictions import contradicted
from reviewkit.predictor.model import Model
from reviewkit.tools.commands.spreadsheet import free_name, write_rows

FLAG = "stars_contradict_text"


def predict(
    model: Model,
    path: Path,
    name: str,
    out: Path,
    options: Options,
    progress: Callable[[int], None],
) -> list[str]:
    """Write the input's columns and then the scores. Gives what the user should be told."""

    batches = partial(unrated_batches, path, name, options)
    with whole_or_nothing(out) as stream:
        writer = Writer(model, options, stream, [])
        if not writer.write(batches(announce=("text", "title", "rating")), progress):
            # A later JSON record, or file, has other columns. So list them all, and start again.
            header, rated = dict[str, None](), False
            for batch, columns in batches():
                header |= dict.fromkeys(batch.rows)
                rated |= "rating" in columns
            stream.seek(0)
            stream.truncate()
            writer = Writer(model, options, stream, list(header), rated)
            writer.write(batches(), progress)
        if not writer.rows:
            raise DataError(f"Cannot read {name}: it is empty: there are no rows of data.")
    return writer.notes(out)


class Writer:
    def __init__(
        self,
        model: Model,
        options: Options,
        stream: IO[bytes],
        header: list[str],
        rated: bool = False,
    ) -> None:
        self.model, self.labels, self.stream = model, options.words(), stream
        self.header, self.rated = header, rated
        self.rows = self.empty = self.flagged = 0
        self.pairs = np.zeros(2, dtype=int)
        self.renamed: dict[str, str] = {}
        self.stated = options.ends()
        self.same_scale: bool | None = None

    def write(
        self, batches: Iterator[tuple[Batch, dict[str, str]]], progress: Callable[[int], None]
    ) -> bool:
        """False if a batch has a column that the header lacks."""
        for batch, columns in batches:
            if not self.header:
                self.header, self.rated = list(batch.rows), "rating" in columns
            if not set(batch.rows) <= set(self.header) or ("rating" in columns) > self.rated:
                return False
            rows = batch.rows.reindex(columns=self.header).reset_index(drop=True)
            with refusing("the reviews"):
                scores = self.scores(rows, columns, batch)
            self.renamed = {c: free_name(c, self.header) for c in scores if c in self.header}
            write_rows(self.stream, rows, scores.rename(columns=self.renamed), header=not self.rows)
            self.rows += len(rows)
            progress(self.rows)
        return True

    def scores(self, rows: pd.DataFrame, columns: dict[str, str], batch: Batch) -> pd.DataFrame:
        reviews = pd.DataFrame({"text": strings(rows[columns["text"]])})
        check_lengths(reviews["text"], batch)
        if "title" in columns:
            reviews["title"] = without_ratings(strings(rows[columns["title"]]))
        texts = documents(reviews).fillna("").tolist()
        tokens = self.model.stack.read(texts)
        scores = self.model.scores(texts, tokens)
        self.pairs += self.model.pairs(tokens)
        self.empty += int(reviews["text"].isna().sum())
        if self.rated:
            written = (
                stated(strings(rows[columns["rating"]]))
                if "rating" in columns
                else pd.Series(None, rows.index, "str")
            )
            scores[FLAG] = self.flags(ratings.numbers(written, self.labels)[0], scores)
        return scores

    def flags(self, stars: pd.Series, scores: pd.DataFrame) -> pd.Series:
        """Empty where there is no rating on the model's scale. The first ratings tell the scale."""
        scale, given = self.model.scale, stars.dropna()
        if self.same_scale is None and len(given):
            self.same_scale = is_same_scale(self.model.ends, given, self.stated)
        usable = (
            stars.between(*self.model.ends)
            & scores["expected_rating"].notna()
            & bool(self.same_scale)
        )
        flags = contradicted(stars.to_numpy(), scores.filter(regex="^p_").to_numpy(), scale)
        self.flagged += int((flags & usable).sum())
        return pd.Series(flags, dtype="boolean").where(usable)

    def notes(self, out: Path) -> list[str]:
        notes = [f"Wrote {self.rows:,} rows to {out}."]
        if self.empty:
            notes.append(f"{self.empty:,} have no text, and so no scores.")
        if self.same_scale:
            notes.append(f"{self.flagged:,} have stars that contradict their text.")
        elif self.same_scale is False:
            notes.append("The file's ratings are not on the model's scale, so none is flagged.")
        notes += [
            f"The input has a column {old}, so ours is {new}." for old, new in self.renamed.items()
        ]
        if self.model.helpfulness and (unbeaten := self.model.held_out["helpfulness_unbeaten"]):
            notes.append(
                f"This model's helpfulness was no better than {unbeaten[0]} on held-out reviews."
            )
        return list(filter(None, [*notes, self.model.strangeness(self.pairs)]))
