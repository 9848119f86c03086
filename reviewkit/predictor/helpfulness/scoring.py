"""A fitted helpfulness model."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from reviewkit.data.arrays import Array
from reviewkit.predictor.stack.terms import Terms, log_lengths, shrink
from reviewkit.text.tokenizer import Tokenizer

GRID = (-1.5, -0.5, 0.5, 1.5)  # Where the bumps stand, in standard deviations from the mean.
BENT = 3  # The first columns get bumps. Any others act only along a line.


@dataclass(frozen=True)
class TopLayer:
    """A logistic regression on standardised scores, and on a grid of Gaussian bumps over them.

    It gives a percentage. For counts, `line` turns its logit into the expected count's logarithm.
    """

    means: Array
    deviations: Array
    weights: Array
    bias: Array
    line: Array

    def logits(self, scores: Array) -> Array:
        return bumps((scores - self.means) / self.deviations) @ self.weights + self.bias

    def predict(self, scores: Array) -> Array:
        if len(self.line):
            return np.exp(self.line[0] * self.logits(scores) + self.line[1])
        return 100 / (1 + np.exp(-self.logits(scores)))


@dataclass(frozen=True)
class HelpfulnessScorer:
    """Each term's weight for helpfulness and for tone, their `means`, and the layer on top."""

    tokenizer: Tokenizer
    terms: Terms
    weights: Array
    means: Array
    top: TopLayer

    @property
    def output(self) -> str:
        return "expected_helpful_votes" if len(self.top.line) else "helpfulness"

    def scores(self, texts: list[str]) -> Array:
        tokens = self.tokenizer.token_ids(texts, self.terms.words_)
        scores = shrink(tokens) * self.terms.sums(tokens, self.weights) - self.means
        return np.c_[log_lengths(tokens), scores]

    def predict(self, texts: list[str]) -> Array:
        return self.top.predict(self.scores(texts))


def bumps(scores: Array) -> Array:
    scores = scores.clip(-4, 4)  # So that one odd review cannot get an extreme prediction.
    bent = scores[:, :BENT]
    centres = np.array(list(product(GRID, repeat=bent.shape[1])))
    squared_distances = (bent**2).sum(axis=1)[:, None] - 2 * bent @ centres.T + (centres**2).sum(1)
    return np.hstack([scores, np.exp(-squared_distances / 2)])
