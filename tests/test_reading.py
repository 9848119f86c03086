import gzip
import json

import pandas as pd
import pytest
from samples import made_up_reviews

from reviewkit import load_reviews
from reviewkit.data.corpus import prepare
from reviewkit.data.datasets import read_amazon_2014
from reviewkit.data.errors import DataError
from reviewkit.data.sources import read
from reviewkit.data.table import review_table


def table(**columns):
    return review_table(pd.DataFrame(columns), "sample")


def test_every_row_is_kept_or_counted_under_one_reason():
    reading = table(text=["good", " ", None, "fine", "None"], rating=[5, 4, None, None, 1])
    assert reading.reviews.to_dict("list") == {"text": ["good", "None"], "rating": [5, 1]}
    assert (reading.rows_read, reading.dropped) == (5, {"no text": 2, "no rating": 1})


def test_file_order_and_copies_stay_and_reviewers_do_not(parquet):
    texts = ["the very same five words", "another", "the very same five words"]
    rows = pd.DataFrame({"reviewer": list("abc"), "text": texts, "rating": [1, 4.5, 1]}, [9, 9, 2])
    assert load_reviews(parquet(rows)).to_dict("list") == {"text": texts, "rating": [1, 4.5, 1]}


def test_case_and_spaces_in_column_names_do_not_matter():
    reviews = table(**{"TEXT": ["a"], "Rating ": [1], "Helpful Votes": [2]}).reviews
    assert reviews.to_dict("list") == {"text": ["a"], "rating": [1], "helpful_votes": [2]}


def test_a_column_saved_as_the_index_is_read(parquet):
    rows = pd.DataFrame({"product": ["007"], "text": ["good"], "rating": [5]}).set_index("product")
    assert load_reviews(parquet(rows))["product"].tolist() == ["007"]


@pytest.mark.parametrize("kind", ["category", "object", "string"])
def test_the_stored_types_do_not_change_the_table(parquet, kind):
    rows = made_up_reviews(20)
    other = rows.astype({"text": kind, "title": kind, "product": kind, "rating": kind})
    pd.testing.assert_frame_equal(load_reviews(parquet(other, "b")), load_reviews(parquet(rows)))


@pytest.mark.parametrize(
    "title", ["Five Stars", "one star", "4 stars!", "3.5 Stars", "4/5", "9 out of 10"]
)
def test_a_title_that_only_states_the_rating_is_blanked(title):
    reading = table(text=["a", "b"], rating=[5, 4], title=[title, "Five stars for the fit"])
    assert reading.reviews["title"].fillna("").tolist() == ["", "Five stars for the fit"]
    assert sum(reading.blanked.values()) == 1


def test_impossible_votes_become_unknown_and_the_row_stays():
    reading = table(
        text=list("abcd"), rating=[1] * 4, helpful_votes=[3, 5, -1, None], total_votes=[4, 4, 2, 2]
    )
    assert reading.reviews["helpful_votes"].tolist() == [3, pd.NA, pd.NA, pd.NA]
    assert sum(reading.blanked.values()) == 2


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"body": ["a"], "rating": [1]}, "no column named text.*body"),
        ({"text": ["a", "b"], "rating": ["4", "good"]}, "Row 2 has 'good' as its rating"),
        ({"text": ["a"], "rating": [float("inf")]}, "not a number"),
        ({"text": ["a"], "rating": [1], "helpful_votes": [0.5]}, "not a whole number"),
        ({"text": ["a"], "rating": [1], "date": ["01/02/2024"]}, "not a date"),
    ],
)
def test_a_misfit_is_refused_by_name(columns, message):
    with pytest.raises(DataError, match=message):
        table(**columns)


def test_a_truncated_empty_foreign_or_missing_file_is_refused(parquet, tmp_path):
    path = parquet(made_up_reviews(20))
    for content in [path.read_bytes()[:-50], b"", b"text,rating\ngood,5\n"]:
        path.write_bytes(content)
        with pytest.raises(DataError, match="not a whole Parquet file"):
            read(path)
    with pytest.raises(DataError, match=r"neither a file nor .* amazon-instruments"):
        read(tmp_path / "absent")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (made_up_reviews(0), "has 0 reviews"),
        (made_up_reviews(99), "has 99 reviews .* at least 100"),
        (pd.concat([made_up_reviews(60)] * 2), "Without its copies.* has 60 reviews"),
        (made_up_reviews().assign(rating=5), "one rating only"),
        (made_up_reviews(scale=range(30)), "30 different ratings"),
        (made_up_reviews().assign(split="dev"), "holds 'dev'"),
        (made_up_reviews().assign(split=["train", "test"] * 200), "0 validation reviews"),
    ],
)
def test_data_that_cannot_be_studied_is_refused(parquet, rows, message):
    with pytest.raises(DataError, match=message):
        prepare(parquet(rows))


def test_amazons_2014_layout(tmp_path):
    row = {"reviewerName": "x", "asin": "0123", "helpful": [2, 3], "reviewText": "Stays in tune"}
    row |= {"overall": 4.0, "summary": "Good strings", "unixReviewTime": 86400}
    path = tmp_path / "reviews.json.gz"
    path.write_bytes(gzip.compress(json.dumps(row).encode()))
    assert review_table(read_amazon_2014(path), "").reviews.iloc[0].to_dict() == {
        "text": "Stays in tune",
        "rating": 4,
        "title": "Good strings",
        "product": "0123",
        "date": pd.Timestamp("1970-01-02"),
        "helpful_votes": 2,
        "total_votes": 3,
    }
