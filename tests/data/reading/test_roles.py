"""A column's values overrule its name, and what is left out or in doubt is said."""

import json

import pandas as pd
import pytest

from reviewkit import load_reviews
from reviewkit.data.errors import DataError
from reviewkit.data.reading.inspection import statement
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.sources import read, unrated_batches
from reviewkit.data.reading.unrated import product_names, read_any
from reviewkit.data.table import Reading

STARS = [5, 1, 4, 2, 3] * 4
TEXTS = [f"The bed in room {n} was soft and wide." for n in range(20)]
GRIPES = [f"Lift number {n} rattled all night." for n in range(20)]
JOBS = [f"Head of Sales in Region {n}" for n in range(20)]
STATUSES = ["verified", "not verified", "invited", "organic"] * 5
RATED = {"review": TEXTS, "stars": STARS}


@pytest.fixture
def saved(tmp_path):
    def save(columns):
        pd.DataFrame(columns).to_csv(path := tmp_path / "in.csv", index=False)
        return path

    return save


@pytest.mark.parametrize("labels", [STATUSES, JOBS, ["This review was checked by us."] * 20])
@pytest.mark.parametrize("name", ["review_description", "mening"])
def test_a_label_is_not_the_text_whatever_its_name(saved, labels, name):
    path = saved({"review": labels, name: TEXTS, "stars": STARS})
    assert load_reviews(path)["text"].tolist() == TEXTS


def test_a_file_with_only_a_status_is_refused_until_the_user_insists(saved):
    path = saved({"review": STATUSES, "stars": STARS})
    with pytest.raises(DataError, match="no column seems to hold the reviews"):
        load_reviews(path)
    assert load_reviews(path, text="review")["text"].tolist() == STATUSES


@pytest.mark.parametrize(
    ("field", "jobs"),
    [
        ("position", JOBS),
        ("description", JOBS),
        ("position", [f"Worked in team {n} at the time of this review." for n in range(20)]),
    ],
)
@pytest.mark.parametrize(("answers", "key"), [("answers", "text"), ("sections", "answer")])
def test_the_text_may_lie_in_a_list_of_answers(tmp_path, field, jobs, answers, key):
    questions = ["What do you like best?", "What would you change?"]
    records = [
        {
            "rating": stars,
            field: job,
            answers: [{"question": q, key: a} for q, a in zip(questions, said, strict=True)],
        }
        for stars, job, *said in zip(STARS, jobs, TEXTS, GRIPES, strict=True)
    ]
    (path := tmp_path / "in.json").write_text(json.dumps(records))
    assert load_reviews(path)["text"][0] == f"{TEXTS[0]}\n{GRIPES[0]}"
    pd.DataFrame(records).to_parquet(table := tmp_path / "in.parquet")
    assert load_reviews(table).equals(load_reviews(path))


def test_a_column_that_differs_in_every_row_is_not_the_product(saved):
    path = saved(RATED | {"company": [f"Firm {n}" for n in range(20)]})
    assert "product" not in load_reviews(path)
    assert load_reviews(path, product="company")["product"].nunique() == 20


def test_products_with_a_few_reviews_each_are_found_in_a_large_sorted_file(saved):
    rows = pd.concat([pd.DataFrame(RATED)] * 300, ignore_index=True)
    path = saved(rows.assign(store=[f"Shop {n // 3}" for n in rows.index]))
    assert load_reviews(path)["product"].nunique() == 2000


def test_only_columns_that_could_be_the_product_are_offered(saved):
    pairs = {
        "Gym branch": ["North", "South"],
        "country": ["Spain", "Peru"],
        "verified": ["yes", "no"],
        "reviewer": ["Ann", "Bo"],
        "visits": [11, 12],
    }
    path = saved(RATED | {name: pair * 10 for name, pair in pairs.items()})
    assert "give --product 'Gym branch'." in statement(read(path))
    assert "--product" not in statement(read(path, Options(product="none")))
    unrated = read_any(path, "in", Options(rating="none"))
    assert unrated.possible_products == ["Gym branch"]


