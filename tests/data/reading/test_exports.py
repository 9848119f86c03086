"""Files in the shapes of real exports, each with the table or the refusal that it must give."""

import json
import re

import pandas as pd
import pytest
from samples import INPUTS
from typer.testing import CliRunner

from reviewkit import load_reviews
from reviewkit.data.errors import DataError
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.unrated import product_names, read_any
from reviewkit.tools.cli import app

EXPECTED = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))
EXPECTED |= json.loads((INPUTS / "more_expected.json").read_text(encoding="utf-8"))
# What the refusal says, and the option that cures it.
CURES = {
    "count_taken_for_stars.csv": (
        "--rating one of 'Recommande', 'Rewards'",
        {"rating": "Recommande"},
    ),
    "quality_and_difficulty.csv": (
        "--rating one of .*'qualityRating'",
        {"rating": "qualityRating"},
    ),
    "zero_is_unrated.csv": ("--scale 1-5 to drop .* --scale 0-5 to keep", {"scale": "1-5"}),
}
DROPPED = {"one_unescaped_quote.csv": 3, "one_stated_scale.csv": 12}  # The row's position.
A, B, C = "Boils fast and stays cool.", "The hinge snapped in a week.", "Fine, if a little loud."


@pytest.mark.parametrize("name", [name for name in EXPECTED if "rows" in EXPECTED[name]])
def test_an_export_is_read(name):
    expected = EXPECTED[name]
    if name in CURES:
        with pytest.raises(DataError, match=CURES[name][0]):
            load_reviews(INPUTS / name)
    options = CURES.get(name, ("", {}))[1]
    reviews = load_reviews(INPUTS / name, **options)
    ratings = expected["ratings"]
    if name in DROPPED:
        assert expected["may_drop"] == 1
        ratings = ratings[: DROPPED[name]] + ratings[DROPPED[name] + 1 :]
    assert reviews["rating"].tolist() == ratings
    assert reviews["text"][0] == expected.get("first_text", reviews["text"][0])
    assert all(part in reviews["text"][0] for part in expected.get("first_text_holds", []))
    for column in {"helpful_votes", "total_votes"} & set(expected):
        found = reviews.get(column, [None] * len(reviews))
        assert [None if pd.isna(count) else count for count in found] == expected[column]
    if "dates" in expected:
        assert reviews["date"].dt.strftime("%Y-%m-%d").tolist() == expected["dates"]
    if expected.get("may_offer") and "product" not in reviews:
        said = CliRunner().invoke(app, ["inspect", str(INPUTS / name)]).stdout
        (offered,) = re.findall(r"--product (\w+)", said)
        reviews = load_reviews(INPUTS / name, product=offered)
    if "product_names" in expected:
        names = product_names(INPUTS / name, name, Options())
        assert sorted(names.values()) == expected["product_names"]
    if "products" in expected:
        assert reviews["product"].nunique() == expected["products"]
    assert not (expected.get("no_title") and "title" in reviews)
    typed = [f"--{option}={value}" for option, value in options.items()]
    result = CliRunner().invoke(app, ["inspect", str(INPUTS / name), "--json", *typed])
    facts = json.loads(result.stdout)
    assert facts["rows_read"] - sum(facts["dropped"].values()) == facts["rows_kept"] == len(ratings)
    assert facts["scale"] == sorted(set(ratings))


@pytest.mark.parametrize("name", [name for name in EXPECTED if "brief_rows" in EXPECTED[name]])
def test_an_export_with_no_ratings_is_read_for_a_brief(name):
    texts = read_any(INPUTS / name, name, Options()).reviews["text"]
    assert len(texts) == EXPECTED[name]["brief_rows"]
    assert texts[0] == EXPECTED[name]["brief_first_text"]


def test_only_a_file_that_may_be_refused_needs_an_option():
    assert all(EXPECTED[name]["may_refuse"] for name in CURES)


@pytest.mark.parametrize("name", [name for name in EXPECTED if "error" in EXPECTED[name]])
@pytest.mark.parametrize("command", ["inspect", "report"])
def test_a_bad_export_is_refused_in_one_line(name, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(app, [command, str(INPUTS / name)])
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert any(word in result.stderr.replace(name, "") for word in EXPECTED[name]["error"])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("amazon_2023.jsonl", "text rating title parent_asin timestamp helpful_vote"),
        ("mcauley_2014.csv", "reviewText overall summary asin unixReviewTime helpful"),
        (
            "amazon_us_unmatched_quote.tsv",
            (
                "review_body star_rating review_headline product_parent review_date helpful_votes"
                " total_votes"
            ),
        ),
        (
            "fine_food.csv",
            "Text Score Summary ProductId Time HelpfulnessNumerator HelpfulnessDenominator",
        ),
        ("imdb.csv", "review rating title show_title date helpful total_votes"),
        ("yelp.csv", "text stars business_id date useful"),
        ("google_play.xlsx", "content score at thumbsUpCount"),
    ],
)
def test_the_optional_columns_are_found(name, columns):
    facts = json.loads(CliRunner().invoke(app, ["inspect", str(INPUTS / name), "--json"]).stdout)
    assert list(facts["columns"].values()) == columns.split()
    assert load_reviews(INPUTS / name)["date"][0] == pd.Timestamp("2021-03-13")


