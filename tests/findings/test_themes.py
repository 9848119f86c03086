"""Themes. Unless a test is marked `hub`, its encoder only counts words."""

import json
from pathlib import Path

import pandas as pd
import pytest
from brief_samples import shop, word_counting_model

import reviewkit
from reviewkit.data.errors import DataError
from reviewkit.findings.briefing import brief_with
from reviewkit.findings.themes import file, finding
from reviewkit.findings.themes.complaints import read_clauses, with_complaints
from reviewkit.findings.themes.discovery import words_of_fault
from reviewkit.findings.themes.file import Theme, read_themes, themes_text
from reviewkit.findings.themes.likeness import Encoders, terms
from reviewkit.findings.themes.matching import candidates, match, worth_reading
from reviewkit.findings.themes.phrases import commonest

KNOWN_FAULTS = Path(__file__).parents[1] / "known_faults"
MOTOR = "Complaints that mention “motor”"


def brief(reviews, given=()):
    return brief_with(word_counting_model(), reviews.drop(columns=["helpful_votes", "date"]), given)


def as_clauses(texts):
    table = pd.DataFrame({"row": range(len(texts)), "clause": texts, "stack_stars": 1})
    return table.assign(is_foreign=False, may_complain=True)


def hearing(stars):
    encoders = Encoders(word_counting_model())
    encoders.stars = lambda texts, _: [stars] * len(texts)
    return encoders


def matched(clauses, themes, stars=2):
    """Each clause's themes."""
    found = match(candidates(as_clauses(clauses)), themes, hearing(stars))
    return [sorted(found["theme"][found["row"] == row]) for row in range(len(clauses))]


def test_each_fault_gets_its_name_and_all_its_reviews(small_catalogue):
    found, texts = brief(reviews := shop(400)), reviews["text"]
    words = {"Leaks": "lid", "Battery life": "battery", "Skin reaction": "rash", MOTOR: "motor"}
    counts = {name: texts.str.contains(word).sum() for name, word in words.items()}
    assert dict(found.themes[["theme", "reviews"]].values) == counts
    assert found.themes["theme"][0] == "Leaks" and "lid leaks" in found.themes["quote_1"][0]
    assert found.themes["theme"][found.themes["grave"]].tolist() == ["Skin reaction"]
    assert all(clause in texts[row] for row, clause in found.mentions[["row", "clause"]].values)


def test_a_rare_fault_keeps_its_place_if_it_is_grave_or_sits_on_one_product(
    small_catalogue, monkeypatch
):
    monkeypatch.setattr(finding, "MOST_THEMES", 5)
    parts = {"lid leaks": 60, "battery drains": 50, "motor rattles": 40, "handle rattles": 30}
    parts |= {"spout rattles": 20, "roof leaks rain": 12, "rash on my skin": 6}
    clauses = as_clauses([part for part, n in parts.items() for _ in range(n)])
    products = clauses["clause"].str.contains("roof").map({True: "shed", False: "jug"})
    reviews = pd.DataFrame({"text": "x", "scaled_rating": 0, "product": products})
    names = [
        theme.name for theme in finding.choose(clauses, candidates(clauses), reviews, hearing(1))
    ]
    assert names == ["Skin reaction", "Leaks", "Battery life", MOTOR, "Leaking roof"]


def test_a_word_of_fault_is_no_brand_and_no_verdict(small_catalogue):
    complaints, others = ["the Zorbo magnetron is horrible"] * 9, ["my Zorbo is fine"] * 9
    assert words_of_fault(complaints, others, times=5) == {"magnetron"}


def test_a_mild_clause_with_no_word_of_a_fault_is_read_only_for_a_users_own_theme(small_catalogue):
    table = candidates(as_clauses(["its lid leaks", "we had picnics"]).assign(stack_stars=3))
    assert worth_reading(table, file.bundled("catalogue"))["row"].tolist() == [0]
    assert len(worth_reading(table, [Theme("Outings", ("lunch in the park",))])) == 2


def test_a_fault_that_was_not_chosen_still_draws_its_own_clauses(small_catalogue):
    leaks = file.bundled("catalogue")[:1]
    assert matched(["the lid leaks", "the roof leaks"], leaks) == [["Leaks"], []]


def test_an_own_theme_takes_the_place_of_the_fault_that_it_means(small_catalogue):
    given = [Theme("Drips", ("the lid leaks",)), Theme("Unheard of", ("courier parcel",))]
    found = brief(reviews := shop(300), given)
    assert dict(found.themes[["theme", "reviews"]].values) == {
        "Drips": reviews["text"].str.contains("lid").sum(),
        "Unheard of": 0,
    }


def test_a_broad_own_theme_gains_the_catalogues_wordings(small_catalogue):
    assert matched(["it drains fast"], [Theme("Poor battery life", ("battery drains",))]) != [[]]


def test_an_excluded_wording_keeps_its_like_out(small_catalogue):
    clauses, wordings = ["the lid leaks", "the lid leaks steam"], ("the lid leaks",)
    assert matched(clauses, [Theme("Drips", wordings)]) == [["Drips"], ["Drips"]]
    assert matched(clauses, [Theme("Drips", wordings, ("lid leaks steam",))]) == [["Drips"], []]


