"""Parquet, a few rows at a time."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from reviewkit.data.errors import DataError
from reviewkit.data.reading.files import CHUNK, File
from reviewkit.data.reading.formats.grid import FIRST_ROW, Batch, check_width, distinct, in_chunks
from reviewkit.data.reading.formats.json_records import with_lists_opened

ROWS = 100  # A small file can repeat one huge text in every row, so few are unpacked at once.
ROW_SIZE = 800  # The least that a row takes of a batch's room, so that short rows fill it too.


def read_parquet(file: File) -> Iterator[Batch]:
    """A partitioned table keeps some columns in the names of its folders, as in rating=5/."""
    done, folders = 0, re.findall(r"([^/\\=]+)=([^/\\]*)[/\\]", file.name)
    shared = {unquote(k): None if v.startswith("__HIVE_") else unquote(v) for k, v in folders}
    try:
        with file.seekable() as stream:
            for table in tables(pq.ParquetFile(stream, buffer_size=CHUNK, pre_buffer=False)):
                rows = rows_of(table).set_axis(range(done + 1, done + len(table) + 1))
                rows = rows.assign(**{k: v for k, v in shared.items() if k not in rows})
                yield Batch(rows, range(done + FIRST_ROW, done + FIRST_ROW + len(rows)), "row")
                done += len(rows)
    except (pa.ArrowException, OSError):
        raise DataError(
            "it is not a whole Parquet file: it is cut off or damaged. Export it again."
        ) from None


def tables(file: pq.ParquetFile) -> Iterator[pa.Table]:
    """As many rows at a time as a batch has room for."""
    parts = ((part.nbytes + ROW_SIZE * len(part), part) for part in file.iter_batches(ROWS))
    for chunk in in_chunks(parts):
        yield pa.Table.from_batches(part for _, part in chunk).flatten()


def rows_of(table: pa.Table) -> pd.DataFrame:
    """The table's columns, and then the fields of any list of objects that holds the text."""
    check_width(table.num_columns)
    names = distinct(table.column_names)
    rows = pd.DataFrame(dict(zip(names, map(values, table.columns), strict=True)))
    if not any(map(is_list_of_records, table.schema.types)):
        return rows
    opened = pd.DataFrame(map(with_lists_opened, rows.to_dict("records")), dtype=object)
    return rows.join(opened.drop(columns=names))


def is_list_of_records(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType) and pa.types.is_struct(kind.value_type)


def values(column: pa.ChunkedArray) -> pd.Series:
    """A float32 goes by way of its digits, so that 0.1 does not become 0.10000000149."""
    digits, floats = (widened(column.type, wide) for wide in (pa.string(), pa.float64()))
    column = column.cast(digits).cast(floats)
    if pa.types.is_nested(column.type):  # NumPy would make floats of integers beside a null.
        return pd.Series(column.to_pylist(), dtype=object)
    return column.to_pandas(integer_object_nulls=True)


def widened(kind: pa.DataType, wide: pa.DataType) -> pa.DataType:
    """The type with `wide` for each float32 in it."""
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(widened(field.type, wide)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(kind.key_type, widened(kind.item_type, wide))
    if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        return pa.large_list(widened(kind.value_type, wide))
    return wide if pa.types.is_float32(kind) else kind
