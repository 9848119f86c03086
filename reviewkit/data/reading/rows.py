"""Keep the rows with a text and a rating, count the others, and sample if there are too many."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from reviewkit.data.errors import DataError, quoted
from reviewkit.data.reading import limits, ratings
from reviewkit.data.reading.cells import stated, strings
from reviewkit.data.reading.formats.grid import Batch
from reviewkit.data.reading.options import Options

SEED = 0
TOTALS = re.compile(r"(?:(?:grand |sub)?totals?|sum|(average|mean))(?: rating)?:?", re.IGNORECASE)
UNREADABLE = "a rating that is not a number"


class KeptRows:
    """Rows from every batch of every file. Their `part` is the number of the file."""

    def __init__(self, options: Options) -> None:
        self.options, self.labels = options, options.words()
        self.read = 0
        self.dropped: Counter[str] = Counter()
        self.ratings: Counter[float] = Counter()
        self.tops: dict[float, str] = {}
        self.misfits: dict[str, str] = {}
        self.kept: list[pd.DataFrame] = []
        # Each review draws a ticket, and the sample is the lowest tickets, whatever the batches.
        self.tickets, self.last_ticket = np.random.default_rng(SEED), 1.0
        self.unsorted = 0

    def add(self, batch: Batch, columns: dict[str, str], part: int) -> None:
        self.read += len(batch.rows) + sum(batch.dropped.values())
        self.dropped.update(batch.dropped)
        cells = batch.rows.reindex(columns=list(dict.fromkeys(columns.values()))).reset_index(
            drop=True
        )
        text, written = strings(cells[columns["text"]]), stated(strings(cells[columns["rating"]]))
        rating, top = (column for _, column in ratings.numbers(written, self.labels).items())

        def place(row: int) -> str:
            return f"{batch.unit} {batch.rows.index[row]:,}"

        check_lengths(text, batch)
        keep = pd.Series(True, text.index)
        for reason, rows in {
            "no text": text.isna(),
            "the header again": (text == columns["text"]) & (written == columns["rating"]),
            "a row of totals": totals(text, rating),
            "no rating": written.isna(),
            UNREADABLE: rating.isna(),
        }.items():
            self.dropped[reason] += int((keep & rows).sum())
            misfits, keep = written[keep & rows], keep & ~rows
        for row, value in misfits.drop_duplicates()[: 20 - len(self.misfits)].items():
            self.misfits.setdefault(value, place(row))
        for row, value in top[keep].dropna().drop_duplicates().items():
            self.tops.setdefault(value, f"{written[row][:40]!r} in {place(row)}")
        self.ratings.update(rating[keep].value_counts().to_dict())

        ticket = pd.Series(self.tickets.random(keep.sum()), keep.index[keep])
        ticket = ticket[ticket <= self.last_ticket]
        table = pd.DataFrame(
            {
                role: strings(cells[name][ticket.index])
                for role, name in columns.items()
                if role not in ("text", "rating")
            },
            ticket.index,
        )
        table = table.assign(
            text=text[ticket.index], rating=rating[ticket.index], ticket=ticket, part=part
        )
        self.kept.append(table.set_axis(batch.rows.index[ticket.index]))
        self.unsorted += int(table["text"].str.len().sum()) + 200 * len(table)
        if self.unsorted > limits.SAMPLE_CHARACTERS // 4:
            self.thin()

    def thin(self) -> None:
        if (most := self.options.most()) is None:
            return
        table = pd.concat(self.kept)
        order = np.argsort(table["ticket"].to_numpy())
        sizes = table["text"].str.len().to_numpy()[order].cumsum()
        room = limits.SAMPLE_CHARACTERS * max(1, most / limits.SAMPLE_REVIEWS)
        if (count := min(most, int(np.searchsorted(sizes, room, "right")))) < len(table):
            self.last_ticket = table["ticket"].iloc[order[count - 1]]
        self.kept, self.unsorted = [table[table["ticket"].to_numpy() <= self.last_ticket]], 0

    def finish(self) -> pd.DataFrame:
        """The rows, in file order, indexed by their place in their file."""
        total, unreadable = self.ratings.total(), self.dropped[UNREADABLE]
        if unreadable > max(1, 0.05 * total) or (unreadable and not total):
            value, place = next(iter(self.misfits.items()))
            raise DataError(
                f"{unreadable:,} ratings are not numbers, such as {value[:40]!r} in {place}. Give"
                f" --labels a rating for each of {quoted(self.misfits, 8)}, as in 'Good=5,Bad=1';"
                " or give --rating another column."
            )
        if len(self.tops) > 1:
            raise DataError(
                "its ratings are on different scales:"
                f" {' and '.join(list(self.tops.values())[:2])}. Put them on one."
            )
        self.thin()
        table, counts = pd.concat(self.kept), pd.Series(self.ratings, dtype=int).sort_index()
        ends = self.options.ends() or next(((0, top) for top in self.tops), None)
        strays = ratings.strays(counts, ends) if total else []
        self.dropped["a rating off the scale"] = int(counts[counts.index.isin(strays)].sum())
        table = table[~table["rating"].isin(strays).to_numpy()]
        self.dropped["not in the sample"] = (
            total - self.dropped["a rating off the scale"] - len(table)
        )
        return table.drop(columns="ticket")


def check_lengths(texts: pd.Series, batch: Batch) -> None:
    if (lengths := texts.str.len()).max() > limits.REVIEW_CHARACTERS:
        raise DataError(
            f"the review in {batch.unit} {batch.rows.index[lengths.argmax()]:,} has"
            f" {lengths.max():,.0f} characters, and the limit is {limits.REVIEW_CHARACTERS:,}."
            " Shorten or remove it."
        )


def totals(text: pd.Series, rating: pd.Series) -> pd.Series:
    """A sheet's last rows. "Average" is a review, unless its rating is a fraction."""
    found = pd.Series(False, text.index)
    for row, cell in text[-2:].dropna().items():
        if match := TOTALS.fullmatch(cell):
            found[row] = not match[1] or rating[row] % 1 != 0
    return found
