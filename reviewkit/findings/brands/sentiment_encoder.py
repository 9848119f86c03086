"""Sentiment from an encoder, joined with the linear model. Importing this needs PyTorch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import emoji
import numpy as np
import pandas as pd
from sklearn.base import clone

from reviewkit.findings.brands.sentiment import TARGET, Sentiment
from reviewkit.models.softmax import log_softmax
from reviewkit.predictor.encoder.estimator import fit_trusts, joined
from reviewkit.predictor.encoder.network import Network
from reviewkit.predictor.encoder.storage import from_files, to_files
from reviewkit.predictor.encoder.tuning import fine_tune


@dataclass(frozen=True)
class SentimentEncoder:
    """Joined as the rating encoder is joined with the stacked model."""

    network: Network
    linear: Sentiment
    top: np.ndarray

    def predict_proba(self, texts: Sequence[str]) -> np.ndarray:
        return np.exp(joined(self.top, opinions(self.network, self.linear, texts)))


def tune(name: str, linear: Sentiment, rows: pd.DataFrame) -> tuple[dict[str, bytes], np.ndarray]:
    """The network's files, from the train rows; and the top, from the validation rows."""
    train, validation = (rows[rows["split"] == side] for side in ("train", "validation"))
    network = Network.pretrained(name, outputs=3)
    targets = np.eye(3)[train["sentiment"] + 1]
    fine_tune(network, readable(train["text"]), targets, deadline=math.inf)
    unseeing = clone(linear).fit(train["text"], train["sentiment"])
    heard = opinions(network, unseeing, validation["text"])
    return to_files(network), fit_trusts(heard, validation["sentiment"].to_numpy() + 1)


def opened(tuned: tuple[dict[str, bytes], np.ndarray], linear: Sentiment) -> SentimentEncoder:
    return SentimentEncoder(from_files(tuned[0]), linear, tuned[1])


def opinions(network: Network, linear: Any, texts: Sequence[str]) -> np.ndarray:
    own = log_softmax(network.scores(readable(texts)))
    return np.dstack([own, np.log(linear.predict_proba(texts))])


def readable(texts: Sequence[str]) -> list[str]:
    """Encoders know few emoji, and read one plain word more easily than "$T$"."""
    named = (emoji.demojize(text, delimiters=(" ", " ")).replace("_", " ") for text in texts)
    return [text.replace(TARGET, "Target") for text in named]
