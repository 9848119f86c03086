import pickle

import numpy as np
import pandas as pd
import pytest
from samples import made_up_reviews
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from reviewkit import RatingModel
from reviewkit.evaluation import metrics
from reviewkit.evaluation.predictions import fit, predict
from reviewkit.models.softmax import log_softmax
from reviewkit.predictor import ranges
from reviewkit.predictor.ranges import contradicted
from reviewkit.predictor.stack import linear

TRAIN, NEW = made_up_reviews(600), made_up_reviews(3000, seed=1)
SCALE, TRUTH = np.arange(1, 6), NEW["rating"].to_numpy()


@pytest.fixture(scope="module")
def model():
    return RatingModel().fit(TRAIN["text"], TRAIN["rating"])


def on_new(rows):
    return predict(fit(RatingModel(), rows["text"], rows["rating"], SCALE), NEW["text"], SCALE)


def test_it_is_accurate_and_calibrated_and_its_ranges_cover():
    predictions = on_new(TRAIN)
    assert metrics.accuracy(TRUTH, predictions) > 0.8
    assert metrics.calibration_error(TRUTH, predictions) < 0.1
    assert metrics.coverage(TRUTH, predictions)["covered"].min() > 0.8


def test_copies_do_not_make_it_sure_of_noise():
    noise = TRAIN[:300].assign(rating=np.random.default_rng(0).permutation(TRAIN["rating"][:300]))
    assert on_new(pd.concat([noise] * 4)).probabilities.max(axis=1).mean() < 0.35


def test_its_answers_agree_with_each_other(model):
    texts = NEW["text"][:200]
    probabilities, (low, high) = model.predict_proba(texts), model.predict_range(texts).T
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert model.predict_expected(texts) == pytest.approx(probabilities @ SCALE)
    assert ((low <= model.predict(texts)) & (model.predict(texts) <= high)).all()
    assert model.predict_proba(texts[7:8])[0] == pytest.approx(probabilities[7])


@pytest.mark.parametrize("text", ["", "  ", None, np.nan, "zzqx vvkw", "zzqx, vvkw!", "<br>"])
def test_a_text_with_no_known_word_gets_the_base_rates(model, text):
    shares = TRAIN["rating"].value_counts(normalize=True).sort_index()
    assert model.predict_proba([text, "awful"])[0] == pytest.approx(shares)
    assert not model.explain(text)["push"].any()
    assert not model.explain_phrases(text)["push"].any()


def test_no_texts_give_no_rows(model):
    assert model.predict_proba([]).shape == (0, 5)
    assert model.predict_range([]).shape == (0, 2)


@pytest.mark.parametrize(
    "scale",
    [(0, 1), (1, 2, 4, 5), (-1, 0, 1), tuple(np.arange(1, 11) / 2), tuple(range(0, 101, 5))],
)
def test_it_works_on_any_scale(scale):
    rows, new = made_up_reviews(300, scale), made_up_reviews(300, scale, seed=1)
    model = RatingModel().fit(rows["text"], rows["rating"])
    assert model.classes_.tolist() == list(scale)
    assert np.corrcoef(model.predict_expected(new["text"]), new["rating"])[0, 1] > 0.9
    assert model.score(new["text"], new["rating"]) > 1.4 / len(scale)


@pytest.mark.parametrize("rare", [0, 2.5, 9])
@pytest.mark.parametrize("enough", [10, 10_000])
def test_a_rating_given_once_keeps_a_small_probability(rare, enough):
    model = RatingModel(enough_held_out=enough).fit(TRAIN["text"], [rare, *TRAIN["rating"][1:]])
    chances = model.predict_proba(NEW["text"])[:, list(model.classes_).index(rare)]
    assert 0 < chances.min() <= chances.mean() < 0.02
    assert model.score(NEW["text"], TRUTH) > 0.7


def test_a_stray_rating_between_two_does_no_harm():
    rows, new = made_up_reviews(300, (1, 5)), made_up_reviews(300, (1, 5), seed=1)
    for row in range(5):
        model = RatingModel(enough_held_out=10)
        model.fit(rows["text"], rows["rating"].mask(rows.index == row, 3))
        assert model.score(new["text"], new["rating"]) > 0.95


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize(
    "texts", [["good", "bad"], ["", ""], ["😍 !", "the"], ["a b c d e f g"] * 8]
)
def test_next_to_no_data_still_gives_probabilities(texts):
    model = RatingModel().fit(texts, [5, 1] * (len(texts) // 2))
    assert model.predict_proba(["good", "a b"]).sum(axis=1) == pytest.approx(1)


def test_it_learns_from_text_without_spaces():
    texts = [
        f"{thing}{n}{opinion}"
        for n in "一二三四五"
        for thing in "书衣鞋"
        for opinion in ("很好", "太差")
    ]
    assert RatingModel().fit(texts, [5, 1] * 15).predict(["杯子很好", "杯子太差"]).tolist() == [
        5,
        1,
    ]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ("a review", [1, 2], "list of texts"),
        ([["a"], ["b"]], [1, 2], "as strings"),
        (TRAIN[["title", "text"]], TRAIN["rating"], "one column"),
        (["a", "b"], [1, np.nan], "must be a number"),
        (["a", "b"], ["10", "9"], "must be a number"),
        (["a", "b"], [5, 5], "from 2 to 21"),
        (["a", "b"], [1, 2, 3], "inconsistent"),
    ],
)
def test_bad_input_is_refused_by_name(X, y, message):
    with pytest.raises((TypeError, ValueError), match=message):
        RatingModel().fit(X, y)


