"""Read a source that may have no ratings, and the names of products that it gives by id."""

from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.progress import tell
from reviewkit.data.reading import dates
from reviewkit.data.reading.cells import strings
from reviewkit.data.reading.columns import NEARLY_ALL, Column, NoRatingsError, find_columns
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.sources import read_path, unrated_batches
from reviewkit.data.table import Reading

PRODUCT_CHARACTERS = 200  # The longest title that Amazon allows. More is a description.
CODE = r"[A-Z\d_-]*\d[A-Z\d_-]*|[a-f\d-]{16,}"  # A stock number, or a hash of 64 bits or more.


def read_any(path: Path, name: str, options: Options) -> Reading:
    """The rated reviews; or every row with a text, if ratings are absent or switched off."""
    if options.rating != "none":
        try:
            return read_path(path, name, options)
        except DataError as error:
            if options.labels or options.scale or may_have_ratings(path, name, options):
                if "--rating" not in str(error):
                    raise
                cure = ", or --rating none to go without ratings."
                raise DataError(str(error).removesuffix(".") + cure) from None
            tell(f"Going on without ratings: {str(error).removeprefix(f'Cannot read {name}: ')}")
    return read_path(path, name, replace(options, rating="none"), rated=False)


def may_have_ratings(path: Path, name: str, options: Options) -> bool:
    """False only if there are texts, and no column beside them is named or filled like a rating."""
    # The first batch settles the columns.
    for batch, _ in islice(unrated_batches(path, name, options), 1):
        try:
            find_columns(batch.rows, replace(options, text=batch.parts))
        except DataError as error:
            return not isinstance(error, NoRatingsError)
    return True


def product_names(path: Path, name: str, options: Options) -> dict[str, str]:
    """Each product's commonest name, where another column has it. A shared name gains the id."""
    pairs, name_heading = Counter[tuple[str, str]](), None
    for batch, roles in unrated_batches(path, name, options):
        if roles.get("product") not in batch.rows:
            break
        ids = strings(batch.cells(roles["product"]))
        if name_heading not in batch.rows:
            others = [c for c in batch.rows if c not in (*roles.values(), *batch.parts)]
            name_heading = name_column([Column(batch.cells(other)) for other in others], ids)
        if name_heading is None:
            break
        both = pd.concat([ids, strings(batch.cells(name_heading))], axis=1)
        pairs.update(both.dropna().itertuples(index=False, name=None))
    # An "id" with a space in it is a name already.
    names = {id_: label for (id_, label), _ in reversed(pairs.most_common()) if " " not in id_}
    uses = Counter(names.values())
    return {
        id_: label if uses[label] == 1 else f"{label}, id {id_}" for id_, label in names.items()
    }


def name_column(columns: list[Column], ids: pd.Series) -> str | None:
    """The column of the products' names. Failing that, a class such as "Dresses" beats a number."""

    def called(kind: str) -> list[Column]:
        return [column for column in columns if column.is_called(kind)]

    paired = [c for c in columns if "product" in c.could_be and holds_product_names(c, ids)]
    # "Step ladder" is better than its handle, "step-ladder", and a name is better than a brand.
    paired.sort(key=lambda column: (not {"name", "title"} & set(column.words), -column.length))
    found = (
        called("product_name") + called("product_description") + paired + called("product_class")
    )
    return found[0].name if found else None


def holds_product_names(column: Column, ids: pd.Series) -> bool:
    """Whether the ids are codes, and each has words of its own in this column."""
    pairs = pd.DataFrame({"id": ids, "name": column.values}).dropna()
    # Only an id that comes again shows that the words belong to it, and not to the review.
    again = pairs[pairs.duplicated("id", keep=False)].groupby("id")["name"]
    names = Column(pairs.drop_duplicates("id")["name"])
    is_filled = len(pairs) >= NEARLY_ALL * ids.count()
    follows_the_id = (again.nunique() == 1).mean() >= NEARLY_ALL
    tells_most_apart = names.distinct > len(names.values) / 2
    # With one product, any column that never changes would do, so its heading must say so.
    is_credible = len(names.values) > 1 or {"product", "name", "title"} & set(column.words)
    most_ids_are_codes = pairs["id"].str.contains(r"[\d.]").mean() >= 1 / 2
    if not (
        is_filled and follows_the_id and tells_most_apart and is_credible and most_ids_are_codes
    ):
        return False
    is_plain_words = (
        names.is_words and names.share(CODE) < 1 / 2 and not dates.are_dates(names.values)
    )
    return bool(is_plain_words and names.length <= PRODUCT_CHARACTERS)
