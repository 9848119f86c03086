import numpy as np
import pytest
from samples import made_up_reviews
from scipy.optimize import approx_fprime
from scipy.sparse import csr_matrix

from reviewkit.evaluation.sweeps import Features, stop_early
from reviewkit.models.feed_forward import FeedForward, Network, gradient, loss, pretrained_start
from reviewkit.study.study import word_and_bigram_tfidf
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
    model = FeedForward(Network(dropout=0), pretrained).fit(texts * 50, [5, 1, 1, 5] * 50)
    assert model.predict(texts).tolist() == [5, 1, 1, 5]
    assert model.predict_proba([[], ["unknown"]]).sum(axis=1) == pytest.approx([1, 1])


def test_a_network_stopped_early_is_the_one_that_a_refit_from_tokens_finds():
    tokens = Features((), TOKENS[:200], TOKENS[200:], y[:200], y[200:], np.arange(1, 6))
    features = tokens.then(*word_and_bigram_tfidf()[1:])
    start = pretrained_start(tokens.train, features.terms, 16)
    stopped = stop_early(Network(learning_rate=0.1, passes=300), features, 4, start=start)
    assert 0 < stopped.best["passes"] == len(stopped.table) - 5
    refit = FeedForward(stopped.model, True, stopped.best["passes"]).fit(TOKENS[:200], y[:200])
    assert np.array_equal(refit.predict_proba(TOKENS[200:]), stopped.predictions.probabilities)


def test_a_pretrained_start_keeps_the_gaps_between_words_and_leaves_bigrams_at_zero():
    kettle, lamp, bigram = pretrained_start(TOKENS, ["kettle", "lamp", "the lamp"], 16)
    vectors = WordVectors(16).fit(TOKENS).vectors_
    assert kettle - lamp == pytest.approx((vectors.loc["kettle"] - vectors.loc["lamp"]).to_numpy())
    assert not bigram.any()
