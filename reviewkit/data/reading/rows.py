"""Keep the rows with a text and a rating, count the others, and sample if there are too many."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from reviewkit.data.errors import DataError, quoted
from reviewkit.data.reading import limits, ratings
from reviewkit.data.reading.cells import stated, strings
from reviewkit.data.reading.formats.grid import Batch
from reviewkit.data.reading.options import Options
from reviewkit.data.table import ends_of

SEED = 0
TOTALS = re.compile(r"(?:(?:grand |sub)?totals?|sum|(average|mean))(?: rating)?:?", re.IGNORECASE)
NOT_A_NUMBER = "a rating that is not a number"
MOST_MISFITS = 20  # Of those, to keep. A refusal quotes fewer.
ROW_OVERHEAD = 200  # What a kept row takes in memory beside its text, in characters.
RATING = ["rating", "top"]  # With the top that it states, since "4/5" is not "4/10".


class KeptRows:
    """The rows of every batch of every file, and an account of those that are left out.

    Each review draws a random key, and the sample is the lowest keys, whatever the batches.
    """

    def __init__(self, options: Options) -> None:
        self.most, self.read, self.dropped = options.most(), 0, Counter[str]()
        self.ratings = Ratings(options, self.dropped)
        self.files: dict[str, Batch] = {}  # What the first batch says of each, without its rows.
        self.sources: dict[str, Batch] = {}  # The same, by each row's `source_file`.
        self.kept: list[pd.DataFrame] = []
        self.random, self.highest_key = np.random.default_rng(SEED), 1.0
        self.added = 0  # Characters, since the sample was last thinned.

    def add(self, batch: Batch) -> None:
        """Keep its usable rows that may be in the sample, with a column for each role."""
        source = f"{batch.sheet} in {batch.file}" if batch.sheet else batch.file
        facts = replace(batch, rows=pd.DataFrame(), source_rows=())
        self.sources[source] = self.files.setdefault(batch.file, facts)
        self.read += len(batch.rows)
        rows = pd.DataFrame({"text": batch.texts(), "number": batch.rows.index})
        rows = rows.assign(source_file=source, source_row=batch.source_rows)
        check_lengths(rows["text"], batch)
        self.dropped["no text"] += int(rows["text"].isna().sum())
        if "rating" in batch.columns.roles:
            rows = self.ratings.rated(rows, batch)
        rows = rows[rows["text"].notna()]
        rows = rows.assign(key=self.random.random(len(rows)))
        rows = rows[rows["key"] <= self.highest_key]
        for role, name in (batch.columns.roles | {"review_id": batch.columns.review_id}).items():
            if name and role not in rows:
                rows[role] = strings(batch.cells(name)[rows.index])
        self.kept.append(rows)
        self.added += int(rows["text"].str.len().sum()) + ROW_OVERHEAD * len(rows)
        if self.added > limits.SAMPLE_CHARACTERS // 4:  # So it holds at most a quarter too much.
            self.thin()

    def thin(self) -> None:
        """Keep as many of the lowest keys as the sample has room for, in reviews and characters."""
        if self.most is None:
            return
        sizes = pd.concat(rows["text"].str.len().set_axis(rows["key"]) for rows in self.kept)
        sizes = sizes.sort_index().cumsum()
        room = limits.SAMPLE_CHARACTERS * max(1, self.most / limits.SAMPLE_REVIEWS)
        if (count := min(self.most, (sizes <= room).sum())) < len(sizes):
            self.highest_key = sizes.index[count - 1]
        self.keep_only(lambda rows: rows["key"] <= self.highest_key)
        self.added = 0

    def keep_only(self, chosen: Callable[[pd.DataFrame], pd.Series]) -> None:
        """One batch at a time, since choosing from all at once holds the texts three times."""
        for number, rows in enumerate(self.kept):
            self.kept[number] = rows[chosen(rows)]

    def finish(self) -> pd.DataFrame:
        """The rows, in file order. Only now are `read` and `dropped` complete."""
        self.thin()
        if self.ratings.tallies:
            off = self.ratings.settle_the_scale().set_index(RATING).index
            self.keep_only(lambda rows: ~rows.set_index(RATING).index.isin(off))
        table = pd.concat(self.kept, ignore_index=True)
        self.dropped["not in the sample"] = self.read - self.dropped.total() - len(table)
        malformed = sum((first.dropped for first in self.files.values()), Counter[str]())
        self.read, self.dropped = self.read + malformed.total(), malformed + self.dropped
        return table


class Ratings:
    """Reads each batch's ratings, and tallies them, because only all of them show the scale."""

    def __init__(self, options: Options, dropped: Counter[str]) -> None:
        self.labels, self.step, self.ends = options.words(), options.step(), options.ends()
        self.dropped = dropped
        self.tallies: list[pd.Series] = []
        # For a refusal to quote: where each word that is no rating stands, and each top.
        self.misfits: dict[str, str] = {}
        self.tops: dict[float, str] = {}
        self.textless: tuple[int, float] | None = None  # The number and mean of those with no text.

    def rated(self, rows: pd.DataFrame, batch: Batch) -> pd.DataFrame:
        """The rows that have a text and a rating, with that `rating` and the `top` it states."""
        text, name = rows["text"], batch.columns.roles["rating"]
        written = stated(strings(batch.cells(name)))
        numbers = ratings.numbers(written, self.labels)
        rating, top = numbers[0], numbers[1].fillna(ratings.PLAIN)
        blanks = [word for word, value in self.labels.items() if np.isnan(value)]
        faults = {
            "the header again": (text == "\n".join(batch.parts)) & (written == name),
            "a row of totals": totals(text, rating),
            "no rating": written.isna() | written.str.lower().isin(blanks),
            NOT_A_NUMBER: rating.isna(),
        }
        keep, failed = text.notna(), {}
        for reason, is_faulty in faults.items():
            failed[reason], keep = written[keep & is_faulty], keep & ~is_faulty
            self.dropped[reason] += len(failed[reason])
        misfits = failed[NOT_A_NUMBER].drop_duplicates()
        for row, word in misfits[: MOST_MISFITS - len(self.misfits)].items():
            self.misfits.setdefault(word, batch.place(row))
        for row, value in top[keep].drop_duplicates().items():
            self.tops.setdefault(value, f"{written[row][:40]!r} in {batch.place(row)}")
        if self.step:
            rating = (np.floor(rating / self.step + 0.5) * self.step).round(6)  # No 0.30000004.
        rows = rows.assign(rating=rating, top=top)
        self.tallies.append(rows[RATING].assign(kept=keep)[keep | text.isna()].value_counts())
        return rows[keep]

    def settle_the_scale(self) -> pd.DataFrame:
        """Set `ends` and `textless`, now that all is read. Gives the ratings off the scale."""
        tally = pd.concat(self.tallies).reset_index()
        counts, textless = tally[tally["kept"]], tally[~tally["kept"]]
        self.check_misfits(counts["count"].sum())
        if counts.empty:
            return counts
        off = counts[ratings.off_the_scale(counts, self.tops, self.ends)]
        self.dropped["a rating off the scale"] = int(off["count"].sum())
        top, counts = ratings.usual_top(counts), counts.drop(off.index)
        if top and not self.ends:  # As in "4/5".
            self.ends = ends_of(pd.Series([counts["rating"].min(), top]))[0], top
        valid = textless["rating"].between(*ends_of(counts["rating"], self.ends))
        valid &= textless["top"].isin([ratings.PLAIN, *counts["top"]])
        if ratings.on_steps(counts["rating"]).all():  # Then 3.4 is a sheet's average.
            valid &= ratings.on_steps(textless["rating"])
        if valid.any():
            values, weights = textless["rating"][valid], textless["count"][valid]
            self.textless = int(weights.sum()), float(np.average(values, weights=weights))
        return off

    def check_misfits(self, readable: int) -> None:
        """Refuse a source in which too many ratings are not numbers, beside so many that are."""
        count = self.dropped[NOT_A_NUMBER]
        # One word among numbers, such as "Not found", is how that file writes a blank.
        is_blank = len(self.misfits) == 1 and not re.search(r"\d", "".join(self.misfits))
        are_few = count <= max(1, ratings.RARE_FAULT * readable)
        if count and not (readable and (is_blank or are_few)):
            value, place = next(iter(self.misfits.items()))
            raise DataError(
                f"{count:,} ratings are not numbers, such as {value[:40]!r} in {place}. Give"
                f" --labels a rating for each of {quoted(self.misfits, 8)}, as in"
                " 'Good=5,Bad=1,Unknown=none'; or give --rating another column."
            )


def check_lengths(texts: pd.Series, batch: Batch) -> None:
    """Refuse a batch with a text that is past the limit."""
    if (lengths := texts.str.len()).max() > limits.REVIEW_CHARACTERS:
        raise DataError(
            f"the review in {batch.place(lengths.argmax())} has"
            f" {lengths.max():,.0f} characters, and the limit is {limits.REVIEW_CHARACTERS:,}."
            " Shorten or remove it."
        )


def totals(text: pd.Series, rating: pd.Series) -> pd.Series:
    """Which of the last two rows sum a sheet up. "Average" is a review if its rating is whole."""
    found = pd.Series(False, text.index)
    for row, cell in text[-2:].dropna().items():
        if match := TOTALS.fullmatch(cell):
            found[row] = not match[1] or rating[row] % 1 != 0
    return found