def test_it_is_a_scikit_learn_estimator(model):
    with pytest.raises(NotFittedError):
        RatingModel().predict(["good"])
    search = GridSearchCV(make_pipeline(RatingModel()), {"ratingmodel__longest": [3]}, cv=2)
    again = search.fit(TRAIN[["text"]], TRAIN["rating"].astype("Int64"))
    for other in (again, pickle.loads(pickle.dumps(model))):
        assert np.array_equal(other.predict_proba(NEW["text"]), model.predict_proba(NEW["text"]))


def test_pushes_land_on_typed_words_and_add_up(model):
    text = "<p>The LAMP: Wonderful 😍, wonderful, but it's flimsy zzqx"
    words, phrases = model.explain(text), model.explain_phrases(text)
    assert words["word"].tolist()[:5] == ["The", "LAMP", ":", "Wonderful", "😍"]
    assert [text[a:b] for a, b in zip(words["start"], words["end"], strict=True)] == list(
        words["word"]
    )
    pushes = words.set_index("word")["push"]
    assert pushes["flimsy"] < 0 == pushes["zzqx"] < pushes["Wonderful"]
    silent = (
        np.exp(log_softmax(model.stack_.scores_without_terms(model.stack_.read([text])))) @ SCALE
    )
    distance = (model.predict_expected([text]) - silent)[0]
    assert [words["push"].sum(), phrases["push"].sum()] == pytest.approx([distance] * 2, abs=1e-3)


def test_deleting_the_strongest_word_moves_more_than_deleting_a_random_one(model):
    moves = []
    for seed, text in enumerate(NEW["text"][:60]):
        words = model.explain(text)
        chosen = [words.loc[words["push"].abs().idxmax()], words.sample(random_state=seed).iloc[0]]
        cut = [text[: word["start"]] + text[word["end"] :] for word in chosen]
        moves.append(abs(model.predict_expected(cut) - model.predict_expected([text])))
    strongest, random = np.mean(moves, axis=0)
    assert strongest > 2 * random


def test_the_solver_finds_scikit_learns_weights(monkeypatch):
    monkeypatch.setattr(linear, "ROUNDS", 80)
    random = np.random.default_rng(0)
    X = sparse.csr_matrix(random.random((200, 12)) < 0.3, dtype=np.float32)
    Y = X @ random.normal(size=(12, 2)) + random.normal(size=(200, 2)) > 0
    spreads, (shrink, weights) = random.uniform(0.5, 2, (12, 2)), random.random((2, 200, 1), "f")
    design = linear.Design(X, shrink, sparse.identity(12, np.float32), weights)
    ours = linear.fit_logistic(design, Y, spreads)
    for k in range(2):
        scaled = X.toarray() * shrink * spreads[:, k]
        theirs = LogisticRegression(tol=1e-9).fit(scaled, Y[:, k], weights[:, 0])
        assert ours[:, k] == pytest.approx(theirs.coef_[0] * spreads[:, k], abs=5e-3)


def test_a_range_takes_the_likeliest_ratings_until_it_has_enough_and_no_gap():
    probabilities = np.array([[0.02, 0.08, 0.3, 0.6], [0.3, 0.01, 0.62, 0.07], [0.9, 0.1, 0, 0]])
    low, high = ranges.Ranges(0.85).ends(probabilities)
    assert (low.tolist(), high.tolist()) == ([2, 0, 0], [3, 3, 0])


@pytest.mark.parametrize("sharpness", [1, 2])
def test_ranges_hold_their_share_skip_nothing_likelier_and_cover_nine_in_ten(sharpness):
    random = np.random.default_rng(0)
    true = random.dirichlet([0.1, 0.5, 1, 3], 40_000)
    steps = (true.cumsum(axis=1) < random.random((40_000, 1))).sum(axis=1)
    said = true**sharpness / (true**sharpness).sum(axis=1, keepdims=True)  # At 2, overconfident.
    low, high = ranges.Ranges.fit(said[::2], steps[::2]).ends(said)
    inside = (low[:, None] <= range(4)) & (high[:, None] >= range(4))
    assert (said * inside).sum(axis=1).min() >= 0.85
    assert (np.where(inside, said, 1).min(axis=1) >= (said * ~inside).max(axis=1)).all()
    assert 0.895 < inside[np.arange(40_000), steps][1::2].mean() < 0.97


def test_a_denied_fault_is_praise_and_a_stressed_one_is_not(model):
    praise = ["No complaints.", "Did not disappoint!", "Nothing to worry about", "no issues at all"]
    assert (model.predict_expected(praise) > 3).all()
    complaints = ["Never been so disappointed", "Not worth the trouble"]
    assert (model.predict_expected(complaints) < 3).all()
    alone, after = (model.predict_proba(texts)[-1] for texts in (["awful"], ["not", "awful"]))
    assert alone == pytest.approx(after)


def test_stars_contradict_a_text_only_when_far_and_unlikely():
    sure, torn = [0.01, 0.01, 0.03, 0.15, 0.8], [0.2, 0, 0, 0, 0.8]
    chances = np.array([sure, sure, torn, sure[::-1]])
    assert contradicted(np.array([1, 3, 1, 5]), chances, SCALE, (1, 5)).tolist() == [
        True,
        False,
        False,
        True,
    ]


def test_an_eight_among_tens_is_no_contradiction():
    marks, sure = np.array([8, 9, 10]), np.array([[0, 0, 1.0]])
    assert not contradicted(np.array([8]), sure, marks, (1, 10))[0]
