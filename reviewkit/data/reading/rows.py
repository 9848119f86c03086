"""Keep the rows with a text and a rating, count the others, and sample if there are too many."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from reviewkit.data.errors import DataError, quoted
from reviewkit.data.reading import limits, ratings, scales
from reviewkit.data.reading.cells import stated, strings
from reviewkit.data.reading.formats.grid import Batch
from reviewkit.data.reading.options import Options
from reviewkit.data.scale import ends_of

SEED = 0
TOTALS = re.compile(r"(?:(?:grand |sub)?totals?|sum|(average|mean))(?: rating)?:?", re.IGNORECASE)
UNREADABLE = "a rating that is not a number"


class KeptRows:
    """Rows from every batch of every file. Their `part` is the number of the file."""

    def __init__(self, options: Options) -> None:
        self.options, self.labels = options, options.words()
        self.read = 0
        self.sources: set[str] = set()
        self.dropped: Counter[str] = Counter()
        self.ratings: Counter[tuple[float, float]] = Counter()  # Each with the top that it states.
        self.textless: Counter[tuple[float, float]] = Counter()  # The same, of rows with no text.
        self.textless_ratings: tuple[int, float] | None = None
        self.ends = options.ends()
        self.tops: dict[float, str] = {}
        self.misfits: dict[str, str] = {}
        self.kept: list[pd.DataFrame] = []
        # Each review draws a ticket, and the sample is the lowest tickets, whatever the batches.
        self.tickets, self.last_ticket = np.random.default_rng(SEED), 1.0
        self.unsorted = 0

    def add(self, batch: Batch, columns: dict[str, str], part: int, review_id: str | None) -> None:
        self.read += len(batch.rows) + sum(batch.dropped.values())
        self.dropped.update(batch.dropped)
        self.sources.add(batch.source)
        others = {role: name for role, name in columns.items() if role != "text"}
        cells = batch.rows.reindex(columns=[*dict.fromkeys(others.values())]).reset_index(drop=True)
        text, written = batch.texts(), stated(strings(cells[columns["rating"]]))
        rating, top = (column for _, column in ratings.numbers(written, self.labels).items())
        top = top.fillna(scales.PLAIN)
        unrated = [word for word, value in self.labels.items() if np.isnan(value)]
        is_total = totals(text, rating)
        if step := self.options.step():
            rating = (np.floor(rating / step + 0.5) * step).round(6)

        def place(row: int) -> str:
            return f"{batch.unit} {batch.rows.index[row]:,}"

        check_lengths(text, batch)
        keep = pd.Series(True, text.index)
        for reason, rows in {
            "no text": text.isna(),
            "the header again": (text == "\n".join(batch.parts)) & (written == columns["rating"]),
            "a row of totals": is_total,
            "no rating": written.isna() | written.str.lower().isin(unrated),
            UNREADABLE: rating.isna(),
        }.items():
            self.dropped[reason] += int((keep & rows).sum())
            misfits, keep = written[keep & rows], keep & ~rows
        for row, value in misfits.drop_duplicates()[: 20 - len(self.misfits)].items():
            self.misfits.setdefault(value, place(row))
        for row, value in top[keep].drop_duplicates().items():
            self.tops.setdefault(value, f"{written[row][:40]!r} in {place(row)}")
        for counts, rows in (self.ratings, keep), (self.textless, text.isna() & rating.notna()):
            counts.update(zip(rating[rows].tolist(), top[rows].tolist(), strict=True))

        ticket = pd.Series(self.tickets.random(keep.sum()), keep.index[keep])
        ticket = ticket[ticket <= self.last_ticket]
        found = {
            role: strings(cells[others[role]][ticket.index]) for role in others.keys() - {"rating"}
        }
        found |= {"text": text, "rating": rating, "top": top, "ticket": ticket}
        table = pd.DataFrame(found, ticket.index).assign(part=part)
        table = table.join(batch.origins(review_id))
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
        # One word among numbers, such as "Not found", is how that file writes a blank.
        is_blank = len(self.misfits) == 1 and not re.search(r"\d", "".join(self.misfits))
        if (unreadable > max(1, 0.05 * total) and not is_blank) or (unreadable and not total):
            value, place = next(iter(self.misfits.items()))
            raise DataError(
                f"{unreadable:,} ratings are not numbers, such as {value[:40]!r} in {place}. Give"
                f" --labels a rating for each of {quoted(self.misfits, 8)}, as in"
                " 'Good=5,Bad=1,Unknown=none'; or give --rating another column."
            )
        self.thin()
        table = pd.concat(self.kept)
        if total:
            counts = (
                pd.Series(self.ratings).rename_axis(["rating", "top"]).reset_index(name="count")
            )
            off = counts[scales.off_the_scale(counts, self.tops, self.ends)]
            pairs = pd.MultiIndex.from_frame(table[["rating", "top"]])
            table = table[~pairs.isin(list(zip(off["rating"], off["top"], strict=True)))]
            self.dropped["a rating off the scale"] = int(off["count"].sum())
            self.dropped["not in the sample"] = total - int(off["count"].sum()) - len(table)
            if not self.ends and (top := scales.usual_top(counts)):  # As in "4/5".
                self.ends = ends_of(pd.Series([table["rating"].min(), top]))[0], top
            self.textless_ratings = on_the_scale(self.textless, counts.drop(off.index), self.ends)
        return table.drop(columns=["ticket", "top"])


def on_the_scale(
    textless: Counter[tuple[float, float]], written: pd.DataFrame, ends: scales.Ends | None
) -> tuple[int, float] | None:
    """The number and the mean of the ratings with no text that fit the written reviews' scale."""
    seen, tops = written["rating"], {scales.PLAIN, *written["top"]}
    low, high = ends_of(seen, ends)
    any_fraction = not ratings.on_steps(seen).all()  # Otherwise 3.4 is a sheet's average.
    valid = [
        (rating, count)
        for (rating, top), count in textless.items()
        if low <= rating <= high and top in tops and (any_fraction or rating * 2 % 1 == 0)
    ]
    total = sum(count for _, count in valid)
    return (total, sum(rating * count for rating, count in valid) / total) if total else None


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
