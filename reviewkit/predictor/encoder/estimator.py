"""The default model and the most accurate one: the stack, joined with a pretrained encoder."""

import time
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from reviewkit.data.arrays import Array
from reviewkit.data.copies import originals
from reviewkit.data.progress import tell
from reviewkit.data.table import as_texts
from reviewkit.predictor.encoder import extra
from reviewkit.predictor.encoder.checkpoints import frozen_network
from reviewkit.predictor.encoder.examples import MOST_TOKENS
from reviewkit.predictor.encoder.head import HELD_OUT, fit_mix, join_frozen
from reviewkit.predictor.encoder.hub import encoder_for
from reviewkit.predictor.encoder.scoring import Encoder, mixed, trusting
from reviewkit.predictor.ranges import Ranges
from reviewkit.predictor.stack.estimator import RatingEstimator, RatingModel, as_ratings


class EncoderModel(RatingEstimator):
    """Predicts a review's rating with an `encoder`, given by its hub name or its folder.

    Without a name, it takes the one that suits the reviews' language. With `minutes=0` the encoder
    stays frozen, needs no PyTorch, and reads about `head_tokens` of the reviews for its head to
    learn from. Otherwise `fit` fine-tunes it for at most about so many minutes, and `passes_` says
    how often it read the reviews: less than once, if time was short.
    """

    def __init__(
        self,
        encoder: str | None = None,
        minutes: float = extra.DEFAULT_MINUTES,
        head_tokens: int = MOST_TOKENS,
    ) -> None:
        self.encoder = encoder
        self.minutes = minutes
        self.head_tokens = head_tokens

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Learn from texts and their ratings, which are numbers on any scale."""
        extra.check_minutes(self.minutes)
        texts, ratings = as_texts(X), as_ratings(y)
        check_consistent_length(texts, ratings)
        self.classes_, steps = np.unique(ratings, return_inverse=True)
        name = self.encoder or encoder_for(texts)
        if self.minutes:
            self.encoder_ = self.fine_tuned(name, np.array(texts, dtype=object), steps)
        else:
            network = frozen_network(name)
            spared = network.seconds_spared
            stack = RatingModel(enough_held_out=HELD_OUT).fit(texts, ratings)
            self.encoder_ = join_frozen(network, stack, texts, steps, most_tokens=self.head_tokens)
            self.seconds_spared_ = network.seconds_spared - spared
        self.ranges_ = self.encoder_.ranges
        return self

    def fine_tuned(self, name: str, texts: Array, steps: Array) -> Encoder:
        from reviewkit.predictor.encoder.network import Network
        from reviewkit.predictor.encoder.tuning import fine_tune

        size, ratings = len(self.classes_), self.classes_[steps]
        network = Network.pretrained(name, size)
        deadline = time.monotonic() + 60 * self.minutes
        held = held_out(texts.tolist(), steps)
        unseeing = RatingModel().fit(texts[~held], ratings[~held])
        stack = RatingModel().fit(texts, ratings).stack_

        targets = np.eye(size)[steps[~held]]
        self.passes_ = fine_tune(network, texts[~held].tolist(), targets, deadline, held.sum())
        if self.passes_ < 1:
            tell(f"The time allowed the encoder {self.passes_:.0%} of one pass over the reviews.")
        unseen = texts[held].tolist()
        heard = network.scores(unseen), unseeing.predict_proba(unseen), stack.read(unseen).lengths
        trusts = fit_mix(*heard, np.eye(size)[steps[held]], np.ones(len(unseen)))
        self.trusts_, top = trusts[:2], trusting(trusts)
        return Encoder(network, stack, top, Ranges.fit(mixed(top, *heard), steps[held]))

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
