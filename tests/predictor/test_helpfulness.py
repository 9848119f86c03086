import pickle

import numpy as np
import pandas as pd
import pytest
from samples import made_up_reviews
from scipy import stats
from sklearn.model_selection import cross_val_score

from reviewkit import HelpfulnessModel, show_first
from reviewkit.data.votes import Target, Votes, helpfulness_target
from reviewkit.evaluation.helpfulness import STACK, Contest, pearson, spearman
from reviewkit.evaluation.intervals import Scorer
from reviewkit.models.helpfulness_ladder import Ladder
from reviewkit.tools.report.definitions import definitions

COLUMNS, SHARE = ["helpful_votes", "total_votes"], Target(is_share=True, least=5)
RANDOM = np.random.default_rng(0)


def voted(share, count=600, seed=0):
    """Reviews whose true helpful share is `share(rows)`."""
    rows = made_up_reviews(count, seed=seed)
    helpful = np.random.default_rng(seed).binomial(rows["total_votes"], share(rows))
    return rows.assign(helpful_votes=helpful, document=rows["text"])


def by_topic(rows):
    return np.where(rows["text"].str.contains("daily"), 0.9, 0.3)


def by_stars(rows):
    return rows["rating"] / 6


def fitted(rows, columns=COLUMNS):
    return HelpfulnessModel().fit(rows["text"], rows[columns], rows["rating"], rows["product"])


def scorer(rows, column, metrics):
    return Scorer(rows[column], metrics=metrics)


def test_it_recovers_the_true_share_and_says_that_it_beats_the_baselines():
    model, new = fitted(voted(by_topic)), voted(by_topic, seed=1)
    assert np.abs(model.predict(new["text"]) - 100 * by_topic(new)).mean() < 5
    assert model.output_ == "helpfulness"
    assert model.summary().endswith("better than a constant, length alone and stars alone.")


def test_the_summary_owns_up_to_noise_and_to_knowing_only_the_stars():
    assert "does not beat a constant" in fitted(voted(lambda _: 0.6)).summary()
    assert fitted(voted(by_stars)).summary().endswith("not clearly better than stars alone.")


def test_stars_help_where_they_are_what_readers_vote_on():
    model, new = fitted(voted(by_stars)), voted(by_stars, seed=1)
    guesses = model.predict(new["text"]), model.predict(new["text"], new["rating"])
    alone, with_stars = (np.mean((guess - 100 * by_stars(new)) ** 2) for guess in guesses)
    assert with_stars < alone


def test_no_votes_is_unknown_and_many_votes_count_for_more():
    # Unvoted; 1 of 1; and 10 of 100. The weights are 0, 1/9 and 100/108.
    votes = [[0, 0], [None, None], [1, 1], [10, 100]] * 30
    model = HelpfulnessModel().fit(["the same words"] * 120, votes)
    assert model.predict(["the same words"]) == pytest.approx(
        np.average([100, 10], weights=[1 / 9, 100 / 108]), abs=0.5
    )


def test_a_share_stays_within_its_range_for_any_text():
    model = fitted(voted(by_topic))
    predicted = model.predict(["", None, "zzqx", "we use it daily " * 5000, "😍"])
    assert ((predicted > 0) & (predicted < 100)).all()
    assert model.predict([]).shape == (0,)


def test_without_totals_it_predicts_the_expected_count_and_never_a_percentage():
    rows = made_up_reviews(800)
    expected = np.where(rows["text"].str.contains("daily"), 300, 20)
    model = HelpfulnessModel().fit(rows["text"], RANDOM.poisson(expected))
    assert np.median(model.predict(rows["text"]) / expected) == pytest.approx(1, abs=0.1)
    assert model.output_ == "expected_helpful_votes"
    assert "%" not in model.summary()


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize("columns", [COLUMNS, COLUMNS[:1]])
@pytest.mark.parametrize(
    "change",
    [
        {"text": "one text that everybody copied word for word"},
        {"text": ""},
        {"rating": 5},
        {"product": None},
        {"helpful_votes": [1] + [0] * 39},
    ],
)
def test_odd_data_still_gives_numbers(change, columns):
    rows = voted(by_topic, 40).assign(total_votes=20, **change)
    assert np.isfinite(fitted(rows, columns).predict(["good", ""])).all()


@pytest.mark.parametrize(
    ("votes", "message"),
    [
        ([[3, 2]] * 30, "more helpful"),
        ([-1] * 30, "negative"),
        ([[0, 0]] * 30, "voted reviews"),
        ([[1, 2, 3]] * 30, "two columns"),
    ],
)
def test_impossible_votes_are_refused(votes, message):
    with pytest.raises(ValueError, match=message):
        HelpfulnessModel().fit(["text"] * 30, votes)


def test_it_is_a_scikit_learn_estimator():
    rows = voted(by_topic, 300)
    assert cross_val_score(HelpfulnessModel(), rows["text"], rows[COLUMNS], cv=2).min() > 0.5
    model = fitted(rows)
    assert pickle.loads(pickle.dumps(model)).predict(["daily"]) == model.predict(["daily"])


