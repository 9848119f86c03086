"""Parquet, a few rows at a time."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from reviewkit.data.errors import DataError
from reviewkit.data.files import File
from reviewkit.data.formats.grid import Batch, distinct

ROWS = 5_000


def batches(file: File) -> Iterator[Batch]:
    done = 0
    try:
        with file.seekable() as stream:
            for batch in pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False).iter_batches(
                ROWS
            ):
                table = pa.Table.from_batches([batch]).flatten()
                table = table.rename_columns(distinct(table.column_names))
                rows = table.to_pandas(ignore_metadata=True, integer_object_nulls=True)
                yield Batch(rows.set_axis(range(done + 1, done + len(rows) + 1)), "row")
                done += len(rows)
    except (pa.ArrowException, OSError):
        raise DataError(
            "it is not a whole Parquet file: it is cut off or damaged. Export it again."
        ) from None
