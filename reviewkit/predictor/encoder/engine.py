"""Run a BERT-like network in 8-bit integers, with CTranslate2. Nothing else knows the engine."""

import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import numpy as np

from reviewkit.data.arrays import Array

# Without VNNI instructions, a processor adds two products of a weight and an input of up to 255 in
# 16 bits. Larger weights overflow that sum.
LARGEST_WEIGHT = 63
# Each kind of kernel rounds in its own way. Rounding each layer to 8 bits magnifies that to as much
# as a tenth of a star, so every x86 processor runs the kernels that they all have.
SAME_KERNELS = {"CT2_FORCE_CPU_ISA": "AVX2", "CT2_USE_MKL": "0", "ONEDNN_MAX_CPU_ISA": "AVX2_VNNI"}


def start_engine(settings: Mapping[str, Any], weights: Mapping[str, Array], threads: int) -> Any:
    """From the form in which a model file keeps a network. Each thread reads batches of its own."""
    with defaults(SAME_KERNELS if has_instructions("X86_V3", "AVX2") else {}):
        return engine_of(settings, weights, threads)


def has_instructions(*names: str) -> bool:
    """Whether the processor has a set of instructions that NumPy knows by one of these names."""
    sets: Any = np.show_config("dicts")["SIMD Extensions"]
    return any(name in sets.get(kind, []) for name in names for kind in ("baseline", "found"))


@contextmanager
def defaults(variables: Mapping[str, str]) -> Iterator[None]:
    """The engine reads these once in a process. They must not stay, since PyTorch reads one too."""
    added = {name: value for name, value in variables.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            os.environ.pop(name, None)


def engine_of(
    settings: Mapping[str, Any], weights: Mapping[str, Array], threads: int, numbers: str = "int8"
) -> Any:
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
        engine = ctranslate2.Encoder(
            folder, "cpu", compute_type=numbers, inter_threads=threads, intra_threads=1
        )
    engine.forward_batch([[0]])  # It chooses its kernels on first use.
    return engine


def without_torch(module: str) -> Any:
    """CTranslate2 would load PyTorch wherever it is installed, which takes seconds."""
    hidden = "torch" not in sys.modules
    sys.modules.setdefault("torch", None)  # type: ignore[arg-type]
    try:
        return import_module(module)
    finally:
        if hidden:
            del sys.modules["torch"]