def each(make):
    return [make(text, rating) for text, rating in [(A, 5), (B, 1), (C, 3)]]


PLAIN = pd.DataFrame({"review": [A, B, C], "stars": [5, 1, 3]})
REPLY = "Thank you for writing to us. We have passed your words on to our workshop, number"
LAYOUTS = {
    "App Store feed": {
        "feed": {
            "link": [{"href": n} for n in range(9)],
            "entry": each(
                lambda t, r: {
                    "author": {"name": {"label": "x"}},
                    "im:rating": {"label": str(r)},
                    "title": {"label": "Hm"},
                    "content": {"label": t, "attributes": {"type": "text"}},
                }
            ),
        }
    },
    "App Store Connect": {
        "data": each(
            lambda t, r: {"type": "customerReviews", "attributes": {"rating": r, "body": t}}
        ),
        "links": {},
    },
    "TripAdvisor hotel": {
        "Reviews": each(
            lambda t, r: {"Ratings": {"Service": "2", "Overall": f"{r}.0"}, "Content": t}
        ),
        "HotelInfo": {"HotelID": "7"},
    },
    "TripAdvisor lines": each(
        lambda t, r: {"ratings": {"value": 2, "overall": r}, "text": t, "offering_id": 7}
    ),
    "Google Business": {
        "reviews": each(
            lambda t, r: {
                "starRating": {5: "FIVE", 1: "ONE", 3: "THREE"}[r],
                "comment": t,
                "reviewReply": {"comment": REPLY},
            }
        )
    },
    "reviews inside products": each(
        lambda t, r: {"asin": "1", "rating": 4.3, "reviews": [{"stars": r, "body": t}]}
    ),
    "a product's average": (
        each(lambda t, r: {"product": "jug", "Rating": 4.3, "given": r, "Review": t}) * 2
    ),
    "a business's stars": each(lambda t, r: {"stars_x": r, "stars_y": 3.7, "text": t}),
    "Flipkart's summary": [
        {"Rate": r, "Review": "Super!", "Summary": t + t} for t, r in [(A, 5), (B, 1), (C, 3)]
    ],
    "unknown names": (
        each(
            lambda t, r: {"nr": 17, "mening": t, "cijfer": r, "reply": f"{REPLY} {r}", "age": r + 1}
        )
        * 2
    ),
    "stars for the business too": each(
        lambda t, r: {"place_id": "a", "rating": 4.5, "review_text": t, "review_rating": r}
    ),
    "merged with the business": (
        each(lambda t, r: {"business_id": "a", "stars_x": 4, "stars_y": r, "text": t}) * 3
    ),
    "a name and a question": each(
        lambda t, r: {
            "Review By": f"Shopper No{r} Surname",
            "How many came?": 6 - r,
            "How was our hotel overall?": f"{r} - OK",
            "Why?": t,
        }
    ),
    "a survey's response": each(lambda t, r: {"Response ID": 7, "Score": r, "Response": t}),
    "Alexa": each(lambda t, r: {"rating": r, "verified_reviews": t, "feedback": 1}),
    "Spanish names": each(lambda t, r: {"Reseña": t, "Puntuación": r}),
    **{
        f"pandas' {o}": json.loads(PLAIN.to_json(orient=o))
        for o in ("columns", "index", "split", "table")
    },
    "a list for each column": PLAIN.to_dict("list"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_other_layouts(layout, tmp_path):
    (path := tmp_path / "export.json").write_text(json.dumps(LAYOUTS[layout], indent=1))
    reviews = load_reviews(path)[:3]
    assert reviews["rating"].tolist() == [5, 1, 3]
    assert all(map(str.startswith, reviews["text"], [A, B, C]))


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"Nights": [1, 2, 3, 4, 5]}, "no column is clearly the rating"),
        ({"star_rating": [3.4, 3.4, 4.1, 4.1, 4.1], "own_star": [1, 2, 3, 4, 5]}, "ambiguous"),
    ],
)
def test_a_count_or_an_average_is_not_taken_for_the_rating(parquet, columns, message):
    rows = pd.DataFrame({"comment": [f"We slept well in room {n}." for n in range(5)]} | columns)
    with pytest.raises(ValueError, match=message):
        load_reviews(parquet(pd.concat([rows] * 4, ignore_index=True)))
