"""Write a file so that it is either whole or not there."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import IO

from reviewkit.data.errors import DataError


@contextmanager
def whole_or_nothing(path: Path) -> Iterator[IO[bytes]]:
    """Until the block ends well, the bytes are in a hidden file, and an older one is untouched.

    A symbolic link stays a link, and the file that it leads to keeps its permissions.
    """
    check_target(path)
    target = path.resolve()
    unfinished = target.with_name(f".{target.name[:50]}.{token_hex(4)}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        unfinished.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        with unfinished.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            old = target.stat()
            for owners in (-1, old.st_gid), (old.st_uid, -1):
                with suppress(PermissionError):  # Only root may give a file away.
                    os.chown(unfinished, *owners)
            unfinished.chmod(old.st_mode)
        unfinished.replace(target)
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            unfinished.unlink()


def write_text(path: Path, text: str) -> None:
    with whole_or_nothing(path) as stream:
        stream.write(text.encode())


def check_target(path: Path, *inputs: str | Path) -> None:
    """Refuse, before any work, a name that cannot be written or must not be replaced."""
    target = Path(os.path.realpath(path))
    if str(path) == "-" or is_stream(path) or (os.path.lexists(target) and not target.is_file()):
        raise DataError(f"{path} is not a plain file. Give --out a file's name.")
    folder = next(parent for parent in target.parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise DataError(f"Cannot write {path}: {folder} is not a folder that you may write to.")
    for source in filter(Path.exists, map(typed_path, inputs)):
        if any(place.exists() and place.samefile(source) for place in [target, *target.parents]):
            raise DataError(
                f"{path} is one of the inputs, or in their folder. Give --out another name."
            )


def is_stream(path: Path) -> bool:
    """Whether it leads through the name of an open file, as a redirected /dev/stdout does."""
    for _ in range(40):  # As many links as the system follows.
        if re.fullmatch(r"/(dev|proc/.+)/fd", os.path.realpath(path.parent)):
            return True
        if path.is_symlink():
            path = path.parent / path.readlink()
    return False


def typed_path(path: str | Path) -> Path:
    """With a leading "~/" expanded. A name such as "~draft.csv" stays."""
    return Path(path).expanduser() if Path(path).parts[:1] == ("~",) else Path(path)
