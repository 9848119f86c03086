"""The brief's findings, on reviews with known faults. The encoder here only counts words."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from brief_samples import shop, word_counting_model
from scipy.stats import fisher_exact
from sklearn.linear_model import LinearRegression

from reviewkit.data.votes import Votes
from reviewkit.findings.briefing import brief_with
from reviewkit.findings.changes import RATING, alerts
from reviewkit.findings.costs import stars_lost
from reviewkit.findings.show_first import updated
from reviewkit.text.clauses import clauses


@pytest.fixture
def found(small_catalogue):
    return brief_of_the_shop()


@cache
def brief_of_the_shop():
    return brief_with(word_counting_model(), shop())


def theme_of(found, word):
    [name] = found.mentions["theme"][found.mentions["clause"].str.contains(word)].unique()
    return name


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Nice colour, but it leaks. Dr. No is 3.5 feet",
            ["Nice colour", "it leaks", "Dr. No is 3.5 feet"],
        ),
        ("@shop red, green and blue<br />It&#39;s late!!", ["red, green and blue", "It's late"]),
        (
            "the lid came off at once, the handle is far too hot",
            ["the lid came off at once", "the handle is far too hot"],
        ),
        ("电池不好。但是屏幕很好", ["电池不好", "屏幕很好"]),
        ("... 5/5 :)", []),
        (
            "Faults: 1) it leaks 2) it rusts 😡😡 nice lid",
            ["Faults", "it leaks", "it rusts", "nice lid"],
        ),
        ("Write to jo.smith@example.com today", ["Write to [hidden] today"]),
    ],
)
def test_a_review_is_cut_into_clauses(text, expected):
    assert clauses(text) == expected


def test_the_faulty_product_and_the_month_are_named(found):
    products = found.alerts.query("kind == 'product'")
    assert (theme_of(found, "rash"), "P1") in zip(
        products["theme"], products["product"], strict=True
    )
    [change] = found.alerts.query(
        "kind == 'change' and product == 'P2' and theme != @RATING"
    ).to_dict("records")
    assert change["theme"] == theme_of(found, "motor")
    assert set(found.alerts.query("kind != 'product'")["product"].dropna()) == {"P2"}
    assert abs(change["date"] - pd.Timestamp("2024-07-01")).days <= 31


def test_a_slip_of_the_stars_heads_the_mismatches(found):
    assert found.mismatches["row"][0] == 0


def test_each_product_shows_praise_and_criticism_first(found):
    openings = found.show_first.query("place <= 2").groupby("product")["rating"]
    assert (openings.max() > 3).all() and (openings.min() < 3).all() and len(openings) == 6


@pytest.mark.parametrize("texts", [["The lid leaks.", "Lovely."], ["12", "?"], ["Lovely."] * 30])
def test_a_few_texts_give_no_themes(texts, small_catalogue):
    found = brief_with(word_counting_model(), pd.DataFrame({"text": texts}))
    assert found.themes.empty and not found.is_rated
    assert set(found.missing) == {"themes", "products", "changes", "mismatches", "show_first"}


def test_stars_lost_are_a_regressions_and_the_interval_covers_the_truth():
    random, covered = np.random.default_rng(0), 0
    for _ in range(100):
        has = pd.DataFrame(random.random((300, 2)) < [0.3, 0.1])
        ratings = 5 - has @ [2, 1] + random.normal(size=300)
        lost = stars_lost(has, ratings)
        covered += lost["stars_lost_low"][0] < 0.6 < lost["stars_lost_high"][0]
    expected = -LinearRegression().fit(has, ratings).coef_ * has.mean()
    assert lost["stars_lost"].tolist() == pytest.approx(expected.tolist())
    assert 89 <= covered <= 99


def test_a_product_is_tested_as_fisher_would():
    reviews = pd.DataFrame({"product": ["a"] * 20 + ["b"] * 80, "text": "x"})
    has = pd.DataFrame({"leak": (reviews.index < 8) | (reviews.index > 97)})
    [alert] = alerts(reviews, has).to_dict("records")
    assert (alert["rate"], alert["other_rate"]) == (8 / 20, 2 / 80)
    assert alert["q"] == pytest.approx(2 * fisher_exact([[8, 12], [2, 78]], "greater").pvalue)


def test_shorter_reviews_are_no_change_in_a_theme_but_a_lower_rating_is_one():
    random, late = np.random.default_rng(0), np.arange(720) >= 366
    sizes = np.where(random.random(720) < np.where(late, 0.1, 0.9), 800, 60)
    reviews = pd.DataFrame(
        {"text": ["x" * size for size in sizes], "rating": 4, "scaled_rating": 0.75}
    )
    reviews["date"] = pd.date_range("2020-01-01", periods=720)
    has = pd.DataFrame({"leak": random.random(720) < sizes / 1600})
    assert has["leak"][~late].mean() > 3 * has["leak"][late].mean()
    assert alerts(reviews, has).empty
    reviews.loc[late, ["rating", "scaled_rating"]] = 3, 0.5
    assert alerts(reviews, has)[["theme", "date"]].values.tolist() == [
        [RATING, pd.Timestamp("2021")]
    ]


def test_votes_update_the_expected_share():
    merit = updated(np.array([50.0, 50, 80]), Votes.of([[0, 6], [3, 4], [None, None]]))
    assert merit == pytest.approx([3 / 12, 6 / 10 + 0.06 * np.log(4), 0.8])
