"""Find a pretrained encoder: in a folder, in the cache, or on the Hugging Face hub."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, LocalEntryNotFoundError

from reviewkit.data.downloads import sha256
from reviewkit.data.errors import DataError
from reviewkit.data.progress import tell
from reviewkit.data.writing import typed_path
from reviewkit.predictor.encoder.extra import DEFAULT_ENCODER
from reviewkit.predictor.file import has_encoder
from reviewkit.predictor.model import is_mixed
from reviewkit.text.language import census

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SENTENCES = "sentence-transformers/all-MiniLM-L6-v2"  # Made to tell how alike two sentences are.
# The commit that we tested, and the SHA-256 of its weights.
PINNED = {
    DEFAULT_ENCODER: (
        "ffb93f3bd4047442299a41ebb6fa998a38507c52",
        "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
    ),
    SENTENCES: (
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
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


def default_encoder(texts: Sequence[str], replacing: Path | None = None) -> str | None:
    """The encoder for these texts, downloaded. If it cannot be, say so and give None.

    But a weaker model must not take the place of a file that has an encoder.
    """
    if (name := encoder_for(texts)) == MULTILINGUAL:
        tell(f"Not all these texts are in English, so the encoder is the multilingual {name}.")
    try:
        folder_of(name)
    except HubError as error:
        if replacing and has_encoder(replacing):
            raise DataError(
                f"{error} A weaker model would replace {replacing}, so try again later, or give"
                " --fast if that is what you want."
            ) from None
        tell(f"{error} Going on with the stacked model alone, as --fast does.")
        return None
    return name


def folder_of(name: str) -> Path:
    """The folder that holds its `FILES`. Our own encoders' weights are held to their checksums."""
    if (folder := typed_path(name)).is_dir():
        return folder
    revision, digest = PINNED.get(name, (None, None))
    weights = fetched(name, revision)
    if digest and sha256(weights) != digest:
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
        announce(name, revision)
        return weights(cached=False)
    except Exception as error:  # The client and its HTTP library share no narrower class.
        raise HubError(f"Could not get the encoder {name}: {cause(error)}.") from None


def announce(name: str, revision: str | None) -> None:
    """One quick question, because a download goes on retrying a dead network for a long time."""
    with suppress(HfHubHTTPError):  # The hub answers, so the client may retry as it sees fit.
        url = hub.hf_hub_url(name, WEIGHTS, revision=revision)
        size = hub.get_hf_file_metadata(url, timeout=PATIENCE).size or 0
        tell(f"Downloading the encoder {name}, once: {size / 1e6:,.0f} MB")


def cause(error: BaseException) -> str:
    if isinstance(error, LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
    if status in (401, 404) or isinstance(error, HFValidationError):
        return f"it is not a folder, and the hub does not give its {', '.join(FILES)}"
    if status:
        return f"the Hugging Face hub answers with HTTP error {status}"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    detail = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
    return f"the Hugging Face hub cannot be reached ({detail})"
