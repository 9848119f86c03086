"""Write a file so that it is either whole or not there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from reviewkit.data.errors import DataError


@contextmanager
def whole_or_nothing(path: Path) -> Iterator[IO[bytes]]:
    """Until the block ends well, the bytes are in a hidden file, and an older one is untouched."""
    check_target(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name[:100]}.{os.getpid()}.partial")
    try:
        with unfinished.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def check_target(path: Path, *inputs: str | Path) -> None:
    if path.exists() and not path.is_file():
        raise DataError(f"{path} is not a plain file. Give --out a file's name.")
    if str(path) == "-":
        raise DataError("--out needs a file's name, so that the result is whole or absent.")
    if any(path.resolve().is_relative_to(typed_path(source).resolve()) for source in inputs):
        raise DataError(
            f"{path} is one of the inputs, or in their folder. Give --out another name."
        )


def typed_path(path: str | Path) -> Path:
    """With a leading "~/" expanded. A name such as "~draft.csv" stays."""
    return Path(path).expanduser() if Path(path).parts[:1] == ("~",) else Path(path)
