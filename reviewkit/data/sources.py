"""Read a source: a data set's name, or the path of a review table in Parquet."""

from pathlib import Path

import pandas as pd
import pyarrow

from reviewkit.data.datasets import DATA_SETS, DEFAULT
from reviewkit.data.downloads import fetch, sha256
from reviewkit.data.errors import DataError
from reviewkit.data.table import Reading, review_table


def load_reviews(source: str | Path = DEFAULT) -> pd.DataFrame:
    """The review table, in file order, with copies still in."""
    return read(source).reviews


def read(source: str | Path) -> Reading:
    """The review table, with an account of the rows that did not get into it."""
    if data_set := DATA_SETS.get(str(source)):
        return review_table(data_set.read(fetch(data_set.download)), data_set.title)
    path = file_of(source)
    try:
        rows = pd.read_parquet(path)
    except (pyarrow.ArrowException, OSError) as error:
        raise DataError(
            f"{path.name} is not a whole Parquet file, and Parquet is the only format read so far. "
            "Save the table with pandas' to_parquet, with columns named text and rating."
        ) from error
    # pandas restores a saved index, and a column such as `product` may have been one.
    named = [name for name in rows.index.names if name and name not in rows]
    return review_table(rows.reset_index(level=named) if named else rows, path.name)


def checksum(source: str | Path) -> str:
    """What changes when the source's content does."""
    data_set = DATA_SETS.get(str(source))
    return data_set.download.sha256 if data_set else sha256(file_of(source))


def file_of(source: str | Path) -> Path:
    path = Path(source).expanduser()
    if not path.is_file():
        raise DataError(
            f"{source} is neither a file nor a data set's name. "
            f"Give a Parquet file, or one of: {', '.join(DATA_SETS)}."
        )
    return path
