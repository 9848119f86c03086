"""An encoder in PyTorch, to be fine-tuned: how it is opened, where it runs, and how it is saved."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import joblib
import numpy as np
import safetensors.torch
import torch
import transformers
from huggingface_hub.utils import disable_progress_bars
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from reviewkit.data.arrays import Array
from reviewkit.data.errors import DataError
from reviewkit.data.progress import stage
from reviewkit.predictor.encoder.tokens import Ids, of_one_length, prepared, read

PAD_TO = 4  # PyTorch compiles a routine for each shape that it meets, so we keep them few.


# Settings that name code to run or to fetch. So may those that start with "_", which also hold
# the folder that the encoder came from.
NOT_ARCHITECTURE = {"auto_map", "quantization_config", "attn_implementation", "kernel_config"}
MOST_LAYERS = 100  # No real encoder has more. A file that claims so would take long to build.


class Network(nn.Module):
    """It has no dropout: a few passes do not overfit, and drawing the masks is slow on a CPU."""

    def __init__(self, body: Any, tokenizer: Tokenizer, outputs: int) -> None:
        super().__init__()
        self.body, self.tokenizer = body, prepared(tokenizer)
        self.head = nn.Linear(body.config.hidden_size, outputs)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)
        self.to(device()).eval()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state | {"tokenizer": prepared(state["tokenizer"])})

    @classmethod
    def pretrained(cls, name: str, outputs: int) -> Self:
        body, tokenizer = pretrained(name, AutoModel, use_safetensors=True)
        if body.config.is_encoder_decoder or body.main_input_name != "input_ids":
            raise DataError(f"{name} is not a text encoder, such as BERT.")
        if not tokenizer.is_fast:
            raise DataError(f"{name} has only a slow tokenizer. Give one with a tokenizer.json.")
        body.pooler = None
        return cls(body, tokenizer.backend_tokenizer, outputs)

    def read(self, texts: list[str]) -> list[Ids]:
        return read(self.tokenizer, texts)

    def forward(self, rows: Sequence[Ids]) -> Tensor:
        return self.head(self.means(rows))

    def means(self, rows: Sequence[Ids]) -> Tensor:
        ids, mask = padded(rows, self.body.config.pad_token_id or 0)
        states = self.body(input_ids=ids, attention_mask=mask).last_hidden_state
        return (states.float() * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)

    def scores(self, texts: list[str]) -> Array:
        """The head's outputs, a row for each text."""
        weights, biases = (p.numpy(force=True) for p in (self.head.weight, self.head.bias))
        return self.vectors(texts).astype(float) @ weights.T + biases

    @torch.no_grad()
    def vectors(self, texts: list[str]) -> Array:
        rows = self.read(texts)
        found = np.zeros((len(rows), self.head.in_features), dtype=np.float32)
        batches = of_one_length(list(map(padded_length, rows)))
        with stage() as progress:
            for done, batch in enumerate(batches, 1):
                found[batch] = self.means([rows[i] for i in batch]).numpy(force=True)
                progress.reach(done / len(batches))
        return found


def padded_length(row: Ids) -> int:
    return -(-len(row) // PAD_TO) * PAD_TO


def padded(rows: Sequence[Ids], filler: int) -> tuple[Tensor, Tensor]:
    """The rows as one matrix, and a mask that is 1 at their own tokens."""
    width = padded_length(max(rows, key=len))
    ids = [[*row, *[filler] * (width - len(row))] for row in rows]
    mask = [[1] * len(row) + [0] * (width - len(row)) for row in rows]
    return torch.tensor(ids, device=device()), torch.tensor(mask, device=device())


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


def pretrained(name: str, kind: Any, **settings: Any) -> tuple[Any, Any]:
    """The network, as one of transformers' `Auto` classes opens it, and its tokenizer."""
    # Else a model with only .bin weights makes transformers ask the hub to convert it, in public.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    disable_progress_bars()
    folder = Path(name).expanduser()
    place = str(folder) if folder.is_dir() else name
    try:
        network = kind.from_pretrained(
            place,
            trust_remote_code=False,
            dtype=precision(),
            attn_implementation="eager",  # On a CPU it trains nearly twice as fast as the default.
            **settings,
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(place, trust_remote_code=False)
    except Exception as error:  # The hub, the parsers and PyTorch share no narrower class.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise DataError(
            f"Cannot open the model {name}. Give a Hugging Face name or a folder, with safetensors"
            f" weights and no code of its own. The cause: {cause}"
        ) from None
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise DataError(f"Cannot open the model {name}: its tokenizer's files are missing.")
    return network.to(device()).eval(), tokenizer


def to_files(network: Network) -> dict[str, bytes]:
    weights = {
        name: (tensor if name.startswith("head.") else tensor.bfloat16()).cpu().contiguous()
        for name, tensor in network.state_dict().items()
    }
    return {
        "config.json": json.dumps(architecture(network.body.config.to_dict())).encode(),
        "tokenizer.json": network.tokenizer.to_str().encode(),
        "weights.safetensors": safetensors.torch.save(weights),
    }


def from_files(files: dict[str, bytes]) -> Network:
    """Any fault in the files is a ValueError."""
    try:
        weights = safetensors.torch.load(files["weights.safetensors"])
        config = AutoConfig.for_model(**architecture(json.loads(files["config.json"])))
        if config.num_hidden_layers > MOST_LAYERS:
            raise ValueError
        with torch.device("meta"):  # Takes no memory, whatever size the JSON claims.
            if body(config).num_parameters() > sum(map(torch.numel, weights.values())):
                raise ValueError
        tokenizer = Tokenizer.from_buffer(files["tokenizer.json"])
        network = Network(body(config), tokenizer, len(weights["head.bias"]))
        network.load_state_dict(weights)
    except Exception as error:  # The libraries' own errors have no narrower class in common.
        raise ValueError from error
    return network


def architecture(config: dict[str, object]) -> dict[str, object]:
    return {k: v for k, v in config.items() if not k.startswith("_") and k not in NOT_ARCHITECTURE}


def body(config: object) -> torch.nn.Module:
    made = AutoModel.from_config(
        config, trust_remote_code=False, dtype=precision(), attn_implementation="eager"
    )
    made.pooler = None
    return made
