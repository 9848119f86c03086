"""What a model file holds, ready to score texts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.predictor.encoder.scoring import Encoder, Head
from reviewkit.predictor.helpfulness.scoring import HelpfulnessScorer
from reviewkit.predictor.inputs import as_texts
from reviewkit.predictor.memory import recognise
from reviewkit.predictor.stack.scoring import Stack
from reviewkit.text.token_ids import TokenIds

STACKED, JOINED, FINE_TUNED = "Stacked model", "Stack + frozen encoder", "Fine-tuned encoder"
# Far less familiar than this share of the held-out figure, on at least so many pairs of tokens.
FAMILIAR, FEWEST_PAIRS = 0.85, 300


@dataclass(frozen=True)
class Model:
    """`held_out` has the scores, and the familiarity, of reviews that it had not learned from.

    `ends` are the lowest and highest rating that a reviewer could give, which `scale` may lack.
    `memory` tells the reviews that it learned from; a file of format 1 or 2 has none.
    """

    stack: Stack
    helpfulness: HelpfulnessScorer | None
    held_out: dict[str, Any]
    ends: tuple[float, float]
    memory: Array | None
    encoder: Encoder | None = None
    abstains: bool = True  # Files of formats 1 to 3 give their base rates to what they cannot read.

    @property
    def scale(self) -> Array:
        return self.stack.scale

    @property
    def name(self) -> str:
        if self.encoder is None:
            return STACKED
        return JOINED if isinstance(self.encoder.reader, Head) else FINE_TUNED

    def predict(self, texts: Any) -> pd.DataFrame:
        """A row for each text, with a Series' own index. One that it cannot read gets no scores."""
        strings = as_texts(texts)
        scores = self.scores(strings, self.stack.read(strings))
        return (
            scores.set_axis(texts.index) if isinstance(texts, pd.Series | pd.DataFrame) else scores
        )

    def explain(self, text: str) -> pd.DataFrame:
        """Each `word` as typed, its `start` and `end`, and its `push` on the expected rating."""
        return (self.encoder or self.stack).explain(as_texts([text])[0])

    def scores(self, texts: list[str], tokens: TokenIds) -> pd.DataFrame:
        scale, encoder = self.scale.astype(float), self.encoder
        probabilities = (
            encoder.probabilities(texts, tokens) if encoder else self.stack.probabilities(tokens)
        )
        low, high = (encoder or self.stack).ranges.ends(probabilities)
        columns = {
            "predicted_rating": scale[probabilities.argmax(axis=1)],
            "expected_rating": probabilities @ scale,
            "rating_low": scale[low],
            "rating_high": scale[high],
        }
        columns |= {f"p_{rating:g}": p for rating, p in zip(scale, probabilities.T, strict=True)}
        if self.helpfulness:
            columns[self.helpfulness.output] = self.helpfulness.predict(texts)
        table = pd.DataFrame(columns)
        table[~self.can_read(texts, tokens)] = np.nan
        return table

    def can_read(self, texts: list[str], tokens: TokenIds) -> Array:
        if not self.abstains:
            return np.array([bool(text.strip()) for text in texts], dtype=bool)
        readable = self.stack.terms.can_read(tokens)
        if self.encoder:
            for row in np.flatnonzero(~readable):
                readable[row] = self.encoder.knows_words(texts[row])
        return readable

    def unseen(self, reviews: pd.DataFrame) -> pd.DataFrame:
        """The reviews that it did not learn from, as far as it can know."""
        return reviews if self.memory is None else reviews[~recognise(self.memory, reviews["text"])]

    def pairs(self, tokens: TokenIds) -> Array:
        """How many pairs of neighbouring tokens the model knows, and how many there are."""
        terms = self.stack.terms
        _, keys = terms.pairs(tokens)
        return np.array([len(terms.phrases_[0].find(keys)[0]), len(keys)])

    def strangeness(self, pairs: Array) -> str:
        """A warning if texts with these `pairs` are far less familiar than the held-out ones."""
        known, total = pairs
        usual = self.held_out["familiarity"]
        if total < FEWEST_PAIRS or known >= FAMILIAR * usual * total:
            return ""
        return (
            "These reviews are far less familiar than the model's held-out ones: it knows"
            f" {known / total:.0%} of their word pairs, against {usual:.0%}. Its scores may be"
            " badly off, even on average. Train a model on reviews like these."
        )
