"""A run's folder: which files are the run's own, and how they are all replaced at once."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from reviewkit.data.downloads import sha256
from reviewkit.data.errors import DataError
from reviewkit.data.writing import whole_or_nothing, write_text

LOCK, DRAFT, LISTING = ".reviewkit.lock", ".reviewkit.draft", "records/written.json"
# Jupyter changes these when a notebook is run by hand, so they are known by name alone.
INTERNAL = re.compile(
    r"records/(\d\d|model)/(finished|(rating|helpfulness)\.[\w-]+\.npz)|records/09/results\.csv"
)


@contextmanager
def redrafting(folder: Path, keep: bool, inputs: Path) -> Iterator[Path]:
    """A hidden folder to work in, which starts with the run's files if it is to `keep` them.

    Only when the block ends well do its files take the place of the run's. One run at a time.
    """
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / LOCK).acquire(blocking=False)
    except Timeout:
        raise DataError(
            f"Another run is writing to {folder}. Wait for it, or give --out another folder."
        ) from None
    with lock:
        draft = folder / DRAFT
        shutil.rmtree(draft, ignore_errors=True)  # Left by a run that was killed.
        try:
            draft.mkdir(mode=0o700)
            for name in own_files(folder, inputs) if keep else []:
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(folder / name, draft / name)
            yield draft
            replace_files(folder, draft, inputs)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def check_names(folder: Path, names: Iterable[str], inputs: Path) -> None:
    """Refuse if a name that the run needs is taken by something that it did not write."""
    own = own_files(folder, inputs) | ({LISTING} if listed(folder) else set())
    for name in sorted({*names, LISTING} - own):
        path = folder / name
        blocked = (p for p in path.parents if os.path.lexists(p) and not p.is_dir())
        if taken := path if os.path.lexists(path) else next(blocked, None):
            raise DataError(
                f"{taken} is in the way, and is not as reviewkit wrote it. Move it, or give --out"
                " another folder."
            )


def own_files(folder: Path, inputs: Path) -> set[str]:
    """The files that a run wrote and nobody has changed since, but never the `inputs`."""
    digests = listed(folder)
    names = {
        name
        for name in digests
        if (folder / name).is_file() and sha256(folder / name) in digests[name]
    }
    found = names_in(folder, "records/*/*")
    names |= set(filter(INTERNAL.fullmatch, found))
    return {name for name in names if (folder / name).resolve() != inputs.resolve()}


def listed(folder: Path) -> dict[str, list[str]]:
    """The checksums that each of the run's files may have."""
    try:
        digests = json.loads((folder / LISTING).read_bytes())["reviewkit"]
        return {n: digests[n] for n in digests if not n.startswith("/") and ".." not in n}
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def replace_files(folder: Path, draft: Path, inputs: Path) -> None:
    new = {name: [sha256(draft / name)] for name in sorted(names_in(draft, "**/*"))}
    check_names(folder, new, inputs)
    old = {name: [sha256(folder / name)] for name in own_files(folder, inputs)}
    # Should the power fail half way, either version of a file is still known as the run's own.
    both = {name: old.get(name, []) + new.get(name, []) for name in old | new}
    write_text(folder / LISTING, json.dumps({"reviewkit": both}))
    with ExitStack() as renames:  # All are written before any is renamed, so a full disk is safe.
        changed = (name for name in new if old.get(name) != new[name])
        for name in sorted(changed, key=lambda name: not name.endswith("finished")):  # Stamps last.
            stream = renames.enter_context(whole_or_nothing(folder / name))
            stream.write((draft / name).read_bytes())
            stream.flush()
    for name in old.keys() - new.keys():
        (folder / name).unlink()
    write_text(folder / LISTING, json.dumps({"reviewkit": new}))


def names_in(folder: Path, *patterns: str) -> set[str]:
    paths = (path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix() for path in paths}
