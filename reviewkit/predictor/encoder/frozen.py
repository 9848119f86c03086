"""A pretrained encoder as it comes: from texts to vectors, on every core and without PyTorch."""

import json
import os
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self
from weakref import WeakKeyDictionary

import joblib
import numpy as np
import safetensors.numpy
from tokenizers import Tokenizer

from reviewkit.data.arrays import Array
from reviewkit.data.progress import stage
from reviewkit.predictor.encoder.engine import start_engine
from reviewkit.predictor.encoder.tokens import FIRST, LAST, Ids, of_one_length, prepared, read

# An engine's threads do not survive a fork, and the child would wait for them for ever. So engines
# stop before a fork, and start again when they are next needed.
ENGINES: "WeakKeyDictionary[FrozenNetwork, Any]" = WeakKeyDictionary()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=ENGINES.clear)


class FrozenNetwork:
    """Set `memo` to a dictionary, and each text's vector is worked out only once."""

    def __init__(
        self, settings: dict[str, Any], weights: dict[str, Array], tokenizer: Tokenizer
    ) -> None:
        self.settings, self.weights, self.tokenizer = settings, weights, prepared(tokenizer)
        self.memo: dict[str, tuple[Array, float]] | None = None
        self.seconds_spared = 0.0  # By the memo, so that a fit can still say what it costs.
        words, width = weights["words.weight"].shape
        fits = weights["positions"].shape == (FIRST + LAST, width)
        if not fits or tokenizer.get_vocab_size() > words or width % settings["heads"]:
            raise ValueError("The network's parts do not fit together.")

    def vectors(self, texts: list[str]) -> Array:
        """A row for each text: the mean of the last layer over its tokens."""
        known = {} if self.memo is None else self.memo
        self.seconds_spared += sum(known[text][1] for text in set(texts) if text in known)
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            started, found = time.process_time(), self.embed(new)
            each = (time.process_time() - started) / len(new)
            known |= {text: (vector, each) for text, vector in zip(new, found, strict=True)}
        rows = [known[text][0] for text in texts]
        return np.array(rows, np.float32).reshape(-1, self.weights["positions"].shape[1])

    def embed(self, texts: list[str]) -> Array:
        found = np.zeros((len(texts), self.weights["positions"].shape[1]), np.float32)

        def keep(batch: Array, states: Array) -> None:
            found[batch] = states.mean(axis=1)

        prefix = self.settings.get("prefix", "")
        self.run(read(self.tokenizer, [prefix + text for text in texts]), keep)
        return found

    def run(self, rows: list[Ids], keep: Callable[[Array, Array], None]) -> None:
        """Hand `keep` the numbers of some rows at a time, and a vector for each of their tokens."""
        engine, batches = self.engine, of_one_length(list(map(len, rows)))
        batches = [batches[at] for at in np.random.default_rng(0).permutation(len(batches))]

        def forward(batch: Array) -> None:
            states = engine.forward_batch([rows[at] for at in batch]).last_hidden_state
            keep(batch, np.asarray(states))

        with stage() as progress, ThreadPoolExecutor(joblib.cpu_count()) as pool:
            for done, _ in enumerate(pool.map(forward, batches), 1):
                progress.reach(done / len(batches))

    @property
    def engine(self) -> Any:
        if (engine := ENGINES.get(self)) is None:
            engine = ENGINES[self] = self.start(joblib.cpu_count())
        return engine

    def start(self, threads: int) -> Any:
        return start_engine(self.settings, self.weights, threads)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.settings, self.weights, self.tokenizer)  # For Dask: no engine.

    def to_files(self) -> dict[str, bytes]:
        return {
            "config.json": json.dumps(self.settings).encode(),
            "tokenizer.json": self.tokenizer.to_str().encode(),
            "weights.safetensors": safetensors.numpy.save(self.weights),
        }

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        """Any fault in the files is a ValueError."""
        try:
            settings = json.loads(files["config.json"])
            weights = safetensors.numpy.load(files["weights.safetensors"])
            if f"{settings['layers'] - 1}.norm.weight" not in weights:
                raise ValueError
            return cls(settings, weights, Tokenizer.from_buffer(files["tokenizer.json"]))
        except Exception as error:  # The libraries' own errors have no narrower class in common.
            raise ValueError from error
