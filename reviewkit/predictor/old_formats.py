"""What only model files of older formats need, so that each still predicts what it did."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from reviewkit.data.arrays import Array
from reviewkit.predictor.encoder.engine import LARGEST_WEIGHT, defaults, engine_of, has_instructions
from reviewkit.predictor.encoder.frozen import FrozenNetwork
from reviewkit.predictor.encoder.scoring import Head
from reviewkit.predictor.ranges import Ranges

# The first format with each of these. Older files go without.
MEMORY, NFC, SHARE_RANGES, ABSTAINING, FULL_TOP, SMALL_WEIGHTS, SKIPPING = 3, 3, 4, 4, 4, 5, 6


def with_defaults(manifest: dict[str, Any]) -> dict[str, Any]:
    """With the keys that later formats added."""
    if manifest["format"] < MEMORY and manifest["format"] != (
        2 if "encoder" in manifest["parts"] else 1
    ):
        raise ValueError
    scale = manifest["scale"]
    return {"ends": [scale[0], scale[-1]], "languages": None} | manifest


@dataclass(frozen=True)
class CutoffRanges(Ranges):
    """Formats 1 to 3 have, for each rating, the least probability that puts it in the range."""

    cutoffs: Array

    def ends(self, probabilities: Array) -> tuple[Array, Array]:
        """The first and last column that reaches its cut-off, or is the likeliest."""
        inside = probabilities >= np.minimum(self.cutoffs, probabilities.max(axis=1, keepdims=True))
        return inside.argmax(axis=1), len(self.cutoffs) - 1 - inside[:, ::-1].argmax(axis=1)


class UnscaledHead(Head):
    """Format 4 leaves each vector at its own length."""

    def standardised(self, vectors: Array) -> Array:
        return (vectors - self.centre) / self.spread


class WideNetwork(FrozenNetwork):
    """Format 4 has weights of up to 127, and keeps the kernels that it was made with."""

    def start(self, threads: int) -> Any:
        with defaults({"CT2_FORCE_CPU_ISA": "AVX512"} if has_instructions("AVX512_ICL") else {}):
            numbers = "float32" if sums_overflow(self.settings, self.weights) else "int8"
            return engine_of(self.settings, self.weights, threads, numbers)


def sums_overflow(settings: Mapping[str, Any], weights: Mapping[str, Array]) -> bool:
    """Doubling a matrix's whole numbers and its scale changes nothing, unless the sums overflow."""
    signs, scale = np.sign(weights["0.attention.weight"]), weights["0.attention.scale"]
    one_word = {name: weights[name][:1] for name in ("words.weight", "words.scale")}
    states = []
    for times in (1, 2):
        matrix = {
            "0.attention.weight": times * LARGEST_WEIGHT * signs,
            "0.attention.scale": times * scale,
        }
        engine = engine_of({**settings, "layers": 1}, {**weights, **one_word, **matrix}, 1)
        states.append(np.array(engine.forward_batch([[0] * 16]).last_hidden_state))
    return not np.array_equal(states[0], states[1])
