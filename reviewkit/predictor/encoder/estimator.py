"""The most accurate model: a pretrained encoder, fine-tuned and joined with the stacked model."""

import time
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from reviewkit.data.arrays import Array
from reviewkit.data.copies import originals
from reviewkit.predictor import ranges
from reviewkit.predictor.encoder import extra
from reviewkit.predictor.encoder.scoring import Encoder, joined, opinions
from reviewkit.predictor.inputs import as_texts
from reviewkit.predictor.stack.estimator import RatingEstimator, RatingModel, as_ratings


class EncoderModel(RatingEstimator):
    """Predicts a review's rating with an `encoder`, given by its hub name or its folder.

    `fit` takes at most about so many `minutes` once the encoder is loaded. `passes_` then says how
    often the encoder read the reviews: less than once, if time was short. The stacked model beside
    it learns from all of them.
    """

    def __init__(
        self,
        encoder: str = extra.DEFAULT_ENCODER,
        minutes: float = extra.DEFAULT_MINUTES,
    ) -> None:
        self.encoder = encoder
        self.minutes = minutes

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Learn from texts and their ratings, which are numbers on any scale."""
        extra.check(self.encoder, self.minutes)
        from reviewkit.data.progress import tell
        from reviewkit.predictor.encoder.network import Network
        from reviewkit.predictor.encoder.tuning import fine_tune

        texts, ratings = np.array(as_texts(X), dtype=object), as_ratings(y)
        check_consistent_length(texts, ratings)
        self.classes_, steps = np.unique(ratings, return_inverse=True)
        network = Network.pretrained(self.encoder, len(self.classes_))
        deadline = time.monotonic() + 60 * self.minutes
        held = held_out(texts.tolist(), steps)
        unseeing = RatingModel().fit(texts[~held], ratings[~held]).stack_
        stack = RatingModel().fit(texts, ratings).stack_

        targets = np.eye(len(self.classes_))[steps[~held]]
        self.passes_ = fine_tune(network, texts[~held].tolist(), targets, deadline, held.sum())
        if self.passes_ < 1:
            tell(f"The time allowed the encoder {self.passes_:.0%} of one pass over the reviews.")
        heard = opinions(network, unseeing, texts[held].tolist())
        top = fit_top(heard, steps[held])
        cutoffs = ranges.fit_cutoffs(np.exp(joined(top, heard)), steps[held])
        self.encoder_, self.cutoffs_ = Encoder(network, stack, top, cutoffs), cutoffs
        return self

    def predict_proba(self, X: Any) -> Array:
        """A row for each text, with the probability of each of `classes_`."""
        check_is_fitted(self)
        return self.encoder_.probabilities(as_texts(X))

    def explain(self, text: str) -> pd.DataFrame:
        """Each `word` as typed, its `start` and `end`, and its `push` on the expected rating."""
        check_is_fitted(self)
        return self.encoder_.explain(as_texts([text])[0])


def held_out(texts: list[str], steps: Array) -> Array:
    """A share of each rating's reviews: a fifth of few, a tenth of many, and about 2,000 at most.

    A copy goes with its original, and one review of each rating always stays to be learned from.
    """
    every = int(max(np.clip(len(steps) / 600, 5, 10), len(steps) / 2000))
    shuffled = pd.Series(steps).sample(frac=1, random_state=0)
    turns = shuffled.groupby(shuffled).cumcount().sort_index().to_numpy()
    held = (turns % every == 1)[originals(texts)] & (turns > 0)
    if not held.any():
        raise ValueError("An encoder needs more reviews: at least two different ones of a rating.")
    return held


def fit_top(opinions: Array, steps: Array) -> Array:
    """The top with the least log loss, drawn a little towards equal trust in both members."""
    even = np.r_[0.5, 0.5, np.zeros(opinions.shape[1])]

    def loss(top: Array) -> float:
        logs = joined(top, opinions)[np.arange(len(steps)), steps]
        return -logs.sum() + 5 * ((top - even) ** 2).sum()

    return minimize(loss, even, method="L-BFGS-B").x
