"""Train a model on first use, and keep it in the user's cache folder."""

import hashlib
import pickle
import sys
from collections.abc import Callable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import TypeVar

import pooch

from reviewkit.data.writing import whole_or_nothing

T = TypeVar("T")


def cached(name: str, make: Callable[[], T], base: str = "") -> T:
    """What `make` gives. `base` is the hub name or folder of a network that it starts from.

    These pickles are never shared or read from elsewhere. New code trains anew, and so does a
    damaged file.
    """
    place = Path(base).expanduser()
    origin = [(f.resolve(), f.stat().st_mtime) for f in sorted(place.glob("*"))] if base else []
    stem = f"{name.replace(' ', '-')}-{digest(repr(origin or base).encode())}"
    path = folder() / f"{stem}-{version()}.pickle"
    if path.exists():
        checksum, content = path.read_bytes().partition(b"\n")[::2]
        if checksum.decode(errors="replace") == digest(content):
            return pickle.loads(content)

    print(f"Training the {name}, once", file=sys.stderr, flush=True)
    content = pickle.dumps(model := make())
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    for old in folder().glob(f"{stem}-*.pickle"):
        old.unlink(missing_ok=True)
    with whole_or_nothing(path) as stream:
        stream.write(digest(content).encode() + b"\n" + content)
    return model


def folder() -> Path:
    return pooch.os_cache("reviewkit") / "social"


@cache
def version() -> str:
    here = Path(__file__).parent
    parts = here, here.parents[1] / "text", here.parents[1] / "predictor" / "encoder"
    files = sorted(f for part in parts for f in part.iterdir() if f.suffix in (".py", ".txt"))
    libraries = [sys.version, *map(metadata.version, ["scikit-learn", "numpy", "scipy"])]
    return digest(repr(libraries).encode() + b"".join(map(Path.read_bytes, files)))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
