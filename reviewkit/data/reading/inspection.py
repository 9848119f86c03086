"""How a file was read, for a program and for a person."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from reviewkit.data.errors import quoted
from reviewkit.data.reading import dates
from reviewkit.data.reading.columns import Columns, as_typed, text_option
from reviewkit.data.reading.formats.grid import Batch
from reviewkit.data.table import Reading, ends_of

ALWAYS_STATED = ("text", "rating", "title", "product", "date", "helpful_votes")
MOST_OFFERED = 5  # More options do not read as a sentence. `inspect --json` lists them all.
MOST_RATINGS_SHOWN = 30  # More than any scale has, so a wrong column shows for what it is.


def facts(reading: Reading) -> dict[str, Any]:
    """What `inspect --json` prints."""
    counts = reading.reviews["rating"].value_counts().sort_index()
    return {
        "files": reading.files,
        "rows_read": reading.rows_read,
        "rows_kept": len(reading.reviews),
        "dropped": reading.dropped,
        "blanked": reading.blanked,
        "columns": reading.columns,
        "text_columns": reading.parts,
        "unread": reading.unread,
        "possible_products": reading.possible_products,
        "scale": counts.index.tolist(),
        "ratings": {f"{rating:g}": count for rating, count in counts.items()},
    }


def statement(reading: Reading) -> str:
    """In short, for a command to say before it starts."""
    scale = "Ratings are estimated from the text, by the general model."
    if (ratings := reading.reviews.get("rating")) is not None:
        low, high = ends_of(ratings, reading.ends)
        scale = f"The scale is {low:g} to {high:g}."
    dropped = listed(reading.dropped, reading.dropped)
    columns = Columns(reading.columns, reading.parts, reading.unread, reading.possible_products)
    undated = listed(reading.blanked, [dates.UNREADABLE, dates.FUTURE])
    return (
        f"Read {reading.name}{read_as(reading.guessed)}:"
        f" {taken(columns, (*ALWAYS_STATED, *reading.columns))} {scale}"
        f" Kept {len(reading.reviews):,} of {reading.rows_read:,} rows"
        + (f" ({dropped})." if dropped else ".")
        + (f" Some are kept without their date ({undated})." if undated else "")
    )


def announcement(batch: Batch, roles: tuple[str, ...]) -> str:
    """The statement of a command that keeps every row, made before it has read them."""
    start = batch.place(0)
    advice = f" If {start} is a heading, give --text the name in it." if batch.headless else ""
    source = f"{quoted([batch.file])}{read_as(batch.guessed)}"
    return f"Reading {source} from {start}: {taken(batch.columns, roles)}{advice}"


def listed(counts: dict[str, int], reasons: Iterable[str]) -> str:
    """Such as "no text: 3; no rating: 1"."""
    return "; ".join(f"{reason}: {counts[reason]:,}" for reason in reasons if reason in counts)


def read_as(encoding: str) -> str:
    return f" as {encoding}" if encoding else ""


def taken(columns: Columns, roles: tuple[str, ...]) -> str:
    """The column for each role, or that there is none; and any review text that was left."""
    names = {role: quoted([name]) for role, name in columns.roles.items()}
    names["text"] = " + ".join(quoted([part]) for part in columns.parts) or names["text"]
    found = ", ".join(
        f"{role.replace('_', ' ')} in {names[role]}"
        if role in names
        else f"no {role.replace('_', ' ')}"
        for role in dict.fromkeys(roles)
    )
    sentences = [f"{found}."]
    if columns.unread:
        sentences.append(
            f"Left unread, though it looks like review text: {quoted(columns.unread)} (to join"
            f" it, give {text_option([*columns.parts, *columns.unread])})."
        )
    if "product" in roles and "product" not in names and columns.possible_products:
        choices = " or ".join(
            f"--product {as_typed(name)}" for name in columns.possible_products[:MOST_OFFERED]
        )
        sentences.append(f"The product may be in another column: to take it, give {choices}.")
    return " ".join(sentences)


def description(reading: Reading) -> str:
    """What `inspect` prints."""
    lines = [statement(reading)]
    if reading.files != [reading.name]:
        lines.append(f"The files are {quoted(reading.files)}.")
    sections: dict[str, dict[str, Any]] = {
        "Dropped": reading.dropped,
        "Blanked, with their rows kept": reading.blanked,
        "Columns": {role: quoted([name]) for role, name in reading.columns.items()},
        "Ratings": dict(islice(facts(reading)["ratings"].items(), MOST_RATINGS_SHOWN)),
    }
    for heading, rows in filter(lambda section: section[1], sections.items()):
        width = max(map(len, rows))
        lines += ["", heading]
        lines += [
            f"  {k:{width}}  {v:{'' if isinstance(v, str) else '>9,'}}" for k, v in rows.items()
        ]
    return "\n".join([*lines, "", f"The first review: {reading.reviews['text'].iloc[0][:200]!r}"])
