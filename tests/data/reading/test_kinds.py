"""Kinds of file that are easy to misread, under other names and in other forms than the samples."""

import csv
import io
import json
import random

import openpyxl
import pandas as pd
import pytest
from samples import INPUTS
from typer.testing import CliRunner

from reviewkit import load_reviews
from reviewkit.data.errors import DataError
from reviewkit.data.reading.inspection import statement
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.sources import read, unrated_batches
from reviewkit.tools.cli import app

STARS = [5, 1, 4, 2, 3, 5, 1, 4]
GOOD = [f"The bed in room {n} was soft and wide" for n in range(8)]
BAD = [f"Lift number {n} rattled all night" for n in range(8)]
BOTH = [f"{good}\n{bad}" for good, bad in zip(GOOD, BAD, strict=True)]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        content = pd.DataFrame(content).to_csv(index=False) if type(content) is dict else content
        (path := tmp_path / "in").write_bytes(content.encode() if type(content) is str else content)
        return path

    return save


def outcome(path):
    try:
        return load_reviews(path).to_dict("list")
    except DataError:
        return "refused"


# Each sample's separator and encoding, and the code page of its language.
WESTERN = """pros_and_cons count_taken_for_stars score_overall quality_and_difficulty thumbs_total
stars_in_indonesian zero_is_unrated book_title_and_blank_isbn date_with_offset_and_zone qualtrics
header_after_index one_stated_scale shares_are_not_votes trustpilot_decoys fine_food imdb"""
FORMS = {f"{name}.csv": (",", "utf-8", "cp1252") for name in WESTERN.split()} | {
    "count_taken_for_stars.csv": (";", "utf-8", "cp1252"),
    "three_parts.tsv": ("\t", "utf-8", "cp1252"),
    "semicolon_cp1252.csv": (";", "cp1252", "cp1252"),
    "russian_names.csv": (";", "utf-8", "cp1251"),
    "long_texts_semicolons.csv": (";", "utf-8-sig", "cp1251"),
    "chinese_gbk.csv": (",", "gbk", "gbk"),
    "turkish_cp1254.csv": (",", "cp1254", "cp1254"),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_sample_reads_the_same_in_other_encodings_separators_and_cases(name, saved):
    separator, encoding, local = FORMS[name]
    content = io.StringIO((INPUTS / name).read_bytes().decode(encoding), newline="")
    names, *rows = csv.reader(content, delimiter=separator)
    expected, chance = outcome(INPUTS / name), random.Random(name)
    encodings = chance.sample([local, "utf-8", "utf-8-sig", "utf-16"], 4)
    cases = chance.sample([str.upper, str.lower, str.title, str], 4)
    for separator, encoding, case in zip(",;\t|", encodings, cases, strict=True):
        csv.writer(text := io.StringIO(), delimiter=separator).writerows([map(case, names), *rows])
        assert outcome(saved(text.getvalue().encode(encoding))) == expected, (separator, case)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("テントは五分で立ち、大雨でも濡れませんでした。", "cp932"),
        ("텐트가 오 분 만에 설치되고 비가 새지 않아요.", "cp949"),
    ],
)
def test_a_code_page_is_read_and_named_and_a_stray_byte_garbles_nothing(saved, text, encoding):
    content = "review,rating\n" + f"{text},5\n" * 3
    reading = read(saved(content.encode(encoding)))
    assert reading.reviews["text"][0] == text
    assert f"as {encoding.upper()}" in statement(reading)
    path = saved(content.encode() + b"A caf\xe9,4\n")
    with pytest.raises(DataError, match="utf-8:replace"):
        read(path)
    assert load_reviews(path, encoding="utf-8:replace")["text"][0] == text


@pytest.mark.parametrize(
    "names",
    [
        ("Positive_Review", "Negative_Review"),
        ("What do you like best?", "What do you dislike?"),
        ("Vorteile", "Nachteile"),
        ("Достоинства", "Недостатки"),
        ("comment", "cons", "pros"),
    ],
)
def test_the_parts_of_a_review_are_joined_with_or_without_ratings(saved, names):
    columns = dict(zip(names, [GOOD, BAD, ""], strict=False))
    assert load_reviews(saved(columns | {"score": STARS}))["text"].tolist() == BOTH
    [(batch, _)] = unrated_batches(saved(columns), "in.csv", Options())
    assert (batch.texts().tolist(), list(batch.rows)) == (BOTH, list(names))


def test_a_part_of_one_word_is_joined(saved):
    path = saved({"pros": [GOOD[0], ""], "cons": ["Pay", "Hours"], "rating": [4, 2]})
    assert load_reviews(path)["text"].tolist() == [f"{GOOD[0]}\nPay", "Hours"]


def test_unknown_parts_are_refused_with_the_option_that_joins_them(saved):
    path = saved({"hyvää": GOOD, "huonoa": BAD, "rating": STARS})
    with pytest.raises(DataError, match="--text 'hyvää,huonoa'"):
        read(path)
    for text in ["hyvää, huonoa", ["hyvää", "huonoa"]]:
        assert load_reviews(path, text=text)["text"].tolist() == BOTH
    twice = ["inspect", str(path), "--json", "--text", "hyvää", "--text", "huonoa"]
    assert json.loads(CliRunner().invoke(app, twice).stdout)["text_columns"] == ["hyvää", "huonoa"]


