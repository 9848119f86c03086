"""Find a pretrained encoder: in a folder, in the cache, or on the Hugging Face hub."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

from reviewkit.data.downloads import sha256
from reviewkit.data.errors import DataError
from reviewkit.data.progress import tell
from reviewkit.data.writing import typed_path
from reviewkit.predictor.encoder.extra import DEFAULT_ENCODER
from reviewkit.predictor.languages import is_mixed
from reviewkit.text.language import census

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The commit that we tested, and the SHA-256 of its weights.
PINNED = {
    DEFAULT_ENCODER: (
        "ffb93f3bd4047442299a41ebb6fa998a38507c52",
        "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
    ),
    MULTILINGUAL: (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    ),
}
FILES = CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
PATIENCE = 5  # Seconds to wait for the hub's first answer.


class HubError(DataError):
    """The encoder could not be downloaded."""


def encoder_for(texts: Sequence[str]) -> str:
    return MULTILINGUAL if is_mixed(census(texts)) else DEFAULT_ENCODER


def default_encoder(texts: Sequence[str]) -> str | None:
    """The encoder for these texts, downloaded. If it cannot be, say so and give None."""
    if (name := encoder_for(texts)) == MULTILINGUAL:
        tell(f"Not all these texts are in English, so the encoder is the multilingual {name}.")
    try:
        folder_of(name)
    except HubError as error:
        tell(f"{error} Going on with the stacked model alone, as --fast does.")
        return None
    return name


def folder_of(name: str) -> Path:
    """The folder that holds its `FILES`. The weights from the hub are held to their checksum."""
    if (folder := typed_path(name)).is_dir():
        return folder
    revision, digest = PINNED.get(name, (None, None))
    weights = fetched(name, revision)
    named = weights.resolve().name  # The cache names a file by the checksum that the hub gave.
    if (digest or re.fullmatch("[0-9a-f]{64}", named)) and sha256(weights) != (digest or named):
        raise DataError(f"{weights.resolve()} has the wrong checksum. Delete it and retry.")
    return weights.parent


def fetched(name: str, revision: str | None) -> Path:
    def weights(cached: bool) -> Path:
        paths = (
            hub.hf_hub_download(name, file, revision=revision, local_files_only=cached)
            for file in FILES
        )
        return Path([*paths][-1])

    try:
        with suppress(LocalEntryNotFoundError):
            return weights(cached=True)
        # One quick question first, because a download goes on retrying for a long time.
        url = hub.hf_hub_url(name, WEIGHTS, revision=revision)
        size = hub.get_hf_file_metadata(url, timeout=PATIENCE).size or 0
        tell(f"Downloading the encoder {name}, once: {size / 1e6:,.0f} MB")
        return weights(cached=False)
    except Exception as error:  # The client and its HTTP library share no narrower class.
        cause = "the Hugging Face hub cannot be reached"
        if isinstance(error, HfHubHTTPError | ValueError):
            cause = f"it is not a folder, and the hub does not give its {', '.join(FILES)}"
        elif isinstance(error, OSError) and error.strerror:
            cause = error.strerror
        raise HubError(f"Could not get the encoder {name}: {cause}.") from None
