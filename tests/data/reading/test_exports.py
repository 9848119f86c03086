"""Files in the shapes of real exports, each with the table or the refusal that it must give."""

import json

import pandas as pd
import pytest
from samples import INPUTS
from typer.testing import CliRunner

from reviewkit import load_reviews
from reviewkit.tools.cli import app

EXPECTED = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))
A, B, C = "Boils fast and stays cool.", "The hinge snapped in a week.", "Fine, if a little loud."


@pytest.mark.parametrize("name", [name for name in EXPECTED if "rows" in EXPECTED[name]])
def test_an_export_is_read(name):
    reviews, expected = load_reviews(INPUTS / name), EXPECTED[name]
    assert reviews["rating"].tolist() == expected["ratings"]
    assert reviews["text"][0] == expected["first_text"]
    for column in {"helpful_votes", "total_votes"} & set(expected):
        found = reviews.get(column, [None] * len(reviews))
        assert [None if pd.isna(count) else count for count in found] == expected[column]
    facts = json.loads(CliRunner().invoke(app, ["inspect", str(INPUTS / name), "--json"]).stdout)
    assert (
        facts["rows_read"] - sum(facts["dropped"].values())
        == facts["rows_kept"]
        == expected["rows"]
    )
    assert facts["scale"] == sorted(set(expected["ratings"]))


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
