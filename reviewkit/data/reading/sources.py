"""Read a source: a file, a folder, a URL, or a data set's name."""

import hashlib
import sys
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from gzip import BadGzipFile
from pathlib import Path
from typing import IO, Any

import pandas as pd

from reviewkit.data.datasets import DEFAULT
from reviewkit.data.downloads import sha256
from reviewkit.data.errors import DataError, quoted
from reviewkit.data.reading import formats
from reviewkit.data.reading.columns import Columns, find_columns
from reviewkit.data.reading.files import File, local, name_of, paths, unpacked
from reviewkit.data.reading.formats.grid import Batch
from reviewkit.data.reading.inspection import announcement
from reviewkit.data.reading.names import NAMES
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.rows import KeptRows
from reviewkit.data.reading.typed import joined, origins, typed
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
    kept_rows, parts = KeptRows(options), list[tuple[str, Columns, str]]()
    guessed = dict[str, None]()
    for file in files(path, name):
        for number, (batch, columns) in enumerate(with_columns(file, options, rated=True)):
            if not number:
                parts.append((file.name, columns, batch.unit))
                guessed[batch.guessed] = None
            with refusing(file.name):
                kept_rows.add(batch, columns.roles, len(parts) - 1, columns.review_id)
    with refusing(name):
        if not parts:
            raise DataError("it is empty: there are no rows of data. Export it again.")
        rows = kept_rows.finish()
        dropped = +kept_rows.dropped
        if rows.empty:
            reasons = "; ".join(f"{count:,} with {reason}" for reason, count in dropped.items())
            raise DataError(
                f"no row has both a text and a rating ({reasons}). We read the columns"
                f" {quoted([*parts[0][1].parts, parts[0][1].roles['rating']])}. Check --text,"
                " --rating and --scale."
            )

    # Files of one layout are typed together, so that one month's dates can settle another's order.
    layouts = pd.Series([repr((found.roles, unit)) for _, found, unit in parts]).factorize()[0][
        rows["part"]
    ]
    tables, blanked = [], Counter[str]()
    for _, group in rows.assign(order=range(len(rows))).groupby(layouts):
        file_name, columns, unit = parts[group["part"].iloc[0]]
        with refusing(file_name if group["part"].nunique() == 1 else name):
            table, counts = typed(group, columns.roles, options, unit)
        tables.append(table.set_axis(group["order"]))
        blanked.update(counts)
    roles = {role: name for _, found, _ in reversed(parts) for role, name in found.roles.items()}
    return Reading(
        name,
        joined(tables),
        origins(rows, len(kept_rows.sources)),
        kept_rows.read,
        dict(dropped),
        dict(+blanked),
        {role: roles[role] for role in NAMES if role in roles},
        [p[0] for p in parts],
        kept_rows.ends,
        parts[0][1].parts,
        list(dict.fromkeys(column for _, found, _ in parts for column in found.unread)),
        " and ".join(filter(None, guessed)),
        parts[0][1].possible_products,
        kept_rows.textless_ratings,
    )


def unrated_batches(
    path: Path, name: str, options: Options, announce: tuple[str, ...] = ()
) -> Iterator[tuple[Batch, dict[str, str]]]:
    """Every row of a source that need not have ratings, with its file's column for each role.

    Standard error is told which columns were taken for the roles to `announce`.
    """
    for batch, columns in unrated_columns(path, name, options, announce):
        yield batch, columns.roles


def unrated_columns(
    path: Path, name: str, options: Options, announce: tuple[str, ...] = ()
) -> Iterator[tuple[Batch, Columns]]:
    """The same, with all that was found out about the columns."""
    for file in files(path, name):
        for number, (batch, columns) in enumerate(with_columns(file, options, rated=False)):
            if announce and not number:
                print(announcement(file.name, batch, columns, announce), file=sys.stderr)
            yield batch, columns


def with_columns(file: File, options: Options, rated: bool) -> Iterator[tuple[Batch, Columns]]:
    """The file's batches, each told where its text is. The first settles the columns."""
    with refusing(file.name):
        columns = None
        # The header is found by the names in the options, and "none" is not a name.
        named = replace(options, rating=None) if options.rating == "none" else options
        for batch in formats.batches(file, named, rated):
            columns = columns or find_columns(batch.rows, options, rated)
            yield replace(batch, parts=columns.parts, source=batch.source or file.name), columns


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
            f" {getattr(error, 'encoding', 'the one given')} throughout."
            f" {formats.ENCODING_CURE}"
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