def test_one_aspect_is_not_taken_for_the_review(saved):
    with pytest.raises(DataError, match="--text comments_review,dosage_review"):
        read(saved({"comments_review": GOOD, "dosage_review": BAD, "rating": STARS}))


def test_every_command_names_the_text_that_it_left_unread(saved, capsys):
    path = saved({"review": GOOD, "extra": BAD, "reply": BOTH, "rating": STARS})
    list(unrated_batches(path, "in", Options(), announce=("text",)))
    inspected = CliRunner().invoke(app, ["inspect", str(path)]).stdout
    for said in (statement(read(path)), capsys.readouterr().err, inspected):
        assert "review text: 'extra' (to join it, give --text review,extra)" in said
    facts = json.loads(CliRunner().invoke(app, ["inspect", str(path), "--json"]).stdout)
    assert facts["unread"] == ["extra"]


@pytest.mark.parametrize(
    "columns",
    [
        {"awards": [0, 0, 5, 0, 1, 0, 2, 0]},
        {"verdict": ["Up", "Down"] * 4, "awards": [0, 0, 5, 0, 1, 0, 2, 0]},
        {"quality": STARS, "difficulty_rating": STARS[::-1]},
        {"quality": STARS, "difficulty": STARS[::-1]},
    ],
)
def test_a_count_or_a_part_score_is_not_taken_for_the_rating(saved, columns):
    with pytest.raises(DataError, match="--rating"):
        read(saved({"review": GOOD} | columns))


def test_a_word_for_no_rating_is_dropped_or_can_be_named(saved):
    reading = read(saved({"review": GOOD, "rating": [*STARS[:5], *["Not found"] * 3]}))
    assert reading.dropped == {"a rating that is not a number": 3}
    path = saved({"review": GOOD, "rating": [*STARS[:6], "Not found", "Hidden"]})
    assert read(path, Options(labels="Not found=none,Hidden=none")).dropped == {"no rating": 2}


def test_a_figure_that_cannot_be_read_is_not_a_word_for_no_rating(saved):
    with pytest.raises(DataError, match="--labels"):
        read(saved({"review": GOOD, "rating": ["1", "(1)", "0", "(1)"] * 2}))


def test_ratings_can_be_rounded(saved):
    path = saved({"review": GOOD[:4], "rating": [9.6, 2.5, 7.1, 8.8]})
    assert load_reviews(path, round_to=0.5)["rating"].tolist() == [9.5, 2.5, 7, 9]


@pytest.mark.parametrize(("odd", "kept"), [("4/5", 8), ("4/10", 7)])
def test_one_stated_scale_stays_only_if_it_is_that_of_the_rest(saved, odd, kept):
    assert len(load_reviews(saved({"review": GOOD, "rating": [*STARS[:7], odd]}))) == kept


def test_a_date_is_found_by_its_values(saved):
    days = [f"2024-03-{day}" for day in range(13, 21)]
    assert read(saved({"review": GOOD, "rating": STARS, "päivä": days})).columns["date"] == "päivä"


@pytest.mark.parametrize(
    ("head", "line", "bad"),
    [
        ("review,rating\n", '"Fine, really",5\n', '"A "dry" floor, they said",2\n'),
        ("review,rating\n", '"Fine, really",5\n', '"Never closed,2\n'),
        ("", '{"review": "Fine", "rating": 5}\n', '{"review": "Cut o\n'),
    ],
)
def test_a_few_malformed_lines_are_counted_but_never_skipped_when_scoring(saved, head, line, bad):
    reading = read(path := saved(head + (line * 150 + bad) * 2 + line))
    assert (len(reading.reviews), reading.dropped) == (301, {"a malformed line": 2})
    with pytest.raises(DataError, match="line 15"):
        list(unrated_batches(path, "in", Options()))
    with pytest.raises(DataError, match="line"):
        read(saved(head + (line * 5 + bad) * 2 + line))


def test_the_separator_can_be_given(saved):
    path = saved("review~rating\nGood, really~5\nBad, sadly~1\n")
    assert load_reviews(path, separator="~")["text"].tolist() == ["Good, really", "Bad, sadly"]


def test_sheets_with_one_header_are_one_table_and_merged_cells_fill_their_rows(saved):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("June")):
        sheet.append(["Product", "Review", "Scores"])
        sheet.append([None, None, "Food", "Overall"])
        sheet.append([sheet.title, GOOD[0], 2, 5])
        sheet.append([None, BAD[0], 3, 1])
        for cells in ("A1:A2", "B1:B2", "C1:D1", "A3:A4"):
            sheet.merge_cells(cells)
    book.save(content := io.BytesIO())
    reviews = load_reviews(saved(content.getvalue()))
    assert reviews["product"].tolist() == ["Sheet", "Sheet", "June", "June"]
    assert reviews["rating"].tolist() == [5, 1, 5, 1]
    book.create_sheet("Staff").append(["comment", "stars"])
    book.save(content := io.BytesIO())
    with pytest.raises(DataError, match="--sheet one of 'Sheet', 'June', 'Staff'"):
        read(saved(content.getvalue()))


def test_partitioned_parquet_has_the_columns_of_its_folders(tmp_path):
    rows = pd.DataFrame({"text": GOOD, "rating": STARS, "product": ["a b", "c"] * 4})
    rows.to_parquet(tmp_path / "all", partition_cols=["product", "rating"])
    assert (
        load_reviews(tmp_path / "all").sort_values("text").values.tolist() == rows.values.tolist()
    )
