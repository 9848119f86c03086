"""Run a BERT-like network in 8-bit integers, with CTranslate2. Nothing else knows the engine."""

import os
import sys
import tempfile
from collections.abc import Mapping
from importlib import import_module
from typing import Any

import numpy as np

from reviewkit.data.arrays import Array


def start_engine(settings: Mapping[str, Any], weights: Mapping[str, Array], threads: int) -> Any:
    """From the form in which a model file keeps a network. Each thread reads batches of its own."""
    # The engine stops at AVX2 unless told, because AVX-512 slows the first processors that had it.
    if "AVX512_ICL" in np.show_config("dicts")["SIMD Extensions"].get("found", []):
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
    ctranslate2, specs = without_torch("ctranslate2"), without_torch("ctranslate2.specs")
    body = specs.TransformerEncoderSpec(
        settings["layers"],
        settings["heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    body.scale_embeddings = False
    body.position_encodings.encodings = weights["positions"]
    matrices, norms = {"words": body.embeddings[0]}, {"norm": body.layernorm_embedding}
    for number, layer in enumerate(body.layer):
        attention, ffn = layer.self_attention, layer.ffn
        parts = *attention.linear, ffn.linear_0, ffn.linear_1
        names = (f"{number}.{name}" for name in ("attention", "mix", "widen", "narrow"))
        matrices |= zip(names, parts, strict=True)
        norms |= {f"{number}.mix_norm": attention.layer_norm, f"{number}.norm": ffn.layer_norm}
    for name, matrix in matrices.items():
        matrix.weight, matrix.weight_scale = weights[f"{name}.weight"], weights[f"{name}.scale"]
        if name != "words":
            matrix.bias = weights[f"{name}.bias"]
    for name, norm in norms.items():
        norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    model = specs.TransformerEncoderModelSpec(body)
    model.register_vocabulary(np.arange(len(weights["words.weight"])).astype(str).tolist())
    model.config.unk_token, model.config.layer_norm_epsilon = "0", settings["epsilon"]
    model.validate()
    with tempfile.TemporaryDirectory() as folder:
        model.save(folder)
        return ctranslate2.Encoder(folder, "cpu", inter_threads=threads, intra_threads=1)


def without_torch(module: str) -> Any:
    """CTranslate2 would load PyTorch wherever it is installed, which takes seconds."""
    hidden = "torch" not in sys.modules
    sys.modules.setdefault("torch", None)  # type: ignore[arg-type]
    try:
        return import_module(module)
    finally:
        if hidden:
            del sys.modules["torch"]
