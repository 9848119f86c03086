"""How a file was read, for a program and for a person."""

from typing import Any

from reviewkit.data.errors import quoted
from reviewkit.data.table import Reading


def facts(reading: Reading) -> dict[str, Any]:
    counts = reading.reviews["rating"].value_counts().sort_index()
    return {
        "files": reading.files,
        "rows_read": reading.rows_read,
        "rows_kept": len(reading.reviews),
        "dropped": reading.dropped,
        "blanked": reading.blanked,
        "columns": reading.columns,
        "scale": counts.index.tolist(),
        "ratings": {f"{rating:g}": count for rating, count in counts.items()},
    }


def statement(reading: Reading) -> str:
    """In short, for a command to say before it starts."""
    ratings = reading.reviews["rating"]
    low, high = reading.ends or (ratings.min(), ratings.max())
    columns = ", ".join(f"{quoted([name])} as {role}" for role, name in reading.columns.items())
    dropped = "; ".join(f"{reason}: {count:,}" for reason, count in reading.dropped.items())
    return (
        f"Read {reading.name}: {columns}. The scale is {low:g} to {high:g}. Kept {len(ratings):,}"
        f" of {reading.rows_read:,} rows{f' ({dropped})' if dropped else ''}."
    )


def description(reading: Reading) -> str:
    found = facts(reading)
    lines = [
        f"Read {found['rows_read']:,} rows of {quoted(reading.files)}, and kept"
        f" {found['rows_kept']:,}."
    ]
    sections = {
        "Dropped": found["dropped"],
        "Blanked, with their rows kept": found["blanked"],
        "Columns": {role: quoted([name]) for role, name in reading.columns.items()},
        "Ratings": dict(list(found["ratings"].items())[:30]),
    }
    for heading, rows in filter(lambda section: section[1], sections.items()):
        width = max(map(len, rows))
        lines += ["", heading]
        lines += [
            f"  {k:{width}}  {v:{'' if isinstance(v, str) else '>9,'}}" for k, v in rows.items()
        ]
    return "\n".join([*lines, "", f"The first review: {reading.reviews['text'].iloc[0][:200]!r}"])
