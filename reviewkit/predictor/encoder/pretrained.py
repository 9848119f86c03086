"""Open a pretrained model by its hub name or folder. None of its own code is run."""

import os
from pathlib import Path
from typing import Any

import transformers
from huggingface_hub.utils import disable_progress_bars

from reviewkit.data.errors import DataError
from reviewkit.predictor.encoder.device import device, precision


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