def test_a_mild_clause_must_be_surer_of_its_theme(small_catalogue):
    clauses, leaks = (
        ["the lid leaks", "the glass lid leaks steam slowly sometimes overnight"],
        file.bundled("catalogue")[:1],
    )
    assert matched(clauses, leaks, stars=1.4) == [["Leaks"], ["Leaks"]]
    assert matched(clauses, leaks, stars=2.8) == [["Leaks"], []]


def test_x_and_y_counts_under_both(small_catalogue):
    found = matched(["lid leaks and battery drains"], file.bundled("catalogue"))
    assert found == [["Battery life", "Leaks"]]


def test_praise_and_a_fault_that_was_only_feared_are_no_complaints():
    text = "The lid leaks. I was worried that the lid leaks. I love it."
    found = read_clauses(pd.DataFrame({"text": [text], "document": text}), word_counting_model())
    found = with_complaints(found, Encoders(word_counting_model()))
    assert found["is_complaint"].tolist() == [True, False, False]


def test_a_denied_word_is_another_term():
    assert terms("isn’t tight") == ["not", "not_tight", "not not_tight"]


def test_the_commonest_things_said_are_counted_by_review_and_hold_no_rare_word():
    clauses = ["it is too tight", "Too tight!", "too tight", "runs small"] * 3 + ["ask Zebulon"] * 4
    rows = [0, 0, 1, 2, 3, 3, 4, 5, 6, 6, 7, 8, 9, 9, 9, 9]
    found = commonest(pd.DataFrame({"row": rows, "clause": clauses}))
    assert found == [("too tight", 6), ("runs small", 3)]


def test_the_catalogue_is_large_and_gives_no_wording_two_faults():
    catalogue = file.bundled("catalogue")
    wordings = [text for each in catalogue + file.bundled("no_fault") for text in each.wordings]
    assert len(catalogue) >= 150 and len(wordings) == len(set(wordings))
    assert "Injury" in [each.name for each in catalogue if each.is_grave]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_themes_file_reads_back(tmp_path, encoding):
    themes = [Theme("#fail: it leaks:", ("- odd", "a: b"), ("no",), True), Theme("电池", ("不好",))]
    (path := tmp_path / "t.txt").write_text(themes_text(themes), encoding)
    assert read_themes(path) == themes


@pytest.mark.parametrize(
    "content",
    [
        "#2 lid:\r\n* it won’t close at all\r\n".encode("cp1252"),
        "# A note\n#2 lid\n\uf0b7\tit won’t close at all".encode(),
        "#2 lid:\n  • it won’t close\n    at all\n".encode(),
        "#2 lid:\no\tit won’t close\nat all\n".encode(),
    ],
)
def test_a_themes_file_is_read_as_people_save_it(tmp_path, content):
    (path := tmp_path / "t.txt").write_bytes(content)
    assert read_themes(path) == [Theme("#2 lid", ("it won’t close at all",))]


@pytest.mark.parametrize(
    "content", [b"", b"- no name", b"No examples:", b"A:\n- it came from\nAmazon\n- late"]
)
def test_a_bad_themes_file_is_refused(tmp_path, content):
    (path := tmp_path / "t.txt").write_bytes(content)
    with pytest.raises(DataError, match="Put each theme's name on a line"):
        read_themes(path)


@pytest.mark.hub
@pytest.mark.parametrize(
    ("name", "faults"),
    [
        (
            "categories",
            {"late": "Late delivery", "price": "Too expensive", "manual": "Poor instructions"},
        ),
        ("shapes", {"late": "Late delivery", "leak": "Leaks", "paint": "Rust or peeling"}),
    ],
)
def test_known_faults_are_found_in_reviews_of_every_shape(name, faults, tmp_path):
    reviews = pd.read_csv(KNOWN_FAULTS / f"{name}.csv")
    truth = json.loads((KNOWN_FAULTS / f"{name}.truth.json").read_text())
    found = reviewkit.brief(reviews)
    for fault, theme in faults.items():
        real = {row for row, own in enumerate(truth) if fault in own}
        said = set(found.mentions["row"][found.mentions["theme"] == theme])
        assert len(said & real) >= len(real) / 2 and len(said - real) <= 0.1 * len(said), theme
    (path := tmp_path / "themes.txt").write_text(themes_text(found.chosen), "utf-8")
    assert reviewkit.brief(reviews, path).mentions.equals(found.mentions)


@pytest.mark.hub
def test_the_real_encoders_keep_opposites_apart_and_count_only_complaints():
    expected = {
        "Delivery took three weeks.": ["Late delivery"],
        "Die Lieferung kam drei Wochen zu spät.": ["Late delivery"],
        "The arm holes were far too big.": ["Too big or loose"],
        "The arm holes were too tight and the wool is itchy.": ["Itchy", "Too small or tight"],
        "I thought it would be itchy, it is not.": [],
        "It is not tight at all.": [],
        "Very disappointed.": [],
    }
    themes = {each.name: each.wordings for each in file.bundled("catalogue") if "Too" in each.name}
    themes |= {"Late delivery": ["it took three weeks to arrive"], "Itchy": ["the fabric is itchy"]}
    said = reviewkit.brief(pd.DataFrame({"text": list(expected)}), themes).mentions
    found = {text: sorted(said["theme"][said["row"] == at]) for at, text in enumerate(expected)}
    assert found == expected
