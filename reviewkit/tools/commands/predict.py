"""Score every row of a file, a batch at a time, into a CSV."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, Self

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array, in_parts
from reviewkit.data.errors import DataError
from reviewkit.data.progress import stage
from reviewkit.data.reading import ratings
from reviewkit.data.reading.cells import stated, strings
from reviewkit.data.reading.formats.grid import Batch
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.rows import check_lengths
from reviewkit.data.reading.sources import refusing, unrated_batches
from reviewkit.data.reading.typed import without_ratings
from reviewkit.data.table import documents, is_same_scale
from reviewkit.data.writing import whole_or_nothing
from reviewkit.predictor.model import OTHER_LANGUAGES, Model
from reviewkit.predictor.ranges import contradicted
from reviewkit.tools.commands.spreadsheet import free_name, write_rows

FLAG = "stars_contradict_text"
Batches = Iterator[tuple[Batch, dict[str, str]]]
Tagger = Callable[[pd.DataFrame], pd.Series]
AT_ONCE = 1000  # Rows for an encoder, which takes a few seconds over so many.


def predict(
    model: Model, path: Path, name: str, options: Options, out: Path, tagger: Tagger | None = None
) -> list[str]:
    """Write the input's columns and then the scores. Gives what the user should be told."""
    batches = partial(unrated_batches, path, name, options)
    announced = batches(announce=("text", "title", "rating"))
    with whole_or_nothing(out) as stream, stage():
        writer = ScoreWriter(model, options, stream, Survey(), tagger)
        # An encoder is far slower than reading, so the file is surveyed before the work starts.
        if writer.is_slow or not writer.write(announced):
            stream.seek(0)
            stream.truncate()
            survey = Survey.of(announced if writer.is_slow else batches(), options)
            writer = ScoreWriter(model, options, stream, survey, tagger)
            writer.write(batches())
        if not writer.rows:
            raise DataError(f"Cannot read {name}: it is empty: there are no rows of data.")
    return writer.notes(out)


@dataclass(frozen=True)
class Survey:
    """What only the whole file tells: its ratings' scale, and the columns of later records."""

    header: tuple[str, ...] = ()
    rated: bool = False
    rows: int = 0
    stars: tuple[pd.Series, ...] = ()

    @classmethod
    def of(cls, batches: Batches, options: Options) -> Self:
        header, rated, rows, stars = dict[str, None](), False, 0, []
        for batch, columns in batches:
            with refusing("the reviews"):
                check_lengths(batch.texts(), batch)
            header |= dict.fromkeys(batch.rows)
            rated, rows = rated or "rating" in columns, rows + len(batch.rows)
            stars.append(stars_in(batch.rows, columns, options))
        return cls(tuple(header), rated, rows, tuple(stars))


def stars_in(rows: pd.DataFrame, columns: dict[str, str], options: Options) -> pd.Series:
    if "rating" not in columns:
        return pd.Series(np.nan, rows.index)
    return ratings.numbers(stated(strings(rows[columns["rating"]])), options.words())[0]