def test_the_target_is_the_share_of_well_voted_reviews_or_else_the_count():
    reviews = pd.DataFrame({"helpful_votes": [6, 0, 1, 2] * 60, "total_votes": [8, 0, 2, 5] * 60})
    reviews["split"] = ["train", "validation", "test"] * 80
    assert helpfulness_target(reviews) == SHARE
    assert Votes.of(reviews[COLUMNS]).values[:3] == pytest.approx([75, np.nan, 50], nan_ok=True)
    assert helpfulness_target(reviews.assign(helpful_votes=[1, 0] * 120, total_votes=2)).least == 1
    assert helpfulness_target(reviews.drop(columns="total_votes")).name == "number of helpful votes"
    assert helpfulness_target(reviews.assign(helpful_votes=0)) is None
    assert helpfulness_target(reviews.drop(columns="helpful_votes")) is None


def test_a_model_that_knows_no_more_than_length_with_stars_is_not_called_better():
    def by_both(rows):
        return (rows["rating"] > 2) * 0.4 + (rows["text"].str.len() > 95) * 0.4 + 0.1

    known, new = voted(by_both), voted(by_both, seed=1)
    guesses = Ladder(SHARE, known, new).baselines()
    contest = Contest.of(SHARE, new, guesses | {STACK: guesses["Length with stars"]}, scorer)
    assert contest.verdict().endswith("but is not clearly better than length with stars.")


def test_the_ceiling_is_what_the_true_shares_score():
    true, total = RANDOM.beta(3, 2, 20_000), RANDOM.integers(0, 12, 20_000)
    rows = pd.DataFrame({"helpful_votes": RANDOM.binomial(total, true), "total_votes": total})
    for least in (1, 5):
        contest = Contest.of(SHARE, rows, {STACK: 100 * true}, scorer, least)
        scores = {
            m.name: m.measure(contest.scorer.truth, contest.guesses[STACK])
            for m in contest.scorer.metrics
        }
        assert contest.ceiling() == pytest.approx(scores, rel=0.03)


def test_correlations_equal_scipys():
    a, b = RANDOM.integers(5, size=(2, 50))
    assert [pearson(a, b), spearman(a, b)] == pytest.approx(
        [stats.pearsonr(a, b)[0], stats.spearmanr(a, b)[0]]
    )
    assert np.isnan(spearman(a, np.ones(50)))


def test_the_short_list_opens_with_the_best_praise_and_the_best_criticism():
    reviews = pd.DataFrame({"rating": [3, 5, 4, 5, 1, 2]}, index=[7, 7, 8, 9, 10, 11])
    scores = [95, 90, 80, 70, 10, 20]
    assert show_first(reviews, scores, (1, 5), size=4)["rating"].tolist() == [5, 2, 3, 4]
    assert show_first(reviews[1:4], scores[1:4], (1, 5))["rating"].tolist() == [5, 4, 5]
    assert show_first(reviews[:0], [], (1, 5)).empty


def ten_products():
    """Each has ten reviews. The two critical ones are the oldest and the most voted."""
    place = np.tile(np.arange(10), 10)
    rows = {"product": np.repeat(list("abcdefghij"), 10), "rating": np.where(place < 2, 1, 5)}
    rows |= {
        "helpful_votes": 10 - place,
        "total_votes": 10,
        "date": pd.to_datetime(place, unit="D"),
    }
    return pd.DataFrame(rows), place


def from_lesson(name):
    """A function that notebook 08 defines."""
    names = {"np": np, "pd": pd, "spearman": spearman, "show_first": show_first}
    exec(definitions("notebooks.source.08_helpfulness")[name].code, names)
    return names[name]


def test_orders_are_scored_within_products():
    rows, place = ten_products()
    rows = rows.assign(truth=rows["helpful_votes"], place=place)
    rows["predicted"] = np.arange(100) // 10 * 50 - place
    products = from_lesson("by_product")(rows, 5)
    assert from_lesson("agreement")(products, "predicted") == pytest.approx([1] * 10)
    assert from_lesson("agreement")(products, "place") == pytest.approx([-1] * 10)


def test_buried_criticism_is_measured_and_brought_back():
    rows, place = ten_products()
    rows = rows.assign(predicted=place, is_critical=rows["rating"] == 1)
    shares = from_lesson("critical_shares")(from_lesson("by_product")(rows, 10), np.array([1, 5]))
    assert [each.mean() for each in shares.values()] == pytest.approx([0.2, 0.4, 0, 0.2])


def test_age_is_reckoned_within_a_product():
    rows, _ = ten_products()
    rows["date"] += pd.to_timedelta(np.arange(100) // 10 * 365, unit="D")
    age_in_fifths = from_lesson("age_in_fifths")
    assert age_in_fifths(rows).tolist() == [1, 1, 2, 2, 3, 3, 4, 4, 5, 5] * 10
    assert age_in_fifths(rows.assign(date=rows["date"][0])).empty
    assert age_in_fifths(rows.assign(date=None)).empty
