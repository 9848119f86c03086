"""Whether a column's values read like reviews."""

import pandas as pd

from reviewkit.data.reading import dates

ENOUGH_ROWS = 15  # Fewer may all differ, or all be short and alike, by chance.
FEW_VALUES = 20  # A form offers no more choices than this, and people write more.
NAME_CHARACTERS = 80  # Room for a job title with its firm.


def is_words(column: pd.Series) -> bool:
    return len(column) > 0 and column.str.fullmatch(r"[\d\s.,:/+TZ-]+|https?://\S+").mean() < 0.7


def is_prose(column: pd.Series) -> bool:
    spaced = column.str.contains(r"\S\s+\S+\s+\S|[^\x00-\x7f]{6}").mean()
    lines = column.str.split("\n").explode()  # A list of questions is the same few lines.
    return (
        spaced >= 0.4
        and column.map(is_name).mean() < 0.7
        and lines.nunique() >= min(50, 0.3 * len(lines))
        and not dates.are_dates(column)
    )


def is_label(column: pd.Series) -> bool:
    """Whether it holds one of a few phrases, or names such as job titles."""
    # One word with a capital, such as "Great", is as likely a review as a name.
    names = (column.map(is_name) & column.str.contains(" ")).mean()
    return has_few_values(column) or names >= 0.7


def is_status(column: pd.Series) -> bool:
    """Whether it holds a word or two from a short list, such as "not verified"."""
    bare = column.str.fullmatch(r"[\w-]+(?: [\w-]+)?").all()
    return len(column) >= ENOUGH_ROWS and column.nunique() > 1 and has_few_values(column) and bare


def has_few_values(column: pd.Series) -> bool:
    return column.nunique() <= FEW_VALUES and column.duplicated().mean() > 0.5


def is_name(cell: str) -> bool:
    """Written like "Head of IT": most words have a capital, and all but the shortest."""
    if len(cell) > NAME_CHARACTERS or cell.isupper() or cell.endswith("!"):
        return False
    words = [word for word in cell.split() if word[0].isalpha()]
    capitals = sum(word[0].isupper() for word in words)
    return 2 * capitals > len(words) and not any(len(w) > 3 and w.islower() for w in words)


def is_flag(column: pd.Series) -> bool:
    return column.nunique() <= 3 and column.duplicated().mean() > 0.5


def is_listed(cells: pd.Series) -> bool:
    """Whether most cells, as the file has them, are lists of several values."""
    return cells.dropna().map(lambda c: pd.api.types.is_list_like(c) and len(c) > 1).mean() >= 0.5


def length(column: pd.Series) -> float:
    return float(column.str.len().mean())
