"""Read a source: a file, a folder, a URL, or a data set's name."""

import hashlib
import sys
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from gzip import BadGzipFile
from pathlib import Path
from typing import IO, Any

import pandas as pd

from reviewkit.data.datasets import DEFAULT
from reviewkit.data.downloads import sha256
from reviewkit.data.errors import DataError, quoted
from reviewkit.data.reading import formats
from reviewkit.data.reading.columns import find_columns
from reviewkit.data.reading.files import File, local, name_of, paths, unpacked
from reviewkit.data.reading.formats.grid import Batch
from reviewkit.data.reading.names import NAMES
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.rows import KeptRows
from reviewkit.data.reading.typed import joined, typed
from reviewkit.data.table import Reading


def load_reviews(source: str | Path = DEFAULT, **options: Any) -> pd.DataFrame:
    """The review table, in file order, with copies still in.

    `options` are those of `Options`, such as `text="Comment"` or `scale=(1, 5)`. Every review is
    kept unless `sample` is given. A file that cannot be read raises `DataError`, a `ValueError`.
    """
    return read(source, Options(**options)).reviews


def read(source: str | Path, options: Options | None = None) -> Reading:
    """The review table, with an account of the rows that did not get into it."""
    with local(source) as path:
        return read_path(path, name_of(source), options or Options())


def read_path(path: Path, name: str, options: Options) -> Reading:
    kept_rows, parts = KeptRows(options), list[tuple[str, dict[str, str], str]]()
    for file in files(path, name):
        with refusing(file.name):
            columns = None
            for batch in formats.batches(file, options):
                if columns is None:
                    columns = find_columns(batch.rows, options)
                    parts.append((file.name, columns, batch.unit))
                kept_rows.add(batch, columns, len(parts) - 1)
    with refusing(name):
        if not parts:
            raise DataError("it is empty: there are no rows of data. Export it again.")
        rows = kept_rows.finish()
        dropped = +kept_rows.dropped
        if rows.empty:
            reasons = "; ".join(f"{count:,} with {reason}" for reason, count in dropped.items())
            raise DataError(
                f"no row has both a text and a rating ({reasons}). We read the columns"
                f" {quoted([parts[0][1]['text'], parts[0][1]['rating']])}. Check --text, --rating"
                " and --scale."
            )

    # Files of one layout are typed together, so that one month's dates can settle another's order.
    layouts = pd.Series([repr(part[1:]) for part in parts]).factorize()[0][rows["part"]]
    tables, blanked = [], Counter[str]()
    for _, group in rows.assign(order=range(len(rows))).groupby(layouts):
        file_name, columns, unit = parts[group["part"].iloc[0]]
        with refusing(file_name if group["part"].nunique() == 1 else name):
            table, counts = typed(group, columns, options, unit)
        tables.append(table.set_axis(group["order"]))
        blanked.update(counts)
    columns = {role: column for _, found, _ in reversed(parts) for role, column in found.items()}
    columns = {role: columns[role] for role in NAMES if role in columns}
    stated = ((float(rows["rating"].min()), top) for top in kept_rows.tops)  # As in "4/5".
    return Reading(
        name,
        joined(tables),
        kept_rows.read,
        dict(dropped),
        dict(+blanked),
        columns,
        [p[0] for p in parts],
        options.ends() or next(stated, None),
    )


def unrated_batches(
    path: Path, name: str, options: Options, announce: tuple[str, ...] = ()
) -> Iterator[tuple[Batch, dict[str, str]]]:
    """Every row of a source that need not have ratings, with its file's column for each role.

    Standard error is told which columns were taken for the roles to `announce`.
    """
    for file in files(path, name):
        with refusing(file.name):
            columns = None
            for batch in formats.batches(file, options, rated=False):
                if columns is None:
                    columns = find_columns(batch.rows, options, rated=False)
                    if announce:
                        print(announcement(file, batch, columns, announce), file=sys.stderr)
                yield batch, columns


def announcement(file: File, batch: Batch, columns: dict[str, str], roles: tuple[str, ...]) -> str:
    taken = [f"{r} in {quoted([columns[r]])}" if r in columns else f"no {r}" for r in roles]
    start = f"{batch.unit} {batch.rows.index[0]:,}"
    advice = f" If {start} is a heading, give --text the name in it." if batch.headless else ""
    return f"Reading {quoted([file.name])} from {start}: {', '.join(taken)}.{advice}"


def files(path: Path, name: str) -> Iterator[File]:
    with refusing(name):
        found = paths(path)
    for each in found:
        file = File(name if each == path else str(each.relative_to(path)), partial(opened, each))
        with refusing(file.name):
            inside = unpacked(file)
        yield from inside


def opened(path: Path) -> IO[bytes]:
    return path.open("rb")


@contextmanager
def refusing(name: str) -> Iterator[None]:
    """Whatever is wrong with a file becomes one message that starts with its name."""
    try:
        yield
    except DataError as error:
        raise DataError(f"Cannot read {name}: {error}") from None
    except UnicodeError as error:
        raise DataError(
            f"Cannot read {name}: it is cut off, or its encoding is not"
            f" {getattr(error, 'encoding', 'the one given')} throughout. Give --encoding, such as"
            " cp1252."
        ) from None
    except (EOFError, BadGzipFile, zipfile.BadZipFile, zlib.error):
        raise DataError(
            f"Cannot read {name}: the archive is cut off or damaged. Get it again."
        ) from None
    except NotImplementedError:
        raise DataError(
            f"Cannot read {name}: its kind of compression is unknown. Unpack it first."
        ) from None
    except OSError as error:
        raise DataError(f"Cannot read {name}: {error.strerror or error}.") from None


def checksum(path: Path) -> str:
    """What changes when the content of the file or folder does."""
    with refusing(path.name):
        digests = [sha256(each) for each in paths(path)]
    return digests[0] if path.is_file() else hashlib.sha256("".join(digests).encode()).hexdigest()
