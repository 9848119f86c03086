import numpy as np
import pytest
from samples import made_up_reviews
from scipy.optimize import approx_fprime
from scipy.sparse import csr_matrix
from sklearn.base import clone

from reviewkit.models.feed_forward import FeedForward, gradient, loss
from reviewkit.text.cleaning import Cleaner
from reviewkit.text.word_vectors import WordVectors, neighbour_counts, positive_pmi, similarities

REVIEWS = made_up_reviews(400)
TOKENS, y = Cleaner().transform(REVIEWS["text"]), REVIEWS["rating"].to_numpy()


def test_neighbours_are_counted_within_a_document_and_a_window():
    counts = neighbour_counts([["a", "b", "?", "c"], ["a"]], {"a": 0, "b": 1, "c": 2}, window=2)
    assert counts.toarray().tolist() == [[0, 1, 0], [1, 0, 1], [0, 1, 0]]


def test_pmi_by_hand():
    pmi = positive_pmi(csr_matrix([[1.0, 3], [3, 1]])).toarray()
    assert pmi == pytest.approx(np.log([[1, 1.5], [1.5, 1]]))


def test_words_in_the_same_company_are_neighbours_and_a_document_is_their_mean():
    texts = ["a great fit", "a good fit", "in red silk", "in blue silk"] * 3
    model = WordVectors(dimensions=6).fit([text.split() for text in texts])
    assert similarities(model.vectors_, "great").index[0] == "good"
    assert similarities(model.vectors_, "red").index[0] == "blue"
    mean, nothing = model.transform([["red", "fit", "unknown"], ["unknown"]])
    assert mean == pytest.approx(model.vectors_.loc[["red", "fit"]].mean().to_numpy())
    assert not nothing.any()


@pytest.mark.parametrize("name", ["E", "W1", "b1", "W2", "b2"])
def test_the_gradient_matches_finite_differences(name):
    random = np.random.default_rng(0)
    shapes = {"E": (6, 3), "W1": (3, 4), "b1": 4, "W2": (4, 2), "b2": 2}
    weights = {key: random.normal(size=shape) for key, shape in shapes.items()}
    X, Y = csr_matrix(random.poisson(0.7, (9, 6))), np.eye(2)[random.integers(2, size=9)]

    def loss_at(flat):
        return loss(weights | {name: flat.reshape(shapes[name])}, X, Y, 0.1)

    measured = approx_fprime(weights[name].ravel(), loss_at)
    assert gradient(weights, X, Y, 0.1)[name].ravel() == pytest.approx(measured, abs=1e-5)


@pytest.mark.parametrize("pretrained", [False, True])
def test_the_network_learns_what_single_words_cannot(pretrained):
    texts = [["good"], ["not", "good"], ["bad"], ["not", "bad"]]
    model = FeedForward(dropout=0, pretrained=pretrained).fit(texts * 50, [5, 1, 1, 5] * 50)
    assert model.predict(texts).tolist() == [5, 1, 1, 5]
    assert model.predict_proba([[], ["unknown"]]).sum(axis=1) == pytest.approx([1, 1])


def test_early_stopping_keeps_the_weights_that_a_refit_for_that_many_passes_finds():
    model = FeedForward(learning_rate=0.1, passes=300)
    model.fit(TOKENS[:200], y[:200], validation=(TOKENS[200:], y[200:]))
    losses = [row["validation"] for row in model.history_]
    assert 0 < model.best_pass_ == np.argmin(losses) == len(losses) - 1 - model.patience
    refit = clone(model).set_params(passes=model.best_pass_).fit(TOKENS[:200], y[:200])
    assert np.array_equal(refit.predict_proba(TOKENS), model.predict_proba(TOKENS))


def test_a_pretrained_start_has_the_neighbours_of_the_word_vectors():
    start = FeedForward(pretrained=True, passes=0).fit(TOKENS, y).embeddings()
    assert (
        similarities(start, "kettle").index[0]
        in similarities(WordVectors(16).fit(TOKENS).vectors_, "kettle").index[:9]
    )
