"""Read a source: a file, a folder, a URL, or a data set's name."""

import hashlib
import zipfile
import zlib
from collections import ChainMap, Counter, defaultdict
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
from reviewkit.data.progress import tell
from reviewkit.data.reading import formats
from reviewkit.data.reading.columns import Columns, find_columns
from reviewkit.data.reading.files import File, local, name_of, paths, unpacked
from reviewkit.data.reading.formats.grid import Batch
from reviewkit.data.reading.inspection import announcement
from reviewkit.data.reading.names import ROLES
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.rows import KeptRows
from reviewkit.data.reading.typed import typed
from reviewkit.data.table import ORIGINS, Reading

# The review table's. Unhelpful votes only go into the total.
COLUMNS = [role for role in ROLES if role != "unhelpful_votes"]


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


def read_path(path: Path, name: str, options: Options, rated: bool = True) -> Reading:
    """The same, of a source on this computer. Unless it is `rated`, a row needs only a text."""
    kept = KeptRows(options)
    for batch in batches(path, name, options, rated):
        with refusing(batch.file):
            kept.add(batch)
    with refusing(name):
        if not kept.files:
            raise DataError("it is empty: there are no rows of data. Export it again.")
        rows, found = kept.finish(), [first.columns for first in kept.files.values()]
        if rows.empty:
            raise DataError(why_no_rows(kept.dropped, found[0]))
    reviews, blanked = review_table(rows, kept.sources, name, options)
    origins = rows.filter(ORIGINS)
    roles = ChainMap(*(columns.roles for columns in found))
    return Reading(
        name,
        reviews,
        origins if len(kept.sources) > 1 else origins.drop(columns="source_file"),
        rows_read=kept.read,
        dropped=dict(kept.dropped),
        blanked=dict(blanked),
        columns={role: roles[role] for role in ROLES if role in roles},
        files=list(kept.files),
        ends=kept.ratings.ends if rated else None,
        parts=found[0].parts,
        unread=list(dict.fromkeys(unread for columns in found for unread in columns.unread)),
        guessed=" and ".join({f.guessed: None for f in kept.files.values() if f.guessed}),
        possible_products=found[0].possible_products,
        textless_ratings=kept.ratings.textless,
    )


def why_no_rows(dropped: Counter[str], columns: Columns) -> str:
    if "rating" not in columns.roles:
        return "no row has a text. Give --text the column of reviews."
    reasons = "; ".join(f"{count:,} with {reason}" for reason, count in dropped.items())
    return (
        f"no row has both a text and a rating ({reasons}). We read the columns"
        f" {quoted([*columns.parts, columns.roles['rating']])}. Check --text, --rating and --scale."
    )


def review_table(
    rows: pd.DataFrame, sources: dict[str, Batch], name: str, options: Options
) -> tuple[pd.DataFrame, Counter[str]]:
    """The rows as the review table, without empty columns, and a count of what was blanked."""
    # Files of one layout are typed together, so that one month's dates can settle another's order.
    layouts = defaultdict[str, list[str]](list)
    for source in rows["source_file"].unique():
        layouts[repr((sources[source].columns.roles, sources[source].unit))].append(source)
    tables, blanked = [], Counter[str]()
    for alike in layouts.values():
        group, first = rows.drop(columns="text")[rows["source_file"].isin(alike)], sources[alike[0]]
        with refusing(first.file if len(alike) == 1 else name):
            table, counts = typed(group, first.columns.roles, options, first.unit)
        tables.append(table)
        blanked.update(counts)
    table = rows[["text"]].join(pd.concat(tables)).filter(COLUMNS).dropna(axis=1, how="all")
    if "rating" in table and (table["rating"] % 1 == 0).all():
        table["rating"] = table["rating"].astype(int)
    return table, +blanked


def unrated_batches(
    path: Path, name: str, options: Options, announce: tuple[str, ...] = ()
) -> Iterator[tuple[Batch, dict[str, str]]]:
    """Every row of a source that need not have ratings, with its file's column for each role.

    Standard error is told which columns were taken for the roles to `announce`.
    """
    announced = None
    for batch in batches(path, name, options, rated=False):
        if announce and batch.file != announced:
            tell(announcement(batch, announce))
            announced = batch.file
        yield batch, batch.columns.roles


def batches(path: Path, name: str, options: Options, rated: bool) -> Iterator[Batch]:
    """Every row of a source. Each file's first batch settles that file's columns."""
    # The header is found by the names in the options, and "none" is not a name.
    named = replace(options, rating=None) if options.rating == "none" else options
    for file in files(path, name):
        with refusing(file.name):
            columns = None
            for batch in formats.batches(file, named, rated):
                columns = columns or find_columns(batch.rows, options, rated)
                yield replace(batch, file=file.name, columns=columns)


def files(path: Path, name: str) -> Iterator[File]:
    """Each file of a source, out of its folder and its archive."""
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
