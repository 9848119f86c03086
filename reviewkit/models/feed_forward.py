"""A feed-forward network over words and bigrams, in NumPy."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline

from reviewkit.data.arrays import Array
from reviewkit.models.rmlr import minibatches
from reviewkit.models.softmax import log_softmax, one_hot
from reviewkit.text.bag_of_words import BagOfWords
from reviewkit.text.word_vectors import WordVectors

Weights = dict[str, Array]


class Network(ClassifierMixin, BaseEstimator):
    """Rows of terms → a weighted sum of their embeddings → a hidden layer → softmax.

    `dropout` is the share of a review's terms hidden at each training step, and `penalty` is an L2
    penalty on the dense layers.
    """

    def __init__(
        self,
        dimensions: int = 16,
        hidden: int = 64,
        dropout: float = 0.6,
        penalty: float = 1e-4,
        learning_rate: float = 0.02,
        passes: int = 30,
    ) -> None:
        self.dimensions = dimensions
        self.hidden = hidden
        self.dropout = dropout
        self.penalty = penalty
        self.learning_rate = learning_rate
        self.passes = passes

    def training(self, X: csr_matrix, y: ArrayLike, start: Any = 0) -> Iterator[int]:
        """Yield the passes done: 0, 1, 2 and so on. The embeddings begin near `start`."""
        self.classes_, random = np.unique(y), np.random.default_rng(0)
        Y, d, h = one_hot(y, self.classes_), self.dimensions, self.hidden
        self.weights_ = w = {
            "E": random.normal(0, 0.01, (X.shape[1], d)) + start,
            "W1": random.normal(0, d**-0.5, (d, h)),
            "b1": np.zeros(h),
            "W2": random.normal(0, h**-0.5, (h, Y.shape[1])),
            "b2": np.log(Y.mean(axis=0)),
        }
        met = {name: np.full_like(array, 1e-5) for name, array in w.items()}
        yield 0
        for done in range(1, self.passes + 1):
            for batch, Y_batch in minibatches(X, Y, 128, random):
                used, batch = drop_terms(batch, self.dropout, random)
                slopes = gradient(w | {"E": w["E"].take(used, 0)}, batch, Y_batch, self.penalty)
                for name, slope in slopes.items():
                    rows = used if name == "E" else np.arange(len(slope))
                    adagrad(w[name], met[name], rows, slope, self.learning_rate)
            yield done

    def fit(self, X: csr_matrix, y: ArrayLike, start: Any = 0) -> Self:
        list(self.training(X, y, start))
        return self

    def predict_proba(self, X: csr_matrix) -> Array:
        return np.exp(forward(self.weights_, X)[-1])

    def predict(self, X: csr_matrix) -> Array:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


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


def drop_terms(X: csr_matrix, share: float, random: np.random.Generator) -> tuple[Array, Any]:
    """Hide a share of the terms. Give the few columns that are still used, and X cut to them."""
    X.data *= (random.random(X.nnz) >= share) / (1 - share)
    X.eliminate_zeros()
    used, columns = np.unique(X.indices, return_inverse=True)
    return used, csr_matrix((X.data, columns, X.indptr), (X.shape[0], len(used)))


def adagrad(weights: Array, met: Array, rows: Array, slope: Array, rate: float) -> None:
    """Step some rows downhill. `met` adds up the squared slopes that each weight has met."""
    met[rows] = squares = met.take(rows, 0) + slope**2
    weights[rows] = weights.take(rows, 0) - rate * slope / np.sqrt(squares)


def pretrained_start(X: list[list[str]], terms: list[str], dimensions: int) -> Array:
    """For each term, its word vector minus the mean one; or zeros, if it has none."""
    vectors = WordVectors(dimensions).fit(X).vectors_
    centred = vectors - vectors.mean()
    return centred.reindex(terms, columns=range(dimensions), fill_value=0).to_numpy()


class FeedForward(ClassifierMixin, BaseEstimator):
    """A `Network` that reads lists of tokens, and is trained for so many `passes`."""

    def __init__(self, network: Any = None, pretrained: bool = False, passes: int = 30) -> None:
        self.network = network
        self.pretrained = pretrained
        self.passes = passes

    def fit(self, X: list[list[str]], y: ArrayLike) -> Self:
        bag = BagOfWords(30_000, min_count=2, longest=2)
        self.vectorizer_ = make_pipeline(bag, TfidfTransformer(sublinear_tf=True))
        rows = self.vectorizer_.fit_transform(X)
        network = clone(self.network or Network()).set_params(passes=self.passes)
        terms = list(bag.vocabulary_)
        start = pretrained_start(X, terms, network.dimensions) if self.pretrained else 0
        self.network_ = network.fit(rows, y, start)
        self.classes_ = network.classes_
        return self

    def predict_proba(self, X: list[list[str]]) -> Array:
        return self.network_.predict_proba(self.vectorizer_.transform(X))

    def predict(self, X: list[list[str]]) -> Array:
        return self.network_.predict(self.vectorizer_.transform(X))
