"""Changes over time, in made-up ratings whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from reviewkit.data.errors import DataError
from reviewkit.findings.briefing import with_scaled_ratings
from reviewkit.findings.changes import alerts
from reviewkit.findings.periods import compare, dividing_days, on_one_scale

DAYS = pd.date_range("2023-01-01", "2024-12-31")
TIME = np.linspace(0, 1, len(DAYS))


def reviews_of(*means, seed=0):
    """A product for each curve of the mean rating, with a review every day."""
    random = np.random.default_rng(seed)
    tables = [
        pd.DataFrame(
            {"date": DAYS, "rating": 1 + random.binomial(4, (mean + 0 * TIME - 1) / 4)}
        ).assign(product=f"P{number}", text="x")
        for number, mean in enumerate(means)
    ]
    return with_scaled_ratings(pd.concat(tables, ignore_index=True), (1, 5))


def found_in(reviews):
    return alerts(reviews, reviews[[]])


def test_a_fall_and_a_recovery_are_two_changes_whose_figures_can_be_recounted():
    reviews = reviews_of(np.where((DAYS >= "2023-09") & (DAYS < "2024-05"), 3.3, 4), 4, 4, 4, 4, 4)
    found = found_in(reviews).dropna(subset="product")
    assert found["product"].tolist() == ["P0", "P0"]
    assert (abs(found["date"] - pd.to_datetime(["2024-05", "2023-09"])).dt.days <= 31).all()
    for alert in found.itertuples():
        own = reviews.query("product == 'P0' and @alert.start <= date <= @alert.end")["rating"]
        assert (alert.reviews, alert.rate) == (len(own), pytest.approx(own.mean()))


def test_a_shared_drift_is_told_once_and_blames_no_product():
    runs = [found_in(reviews_of(*[4.4 - TIME] * 12, seed=seed)) for seed in range(10)]
    assert sum(found["kind"].tolist() == ["drift"] for found in runs) >= 9
    assert runs[0][["product", "date"]].isna().all(axis=None)


def test_a_product_that_falls_further_than_the_drift_is_named():
    found = found_in(reviews_of(4.4 - TIME - 0.8 * (DAYS >= "2024"), *[4.4 - TIME] * 11))
    assert set(found["product"].dropna()) == {"P0"}


def test_a_steady_product_is_not_named_when_its_only_rival_falls():
    found = found_in(reviews_of(4 - (DAYS >= "2024"), 4))
    assert found["product"].dropna().tolist() == ["P0"] and found["product"].isna().sum() == 1


def test_a_complaint_that_rises_everywhere_blames_no_product():
    reviews = reviews_of(*[4] * 6)
    chances = np.where(reviews["date"] >= "2024", 0.3, 0.05)
    has = pd.DataFrame({"leak": np.random.default_rng(0).random(len(reviews)) < chances})
    [alert] = alerts(reviews, has).to_dict("records")
    assert pd.isna(alert["product"]) and alert["date"] == pd.Timestamp("2024")


@pytest.mark.parametrize(
    ("first", "last", "since", "expected"),
    [
        ("2023-01-05", "2024-04-13", None, ["2024-02-01", "2024-03-01", "2024-04-01"]),
        ("2023-01-05", "2024-03-31", None, ["2024-02-01", "2024-03-01", "2024-04-01"]),
        ("2024-03-05", "2024-03-18", None, ["2024-03-05", "2024-03-12", "2024-03-19"]),
        ("2023-01-05", "2024-04-13", "2024-01-10", ["2023-01-05", "2024-01-10", "2024-04-14"]),
    ],
)
def test_the_latest_period_is_the_last_full_month_unless_it_is_given(first, last, since, expected):
    days = dividing_days(pd.Series(pd.to_datetime([first, last])), since and pd.Timestamp(since))
    assert days == list(pd.to_datetime(expected))


def test_a_day_outside_the_file_is_refused():
    with pytest.raises(DataError, match="--since"):
        dividing_days(pd.Series(DAYS), pd.Timestamp("2025-01-01"))


def test_only_the_themes_that_clearly_moved_are_listed():
    reviews = reviews_of(4 - (DAYS >= "2024-12"))
    is_late, is_even = reviews["date"] >= "2024-12", reviews.index % 2 == 0
    has = pd.DataFrame({"new": is_late & is_even, "gone": ~is_late & is_even, "same": is_even})
    found = compare(reviews, has, dividing_days(reviews["date"], None))
    assert found.sides["reviews"].tolist() == [30, 31] and found.is_clear
    assert found.themes["is_new"].to_dict() == {"new": True, "gone": False}


@pytest.mark.parametrize("is_doubled", [DAYS >= "2024-09", DAYS < "2023-04", DAYS >= "2023-06"])
def test_reviews_on_the_less_used_scale_are_left_out(is_doubled):
    reviews = reviews_of(3.6)
    reviews["rating"] *= np.where(is_doubled, 2, 1)
    kept, sentence = on_one_scale(reviews)
    larger = is_doubled if is_doubled.mean() > 0.5 else ~is_doubled
    assert (
        "scale changed" in sentence
        and len(kept.index.symmetric_difference(reviews.index[larger])) <= 3
    )


def test_a_bad_spell_on_ten_points_is_no_change_of_scale():
    reviews = reviews_of(np.where(DAYS >= "2024-09", 2, 4.3))
    assert not on_one_scale(reviews.assign(rating=2 * reviews["rating"] - 1))[1]
