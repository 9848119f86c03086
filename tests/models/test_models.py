import numpy as np
import pytest
from samples import made_up_reviews
from scipy.optimize import approx_fprime
from scipy.sparse import csr_matrix
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from reviewkit.evaluation.sweeps import Features, stop_early
from reviewkit.models.naive_bayes import NaiveBayes
from reviewkit.models.rmlr import RMLR, DivergenceError, gradient, loss, minibatches
from reviewkit.models.softmax import log_softmax
from reviewkit.text.bag_of_words import BagOfWords
from reviewkit.text.cleaning import Cleaner

REVIEWS = made_up_reviews(300)
COUNTS = make_pipeline(Cleaner(), BagOfWords()).fit_transform(REVIEWS["text"])
X, y = TfidfTransformer().fit_transform(COUNTS), REVIEWS["rating"].to_numpy()


def test_naive_bayes_by_hand():
    # P(first word | 1) = (2 + 1) / (2 + 2), and P(first word | 5) = (1 + 1) / (4 + 2).
    model = NaiveBayes(alpha=1).fit(csr_matrix([[2, 0], [1, 3]]), [1, 5])
    assert model.predict_proba(csr_matrix([[1, 0]]))[0] == pytest.approx([9 / 13, 4 / 13])


@pytest.mark.parametrize("alpha", [0.01, 1, 10])
@pytest.mark.parametrize("repeats", [0, 1, 1000])
def test_naive_bayes_equals_scikit_learns_on_empty_ordinary_and_huge_reviews(alpha, repeats):
    ours, theirs = NaiveBayes(alpha).fit(COUNTS, y), MultinomialNB(alpha=alpha).fit(COUNTS, y)
    rows = COUNTS * repeats
    assert ours.predict_proba(rows) == pytest.approx(theirs.predict_proba(rows), abs=1e-9)


def test_softmax_survives_large_scores():
    assert np.exp(log_softmax(np.array([[1000, 1000 + np.log(3)]])))[0] == pytest.approx(
        [0.25, 0.75]
    )


def test_the_gradient_matches_finite_differences():
    rows, Y = X[:30, :8], np.eye(5)[y[:30] - 1]
    point = np.random.default_rng(0).normal(size=(9, 5))

    def loss_at(flat):
        return loss(flat[:40].reshape(8, 5), flat[40:], rows, Y, 0.1)

    slopes = np.vstack(gradient(point[:8], point[8], rows, Y, 0.1))
    assert slopes.ravel() == pytest.approx(approx_fprime(point.ravel(), loss_at), abs=1e-5)


@pytest.mark.parametrize(
    ("settings", "tolerance"),
    [
        ({"batch_size": None, "learning_rate": 10, "decay": 0, "passes": 1500}, 1e-4),
        ({"batch_size": 100, "learning_rate": 10, "passes": 300}, 0.02),
        ({"batch_size": 1, "learning_rate": 0.3, "decay": 1, "passes": 100}, 0.06),
    ],
)
def test_rmlr_reaches_scikit_learns_probabilities(settings, tolerance):
    theirs = LogisticRegression(C=1 / (0.003 * len(y)), tol=1e-10, max_iter=1000).fit(X, y)
    ours = RMLR(penalty=0.003, **settings).fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=tolerance)


def test_a_pass_uses_every_row_once_in_even_batches():
    rows = np.arange(302)
    dealt = [batch for batch, _ in minibatches(rows, rows, 100, np.random.default_rng(0))]
    assert sorted(np.concatenate(dealt)) == list(rows)
    assert list(map(len, dealt)) == [101, 101, 100]


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize("rate", [300, 1e6, 1e300])
def test_divergence_names_the_learning_rate(rate):
    with pytest.raises(DivergenceError, match=r"learning_rate=\S+ is too large"):
        RMLR(learning_rate=rate, decay=0).fit(X, y)


def test_early_stopping_keeps_the_best_pass():
    features = Features((), X[:100], X[100:], y[:100], y[100:], np.arange(1, 6))
    stopped = stop_early(RMLR(penalty=0, learning_rate=10, decay=0, passes=2000), features, 5)
    losses = stopped.table["log loss"]
    assert 0 < stopped.best["passes"] == losses.argmin() == len(losses) - 6
    chances = clone(stopped.model).fit(X[:100], y[:100]).predict_proba(X[100:])
    assert np.array_equal(chances, stopped.model.predict_proba(X[100:]))
    assert -np.log(chances[np.arange(200), y[100:] - 1]).mean() == pytest.approx(losses.min())


@pytest.mark.parametrize(
    ("model", "setting"), [(NaiveBayes(), "alpha"), (RMLR(learning_rate=3), "penalty")]
)
def test_the_estimators_work_in_a_grid_search_over_raw_texts(model, setting):
    pipeline = make_pipeline(Cleaner(), BagOfWords(), TfidfTransformer(), model)
    grid = {f"{pipeline.steps[-1][0]}__{setting}": [0.001, 0.01]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(REVIEWS["text"], y)
    assert search.predict(["terrible, a waste of money", "perfect! I love it"]).tolist() == [1, 5]
