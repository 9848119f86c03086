"""Train a model on first use, and keep it in the user's cache folder. Opening one runs no code."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pooch

from reviewkit.data.arrays import Array
from reviewkit.data.copies import remember
from reviewkit.data.errors import DataError
from reviewkit.data.progress import aside, tell
from reviewkit.data.writing import typed_path, whole_or_nothing
from reviewkit.predictor.file import open_model, save_model
from reviewkit.predictor.model import Model
from reviewkit.predictor.stack.estimator import RatingModel
from reviewkit.predictor.stack.scoring import Stack

Examples = Callable[[], tuple[pd.Series, pd.Series]]  # Gives texts, and their labels as numbers.


def classify(texts: list[str], name: str, examples: Examples) -> Array:
    """Each label's probability, the lowest label first, by a stacked model of the `examples`."""
    stack = cached_stack(name, examples)
    return stack.probabilities(stack.read(texts))


@cache
def cached_stack(name: str, examples: Examples) -> Stack:
    path = path_for(name, ".reviewkit")
    with suppress(DataError):  # It is missing or damaged.
        return open_model(path).stack
    tell(f"Training the {name}, once")
    with aside(f"The {name}"):
        texts, labels = examples()
        stack = RatingModel().fit(texts, labels).stack_
    ends = float(labels.min()), float(labels.max())
    save_model(Model(stack, None, {"familiarity": 0}, ends, remember(texts)), path)
    return stack


def cached_arrays(name: str, train: Callable[[], Any], network: str = "") -> dict[str, Array]:
    """The arrays that `train` gives by name. It may start from a pretrained `network`."""
    path = path_for(name, ".npz", network)
    # Zip and NumPy have many errors for a file that is missing or damaged.
    with suppress(Exception), path.open("rb") as stream:
        return dict(np.load(stream, allow_pickle=False))
    tell(f"Training the {name}, once")
    with aside(f"The {name}"):
        arrays: dict[str, Any] = {key: np.asarray(value) for key, value in train().items()}
    with whole_or_nothing(path) as stream:
        np.savez(stream, **arrays)
    return arrays


def path_for(name: str, suffix: str, network: str = "") -> Path:
    """Other code or another network gives another path. What other code made is deleted."""
    files = sorted(typed_path(network).glob("*")) if network else []  # None, for a hub name.
    origin = [(file.resolve(), file.stat().st_mtime) for file in files] or network
    stem = f"{name.replace(' ', '-')}-{digest(repr(origin).encode())}"
    path = folder() / f"{stem}-{code_version()}{suffix}"
    for old in set(folder().glob(f"{stem}-*")) - {path}:
        old.unlink(missing_ok=True)
    return path


def folder() -> Path:
    return pooch.os_cache("reviewkit") / "brands"


@cache
def code_version() -> str:
    here = Path(__file__).parent
    folders = here, here.parents[1] / "text", here.parents[1] / "predictor"
    files = [f for each in folders for f in each.rglob("*") if f.suffix in (".py", ".txt", ".toml")]
    return digest(b"".join(map(Path.read_bytes, sorted(files))))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
