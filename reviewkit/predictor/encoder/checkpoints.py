"""From a pretrained checkpoint to the frozen network that a model file keeps."""

import json
import re
from functools import cache
from typing import Any

import numpy as np
import safetensors.numpy
from tokenizers import Tokenizer

from reviewkit.data.arrays import Array
from reviewkit.data.errors import DataError
from reviewkit.predictor.encoder import hub
from reviewkit.predictor.encoder.engine import LARGEST_WEIGHT
from reviewkit.predictor.encoder.extra import DEFAULT_ENCODER
from reviewkit.predictor.encoder.frozen import FrozenNetwork
from reviewkit.predictor.encoder.tokens import FIRST, LAST

# The share of the layers that is run. The last ones tell no more of a rating, and cost time.
KEPT, KEPT_MULTILINGUAL = 2 / 3, 5 / 6
# Our name for each part of a layer, and those of the parts that it joins in BERT or DistilBERT.
PARTS = {
    "attention": r"attention\.(self\.(query|key|value)|[qkv]_lin)",
    "mix": r"attention\.(output\.dense|out_lin)",
    "mix_norm": r"attention\.output\.LayerNorm|sa_layer_norm",
    "widen": r"intermediate\.dense|ffn\.lin1",
    "narrow": r"output\.dense|ffn\.lin2",
    "norm": r"output\.LayerNorm|output_layer_norm",
}
PREFIXES = {DEFAULT_ENCODER: "query: "}  # It was trained with this before every text.
# RoBERTa keeps its first two positions for padding.
FIRST_POSITION = {"bert": 0, "distilbert": 0, "roberta": 2, "xlm-roberta": 2}


@cache
def frozen_network(name: str, whole: bool = False) -> FrozenNetwork:
    """By its hub name or its folder. Unless it is `whole`, without its last layers.

    None of its own code is run.
    """
    folder = hub.folder_of(name)
    try:
        config = json.loads((folder / hub.CONFIG).read_text("utf-8"))
        layers = config.get("num_hidden_layers") or config["n_layers"]
        kept = KEPT_MULTILINGUAL if name == hub.MULTILINGUAL else KEPT
        settings = {
            "layers": layers if whole else max(1, round(kept * layers)),
            "heads": config.get("num_attention_heads") or config["n_heads"],
            "epsilon": config.get("layer_norm_eps", 1e-12),
            "prefix": PREFIXES.get(name, ""),
        }
        if config.get("hidden_act", config.get("activation")) != "gelu":
            raise LookupError
        found = safetensors.numpy.load_file(folder / hub.WEIGHTS)
        weights = converted(found, settings["layers"], FIRST_POSITION[config["model_type"]])
        return FrozenNetwork(settings, weights, Tokenizer.from_file(str(folder / hub.TOKENIZER)))
    except Exception as error:  # The libraries' own errors have no narrower class in common.
        raise DataError(
            f"Cannot use {name} as a frozen encoder. Give a BERT, DistilBERT or RoBERTa, with its"
            f" {', '.join(hub.FILES)}."
        ) from error


def converted(found: dict[str, Any], layers: int, first_position: int) -> dict[str, Array]:
    def joined(pattern: str, kind: str = "weight|gamma") -> Array:
        names = [name for name in found if re.search(rf"(^|\.){pattern}\.({kind})$", name)]
        names.sort(key=lambda name: "qkv".find(name.split(".")[-2][0]))
        return np.concatenate([found[name] for name in names], dtype=np.float32)

    positions = joined("position_embeddings")[first_position:][: FIRST + LAST]
    if any("token_type_embeddings" in name for name in found):
        positions += joined("token_type_embeddings")[0]
    # Words are only looked up, never multiplied, so they can use all eight bits.
    weights = {"positions": positions} | quantized("words", joined("word_embeddings"), 127)
    parts = {f"{n}.{p}": rf"layer\.{n}\.({PARTS[p]})" for n in range(layers) for p in PARTS}
    for name, pattern in (parts | {"norm": r"embeddings\.LayerNorm"}).items():
        numbers, weights[f"{name}.bias"] = joined(pattern), joined(pattern, "bias|beta")
        weights |= quantized(name, numbers) if numbers.ndim == 2 else {f"{name}.weight": numbers}
    return weights


def quantized(name: str, matrix: Array, largest: int = LARGEST_WEIGHT) -> dict[str, Array]:
    """Each row as whole numbers, and the scale by which to divide them."""
    scale = largest / np.abs(matrix).max(axis=1).clip(min=1e-20)
    whole = np.rint(matrix * scale[:, None]).astype(np.int8)
    return {f"{name}.weight": whole, f"{name}.scale": scale}