def test_a_product_is_named_by_any_column_that_gives_each_id_words(saved):
    pairs = {
        "asin": ["B001", "B002"],
        "country": ["United Kingdom", "United States"],
        "page": ["https://example.com/1", "https://example.com/2"],
        "code": ["KT-1000-WHITE", "TS-2000-BLACK"],
        "bezeichnung": ["Kettle", "Toaster"],
    }
    path = saved(RATED | {name: pair * 10 for name, pair in pairs.items()} | {"job": JOBS})
    assert product_names(path, "in", Options()) == {"B001": "Kettle", "B002": "Toaster"}


@pytest.mark.parametrize(
    "others",
    [
        {"Submitted": [f"March {n + 1}, 2024 10:05 AM" for n in range(20)]},
        {"Would you stay again?": ["Yes", "No"] * 10},
        {"Please choose the kind of room that you had.": ["Single", "Double"] * 10},
    ],
)
def test_a_header_of_questions_is_not_a_review(saved, others):
    path = saved(others | {"Please tell us about your time at the hotel.": TEXTS})
    assert read_any(path, "in", Options()).reviews["text"].tolist() == TEXTS


def test_a_first_review_that_asks_a_question_is_not_a_header(tmp_path):
    texts = ["Why does it rattle so much at night?", *TEXTS]
    rows = pd.DataFrame({"day": "2024-03-01", "kind": ["Suite", *["Single"] * 20], "text": texts})
    rows.to_csv(path := tmp_path / "in.csv", index=False, header=False)
    assert read_any(path, path.name, Options()).reviews["text"].tolist() == texts


@pytest.mark.parametrize(
    "ratings",
    [{"food_rating": STARS, "room_rating": STARS[::-1]}, {"a": STARS, "b": STARS[::-1]}],
)
def test_a_brief_stops_at_ambiguous_ratings_unless_told_to_go_without(saved, ratings):
    path = saved({"review": TEXTS} | ratings)
    with pytest.raises(DataError, match=r"ambiguous[^.]*--rating one of[^.]*--rating none[^.]*\.$"):
        read_any(path, "in", Options())
    assert list(read_any(path, "in", Options(rating="none")).reviews) == ["text"]


def test_a_brief_goes_on_where_no_column_could_be_the_rating(saved):
    path = saved({"review": TEXTS, "verified": [0, 1] * 10})
    assert list(read_any(path, "in", Options()).reviews) == ["text"]


def test_rating_none_takes_no_ratings_for_predict_and_is_refused_where_they_are_needed(saved):
    _, roles = next(unrated_batches(saved(RATED), "in", Options(rating="none")))
    assert roles == {"text": "review"}
    with pytest.raises(DataError, match="needs ratings"):
        load_reviews(saved(RATED), rating="none")


def test_valid_ratings_with_no_text_are_counted_and_averaged(saved, tmp_path):
    bare = [5, 5, 5, 1, 0, 99, 3.4, "n/a", None]
    reading = read(saved({"review": TEXTS + [None] * 9, "stars": STARS + bare, "n": range(29)}))
    assert (reading.dropped, reading.textless_ratings) == ({"no text": 9}, (4, 4.0))
    reading.save(tmp_path / "table")
    assert Reading.load(tmp_path / "table").textless_ratings == (4, 4.0)
    assert read(saved(RATED)).textless_ratings is None


def test_dates_after_tomorrow_are_unknown_and_counted(saved):
    today = pd.Timestamp.now("UTC")
    ahead = [f"{today + pd.Timedelta(days=days):%Y-%m-%d}" for days in (1, 3)]
    reading = read(saved(RATED | {"date": [*ahead, "2099-01-01", "soon", *["2024-03-01"] * 16]}))
    assert reading.reviews["date"].isna().tolist()[:5] == [False, True, True, True, False]
    assert reading.blanked == {"dates that could not be read": 1, "dates in the future": 2}
    assert "could not be read: 1; dates in the future: 2" in statement(reading)
