"""Where a network runs, and in which precision."""

import joblib
import torch


def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_bfloat16() -> bool:
    """In hardware. PyTorch would also emulate it, several times slower than float32."""
    if device().type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return device().type == "cpu" and any(map(features.get, ["avx512_bf16", "amx_bf16"]))


def precision() -> torch.dtype:
    return torch.bfloat16 if has_bfloat16() else torch.float32


def use_every_core() -> None:
    """A notebook's kernel starts with one thread."""
    torch.set_num_threads(joblib.cpu_count(only_physical_cores=True))


def description() -> str:
    place = "the CPU" if device().type == "cpu" else "the GPU"
    return f"{place}, in {'bfloat16' if has_bfloat16() else 'float32'}"