class ScoreWriter:
    def __init__(
        self,
        model: Model,
        options: Options,
        stream: IO[bytes],
        survey: Survey,
        tagger: Tagger | None,
    ) -> None:
        self.tagger, self.is_slow = tagger, bool(model.encoder or tagger)
        self.model, self.options, self.stream = model, options, stream
        self.header, self.rated, self.total = list(survey.header), survey.rated, survey.rows
        self.rows = self.empty = self.unread = self.foreign = self.flagged = 0
        self.pairs = np.zeros(2, dtype=int)
        self.renamed: dict[str, str] = {}
        self.scored: dict[int, Array] = {}  # By the text's hash, so that no text is kept.
        self.stars: list[pd.Series] = []
        self.same_scale = self.on_our_scale(survey.stars)

    def on_our_scale(self, stars: Sequence[pd.Series]) -> bool | None:
        """None if there are no ratings."""
        given = pd.concat([pd.Series(dtype=float), *stars], ignore_index=True).dropna()
        return is_same_scale(self.model.ends, given, self.options.ends()) if len(given) else None

    def write(self, batches: Batches) -> bool:
        """False if the first rows misled it: about the columns, or about the scale."""
        for batch, columns in in_slices(batches) if self.is_slow else batches:
            if not self.header:
                self.header, self.rated = list(batch.rows), "rating" in columns
            if not set(batch.rows) <= set(self.header) or ("rating" in columns) > self.rated:
                return False
            rows = batch.rows.reindex(columns=self.header).reset_index(drop=True)
            with (
                refusing("the reviews"),
                stage(len(rows) / self.total if self.total else 1) as progress,
            ):
                scores = self.scores(rows, columns, batch)
            self.renamed = {c: free_name(c, self.header) for c in scores if c in self.header}
            write_rows(self.stream, rows, scores.rename(columns=self.renamed), header=not self.rows)
            self.rows += len(rows)
            if not self.total:
                progress.job.say(f"Scored {self.rows:,} rows")
        return self.same_scale == self.on_our_scale(self.stars)

    def scores(self, rows: pd.DataFrame, columns: dict[str, str], batch: Batch) -> pd.DataFrame:
        reviews = pd.DataFrame({"text": batch.texts()})
        check_lengths(reviews["text"], batch)
        if "title" in columns:
            reviews["title"] = without_ratings(strings(rows[columns["title"]]))
        texts = documents(reviews).fillna("").tolist()
        tokens = self.model.stack.read(texts)
        scores = self.once(texts) if self.model.encoder else self.model.scores(texts, tokens)
        self.pairs += self.model.pairs(tokens.part(0, 2 * AT_ONCE))  # A sample tells enough.
        self.empty += int(reviews["text"].isna().sum())
        blank = np.flatnonzero(
            reviews["text"].notna().to_numpy() & scores["expected_rating"].isna()
        )
        foreign = int(self.model.unlearned_language([texts[row] for row in blank]).sum())
        self.foreign, self.unread = self.foreign + foreign, self.unread + len(blank) - foreign
        if self.rated:
            scores[FLAG] = self.flags(stars_in(rows, columns, self.options), scores)
        if self.tagger:
            scores["themes"] = self.tagger(reviews)
        return scores

    def once(self, texts: list[str]) -> pd.DataFrame:
        """An encoder is slow, so a text that the file repeats is scored only once."""
        new = [text for text in dict.fromkeys(texts) if hash(text) not in self.scored]
        scores = self.model.predict(new)
        self.scored |= zip(map(hash, new), scores.to_numpy(), strict=True)
        return pd.DataFrame(np.array([self.scored[hash(t)] for t in texts]), columns=scores.columns)

    def flags(self, stars: pd.Series, scores: pd.DataFrame) -> pd.Series:
        """Empty where there is no rating on the model's scale."""
        self.stars.append(stars)
        if self.same_scale is None:  # A guess from the first ratings, which `write` checks.
            self.same_scale = self.on_our_scale([stars])
        usable = (
            stars.between(*self.model.ends)
            & scores["expected_rating"].notna()
            & bool(self.same_scale)
        )
        chances = scores.filter(regex="^p_").to_numpy()
        flags = contradicted(stars.to_numpy(), chances, self.model.scale, self.model.ends)
        self.flagged += int((flags & usable).sum())
        return pd.Series(flags, dtype="boolean").where(usable)

    def notes(self, out: Path) -> list[str]:
        notes = [f"Wrote {self.rows:,} rows to {out}, scored by “{self.model.name}”."]
        if self.empty:
            notes.append(f"{self.empty:,} have no text, and so no scores.")
        if self.unread:
            notes.append(
                f"{self.unread:,} hold nothing that the model can read, so have no scores."
            )
        if self.foreign:
            notes.append(
                f"{self.foreign:,} are in a language that the model did not learn, so have no"
                f" scores. {OTHER_LANGUAGES}"
            )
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


def in_slices(batches: Batches) -> Batches:
    for batch, columns in batches:
        for rows in in_parts(batch.rows, AT_ONCE):
            yield replace(batch, rows=rows), columns
