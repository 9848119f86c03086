"""A feed-forward network over words and bigrams, in NumPy."""

from collections import deque
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline

from reviewkit.data.arrays import Array
from reviewkit.models.minibatches import minibatches
from reviewkit.models.softmax import log_softmax, one_hot
from reviewkit.text.bag_of_words import BagOfWords
from reviewkit.text.ngrams import NGrams
from reviewkit.text.word_vectors import WordVectors

Weights = dict[str, Array]
Documents = list[list[str]]

BATCH = 128


class FeedForward(ClassifierMixin, BaseEstimator):
    """Lists of tokens → a weighted sum of term embeddings → a hidden layer → softmax.

    `dropout` is the share of a review's terms hidden at each training step, and `penalty` is an L2
    penalty on the dense layers. With `pretrained`, words start from `WordVectors`.
    """

    def __init__(
        self,
        size: int = 30_000,
        dimensions: int = 16,
        hidden: int = 64,
        dropout: float = 0.6,
        penalty: float = 1e-4,
        pretrained: bool = False,
        learning_rate: float = 0.02,
        passes: int = 30,
        patience: int = 4,
        random_state: int = 0,
    ) -> None:
        self.size = size
        self.dimensions = dimensions
        self.hidden = hidden
        self.dropout = dropout
        self.penalty = penalty
        self.pretrained = pretrained
        self.learning_rate = learning_rate
        self.passes = passes
        self.patience = patience
        self.random_state = random_state

    def fit(
        self, X: Documents, y: ArrayLike, validation: tuple[Documents, ArrayLike] | None = None
    ) -> Self:
        """Train for `passes` passes.

        Given `validation`, an (X, y) pair, keep both log losses after each pass in `history_`, stop
        once its own has not improved for `patience` passes, and keep `best_pass_`'s weights.
        """
        self.classes_ = np.unique(y)
        steps = NGrams(2), BagOfWords(self.size, min_count=2), TfidfTransformer(sublinear_tf=True)
        self.vectorizer_ = make_pipeline(*steps)
        terms, Y = self.vectorizer_.fit_transform(X), one_hot(y, self.classes_)
        random = np.random.default_rng(self.random_state)
        self.weights_ = self.start(X, Y, random)
        passes = self.descend(terms, Y, random)
        if validation is None:
            deque(passes, maxlen=0)
            return self

        held_out = self.vectorizer_.transform(validation[0]), one_hot(validation[1], self.classes_)
        self.history_: list[dict[str, float]] = []
        lowest, best = np.inf, self.weights_
        for done in passes:
            row = {"pass": done, "train": loss(self.weights_, terms, Y, 0)}
            self.history_.append(row | {"validation": loss(self.weights_, *held_out, 0)})
            if self.history_[-1]["validation"] < lowest:
                lowest = self.history_[-1]["validation"]
                best, self.best_pass_ = deepcopy(self.weights_), done
            elif done - self.best_pass_ >= self.patience:
                break
        self.weights_ = best
        return self

    def start(self, X: Documents, Y: Array, random: np.random.Generator) -> Weights:
        """Small random weights, and biases that give the base rates."""
        terms, d, h = list(self.vectorizer_[1].vocabulary_), self.dimensions, self.hidden
        E = random.normal(0, 0.01, (len(terms), d))
        if self.pretrained:
            vectors = WordVectors(d).fit(X).vectors_
            vectors = (vectors - vectors.mean()).reindex(terms, columns=range(d), fill_value=0)
            E += vectors.to_numpy()
        W1, W2 = random.normal(0, d**-0.5, (d, h)), random.normal(0, h**-0.5, (h, Y.shape[1]))
        return {"E": E, "W1": W1, "b1": np.zeros(h), "W2": W2, "b2": np.log(Y.mean(axis=0))}

    def descend(self, X: csr_matrix, Y: Array, random: np.random.Generator) -> Iterator[int]:
        """Improve the weights in place, and yield the passes done: at the start, and after each.

        This is AdaGrad: a weight's steps shrink with the slopes that it has met so far, so that
        rare terms keep learning after common ones have settled.
        """
        weights = self.weights_
        met = {name: np.full_like(array, 1e-5) for name, array in weights.items()}
        yield 0
        for done in range(1, self.passes + 1):
            for batch, Y_batch in minibatches(X, Y, BATCH, random):
                batch.data *= (random.random(batch.nnz) >= self.dropout) / (1 - self.dropout)
                batch.eliminate_zeros()
                # A batch holds few of the terms, and only their embeddings need a step.
                used, columns = np.unique(batch.indices, return_inverse=True)
                narrow = csr_matrix((batch.data, columns, batch.indptr), (len(Y_batch), len(used)))
                active = weights | {"E": weights["E"][used]}
                for name, slope in gradient(active, narrow, Y_batch, self.penalty).items():
                    rows = used if name == "E" else slice(None)
                    met[name][rows] += slope**2
                    weights[name][rows] -= self.learning_rate * slope / np.sqrt(met[name][rows])
            yield done

    def predict_proba(self, X: Documents) -> Array:
        return np.exp(forward(self.weights_, self.vectorizer_.transform(X))[-1])

    def predict(self, X: Documents) -> Array:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def embeddings(self) -> pd.DataFrame:
        """A row for each word and bigram, most frequent first."""
        return pd.DataFrame(self.weights_["E"], list(self.vectorizer_[1].vocabulary_))


def forward(w: Weights, X: Any) -> tuple[Array, Array, Array]:
    """Each layer's output: the reviews' embeddings, the hidden layer, and log probabilities."""
    embedded = X @ w["E"]
    hidden = np.maximum(0, embedded @ w["W1"] + w["b1"])
    return embedded, hidden, log_softmax(hidden @ w["W2"] + w["b2"])


def loss(w: Weights, X: Any, Y: Array, penalty: float) -> float:
    """The mean log loss plus the penalty."""
    squares = np.vdot(w["W1"], w["W1"]) + np.vdot(w["W2"], w["W2"])
    return float(-(Y * forward(w, X)[-1]).sum() / len(Y) + penalty / 2 * squares)


def gradient(w: Weights, X: Any, Y: Array, penalty: float) -> Weights:
    """The slope of the loss along every weight, by passing the errors back through the layers."""
    embedded, hidden, log_probabilities = forward(w, X)
    errors = (np.exp(log_probabilities) - Y) / len(Y)
    hidden_errors = (errors @ w["W2"].T) * (hidden > 0)
    return {
        "W2": hidden.T @ errors + penalty * w["W2"],
        "b2": errors.sum(axis=0),
        "W1": embedded.T @ hidden_errors + penalty * w["W1"],
        "b1": hidden_errors.sum(axis=0),
        "E": X.T @ (hidden_errors @ w["W1"].T),
    }
