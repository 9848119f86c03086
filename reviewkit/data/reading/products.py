"""Which columns could say what was reviewed, and which one gives each product's name."""

import re

import pandas as pd

from reviewkit.data.reading import dates
from reviewkit.data.reading.cells import stated, strings
from reviewkit.data.reading.names import describes_no_product, words
from reviewkit.data.reading.texts import ENOUGH_ROWS, is_words, length

NEARLY_ALL = 0.9  # Leaves room for a customer who writes twice, or a product that was renamed.
NAME_CHARACTERS = 200  # The longest title that Amazon allows. More is a description.
NAMED = r"(product|item|listing|app|book|movie|film|hotel|business|model)(name|title)"
DESCRIBED = r"product|item|productdescription"
CLASSED = r"(class|category|producttype|productcategory)(name)?"


def is_unique(column: pd.Series) -> bool:
    """Whether it differs in nearly every row."""
    return len(column) >= ENOUGH_ROWS and column.nunique() >= NEARLY_ALL * len(column)


def could_be_products(rows: pd.DataFrame) -> list[str]:
    """The columns that sort nearly all rows into groups, by a name or an id."""
    found = []
    for name in rows.columns[[not describes_no_product(name) for name in rows]]:
        column = stated(strings(rows[name])).dropna()
        if len(column) < NEARLY_ALL * len(rows) or not 1 < column.nunique() <= len(column) / 2:
            continue
        is_id = "id" in words(name) or column.str.fullmatch(r"\d{5,}|https?://\S+").all()
        is_yes_or_no = column.str.fullmatch("true|false|yes|no|y|n", case=False).all()
        if is_id or (is_words(column) and not is_yes_or_no and not dates.are_dates(column)):
            found.append(name)
    return found


def name_column(rows: pd.DataFrame, ids: pd.Series) -> str | None:
    """The column of the products' names. Failing that, a class such as "Dresses" beats a number."""

    def called(pattern: str) -> list[str]:
        return [c for c in rows if re.fullmatch(pattern, re.sub("[^a-z]", "", c.lower()))]

    cells = {c: strings(rows[c]).rename(c) for c in rows if not describes_no_product(c)}
    paired = [name for name, column in cells.items() if names_each(column, ids)]
    # "Step ladder" is better than its handle, "step-ladder", and a name is better than a brand.
    paired.sort(key=lambda c: (not {"name", "title"} & set(words(c)), -length(cells[c])))
    return next(iter(called(NAMED) + called(DESCRIBED) + paired + called(CLASSED)), None)


def names_each(column: pd.Series, ids: pd.Series) -> bool:
    """Whether the ids are codes, and each has words of its own in this column."""
    pairs = pd.DataFrame({"id": ids, "name": column}).dropna()
    # Only an id that comes again shows that the words belong to it, and not to the review.
    again = pairs[pairs.duplicated("id", keep=False)].groupby("id")["name"]
    names = pairs.drop_duplicates("id")["name"]
    return bool(
        len(pairs) >= NEARLY_ALL * ids.count()
        and (again.nunique() == 1).mean() >= NEARLY_ALL
        and names.nunique() > len(names) / 2
        # With one product, any column that never changes would do.
        and (len(names) > 1 or {"product", "name", "title"} & set(words(str(column.name))))
        and pairs["id"].str.contains(r"[\d.]").mean() >= 0.5
        and is_words(names)
        and names.str.fullmatch(r"[A-Z\d_-]*\d[A-Z\d_-]*|[a-f\d-]{16,}").mean() < 0.5  # More codes.
        and length(names) <= NAME_CHARACTERS
        and not dates.are_dates(names)
    )
