"""`general`, a model for people who have no ratings; and `load_model`, which opens any model."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import pandas as pd
import pooch

from reviewkit.data.errors import DataError
from reviewkit.data.progress import aside, tell
from reviewkit.data.writing import whole_or_nothing
from reviewkit.predictor.encoder.extra import DEFAULT_ENCODER
from reviewkit.predictor.encoder.frozen import FrozenNetwork
from reviewkit.predictor.file import open_model, save_model
from reviewkit.predictor.model import Model
from reviewkit.text.language import ENGLISH

GENERAL = "general"
EACH_RATING, TITLES_OF_EACH = 800, 500  # About as many as the rarest rating has.
HEAD_TOKENS = 170_000  # More do not help on other trades' reviews.


def load_model(path: str | Path, fast: bool = False) -> Model:
    """A file from `reviewkit train`, or "general". With `fast`, its stacked model alone."""
    return general(fast) if path == GENERAL else open_model(path, fast)


def general(fast: bool) -> Model:
    """If the hub cannot give its encoder, it is the stacked model alone."""
    from reviewkit.predictor.encoder.hub import HubError

    if fast:
        whole = kept_as(DEFAULT_ENCODER)
        return open_model(whole, fast) if whole.exists() else general_with(None)
    try:
        return with_encoders()
    except HubError as error:
        tell(f"{error} Going on with the stacked model alone, as --fast does.")
        return general_with(None)


def with_encoders() -> Model:
    """It reads English itself, and hands each text in another language to a second model."""
    return replace(general_with(DEFAULT_ENCODER), multilingual=multilingual)


@cache
def multilingual() -> Model | None:
    from reviewkit.predictor.encoder.hub import MULTILINGUAL, HubError

    if not kept_as(MULTILINGUAL).exists():
        tell("Some texts are not in English, so they need the multilingual encoder.")
    try:
        return general_with(MULTILINGUAL)
    except HubError as error:
        tell(f"{error} Texts that are not in English get no scores.")
        return None


def general_with(encoder: str | None) -> Model:
    """Made on first use, and kept in the user's cache. A damaged one is made again."""
    from reviewkit.predictor.encoder.checkpoints import frozen_network

    with suppress(DataError):
        return open_model(kept_as(encoder))
    network = frozen_network(encoder) if encoder else None
    tell("Making the general model, once.")
    with aside("The general model"):
        save_model(model := learned(network), kept_as(encoder))
    return model


def whole_network(name: str) -> FrozenNetwork:
    """With all its layers. It is kept beside the general model, so that neither needs the hub."""
    from reviewkit.predictor.encoder.checkpoints import frozen_network

    path = kept_as(name).with_suffix(".zip")
    with suppress(OSError, ValueError, BadZipFile), ZipFile(path) as archive:
        return FrozenNetwork.from_files({each: archive.read(each) for each in archive.namelist()})
    network = frozen_network(name, whole=True)
    with whole_or_nothing(path) as stream, ZipFile(stream, "w") as archive:
        for member, content in network.to_files().items():
            archive.writestr(member, content)
    return network


def kept_as(encoder: str | None) -> Path:
    """Other code makes another model."""
    files = sorted(p for p in Path(__file__).parent.rglob("*") if p.suffix in (".py", ".csv"))
    digest = hashlib.sha256(b"".join([repr(encoder).encode(), *map(Path.read_bytes, files)]))
    return pooch.os_cache("reviewkit") / f"general-{digest.hexdigest()[:12]}.reviewkit"


def learned(network: FrozenNetwork | None) -> Model:
    """From as many of the default reviews for each rating, so that it expects none of them."""
    from reviewkit.data.copies import remember
    from reviewkit.data.corpus import prepare
    from reviewkit.data.datasets import DEFAULT
    from reviewkit.predictor.encoder.head import HELD_OUT, join_frozen
    from reviewkit.predictor.stack.estimator import RatingModel

    corpus = prepare(DEFAULT)
    shuffled = corpus.known.sample(frac=1, random_state=0)
    reviews = shuffled.groupby("rating").head(EACH_RATING)
    titles = (
        shuffled.dropna(subset="title")
        .drop_duplicates("title")
        .groupby("rating")
        .head(TITLES_OF_EACH)
    )
    rows = pd.concat([reviews, titles.assign(text=titles["title"])])
    texts, steps = rows["text"].tolist(), rows["rating"].to_numpy() - 1
    stack = RatingModel(enough_held_out=HELD_OUT).fit(texts, rows["rating"])
    joined = join_frozen(network, stack, texts, steps, True, HEAD_TOKENS) if network else None
    facts = {"training_reviews": len(reviews), "familiarity": 0}  # All is unfamiliar by design.
    memory, census = remember(reviews["text"]), {ENGLISH: len(reviews)}
    return Model(stack.stack_, None, facts, corpus.ends, memory, joined, census=census)
