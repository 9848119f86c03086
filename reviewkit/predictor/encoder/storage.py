"""A network as plain bytes: its architecture and tokenizer as JSON, its weights as safetensors."""

import json

import safetensors.torch
import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel

from reviewkit.predictor.encoder.network import Network, precision

# Settings that name code to run or to fetch. So may those that start with "_", which also hold
# the folder that the encoder came from.
NOT_ARCHITECTURE = {"auto_map", "quantization_config", "attn_implementation", "kernel_config"}
MOST_LAYERS = 100  # No real encoder has more. A file that claims so would take long to build.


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
