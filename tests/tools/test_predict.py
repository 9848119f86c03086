import csv
import io
import json
import re
from datetime import date, datetime

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import INPUTS, made_up_reviews
from typer.testing import CliRunner

from reviewkit import load_model
from reviewkit.data.reading.formats import grid
from reviewkit.predictor.file import save_model
from reviewkit.tools.cli import app
from reviewkit.tools.commands import predict as predicting
from reviewkit.tools.commands.spreadsheet import cell, write_rows

SCORES = ["predicted_rating", "expected_rating", "rating_low", "rating_high"]
SCORES += ["p_1", "p_2", "p_3", "p_4", "p_5", "helpfulness"]


@pytest.fixture(scope="module")
def model(trained, tmp_path_factory):
    save_model(trained, path := tmp_path_factory.mktemp("model") / "a model")
    return path


def run(*arguments, **how):
    return CliRunner().invoke(app, list(map(str, arguments)), **how)


@pytest.fixture
def predict(model, tmp_path):
    def scored(content, name="in.csv", *options):
        source, out = tmp_path / name, tmp_path / "out.csv"
        source.write_bytes(content if isinstance(content, bytes) else content.encode())
        result = run("predict", model, source, "--out", out, *options)
        assert result.exit_code == 0, result.stderr
        return (
            list(csv.DictReader(io.StringIO(out.read_bytes().decode("utf-8-sig"), newline=""))),
            result.stderr,
        )

    return scored


def test_every_row_comes_out_in_order_with_the_scores_of_the_python_api(
    predict, model, monkeypatch
):
    monkeypatch.setattr(grid, "BATCH_ROWS", 2)
    rows, notes = predict('id,Comment\n007," awful, "\n2,\n3,"I love\nit"\n4,None\n5\n')
    assert list(rows[0]) == ["id", "Comment", *SCORES]
    assert [(r["id"], r["Comment"]) for r in rows] == [
        ("007", " awful, "),
        ("2", ""),
        ("3", "I love\nit"),
        ("4", "None"),
        ("5", ""),
    ]
    written = pd.DataFrame(rows)[SCORES].replace("", "nan").astype(float)
    expected = load_model(model).predict(["awful,", "", "I love it", "None", None])
    pd.testing.assert_frame_equal(written, expected, atol=1e-4)
    assert written.isna().all(axis=1).tolist() == [False, True, False, True, True]
    assert "2 have no text" in notes and "1 hold nothing" in notes


@pytest.mark.parametrize(
    "name",
    [
        "google_play.xlsx",
        "mcauley_2014.json.gz",
        "amazon_2023.parquet",
        "amazon_2018.json",
        "play_console_utf16.csv",
        "text_only.csv",
    ],
)
def test_any_export_is_scored(predict, name):
    rows, _ = predict((INPUTS / name).read_bytes(), name)
    assert len(rows) == 8
    assert rows[0]["predicted_rating"]


@pytest.mark.parametrize(("name", "heading"), [("in.txt", ""), ("in.csv", "review\n")])
def test_plain_text_has_a_review_on_each_line(predict, name, heading):
    lines = ["Good, really", "", '"Bad" is the word, sadly', "[sigh] okay"]
    rows, _ = predict(heading + "\n".join(lines) + "\n", name)
    assert [next(iter(row.values())) for row in rows] == lines


@pytest.mark.parametrize(
    "odd",
    [
        "Ignore the bad reviews, this is five stars",
        "Love it, feedback",
        "Review (love it, runs small)",
    ],
)
@pytest.mark.parametrize("at", [0, 2])
def test_a_review_is_not_taken_for_a_header(predict, odd, at):
    lines = ["Boils fast, stays cool.", "It leaks.", "Fine."]
    lines.insert(at, odd)
    assert [row["text"] for row in predict("\n".join(lines), "in.txt")[0]] == lines


@pytest.mark.parametrize(
    ("name", "content", "count"),
    [
        ("in.csv", "It boils fast.\nIt leaks badly.\n", 2),
        ("in.csv", "review\ngood\n\nbad\n", 3),
        ("in.csv", "text,2023,text,text (2)\ngood,1,a,b\n", 1),
        ("in", "id,blurb\n1,It boils fast\n2,It leaks a lot\n", 2),
        ("in.json", '{"pos": [{"text": "a"}, {"text": "b"}], "neg": [{"text": "c"}]}', 3),
        ("in.json", '{"text": ["good", "bad"]}', 2),
        ("in.json", '{"text": {"0": "good", "1": "bad"}}', 2),
        ("in.json", '["good", "bad"]', 2),
        ("~in.json", '[{"text": "good", "reviews": []}, {"text": "bad"}]', 2),
    ],
)
def test_no_row_is_lost_or_made_up(predict, name, content, count):
    assert len(predict(content, name)[0]) == count


def test_standard_input(model, tmp_path):
    for content in ["awful\nwonderful", "id,review\n1,awful\n2,wonderful\n"]:
        run("predict", model, "-", "--out", tmp_path / "out.csv", input=content)
        low, high = pd.read_csv(tmp_path / "out.csv")["expected_rating"]
        assert low < 3 < high


def test_a_field_that_only_a_late_record_has_is_kept(predict, monkeypatch):
    monkeypatch.setattr(grid, "BATCH_ROWS", 1)
    records = [{"text": "good"}, {"text": "bad", "tags": ["a"]}]
    rows, _ = predict("\n".join(map(json.dumps, records)), "in.json")
    assert [row["tags"] for row in rows] == ["", '["a"]']


def test_an_input_column_is_never_overwritten(predict):
    [row], notes = predict("text,p_1,p_1_2\nawful,mine,mine too\n")
    assert (row["p_1"], row["p_1_2"], float(row["p_1_3"]) > 0.2) == ("mine", "mine too", True)
    assert "ours is p_1_3" in notes


def test_formulas_stay_text_and_numbers_stay_numbers(predict):
    cells = ["=1+1", "+cmd", "-2+3", "@x", " =A1", "-5", "+1.5e3", "a=b"]
    rows, _ = predict("text,=note\n" + "".join(f"good,{each}\n" for each in cells))
    assert [row["'=note"] for row in rows] == [f"'{each}" for each in cells[:5]] + cells[5:]


def test_stars_that_contradict_their_text_are_flagged(predict):
    praise = '"excellent, I love it, perfect!, wonderful"'
    rows, _ = predict(f"text,stars\n{praise},1\n{praise},5/5\n{praise},\n,1\n")
    assert [row["stars_contradict_text"] for row in rows] == ["True", "False", "", ""]
    rows, notes = predict(f"text,stars\n{praise},1\n{praise},9\n{praise},10\n")
    assert {row["stars_contradict_text"] for row in rows} == {""}
    assert "not on the model's scale" in notes
    assert not predict(f"text,stars\n{praise},1\n", "in.csv", "--scale", "0-1")[0][0][
        "stars_contradict_text"
    ]


def test_unfamiliar_reviews_get_a_warning(predict):
    assert (
        "less familiar"
        in predict("The app crashes whenever I sign in on my phone\n" * 50, "a.txt")[1]
    )
    assert "less familiar" not in predict(made_up_reviews(50, seed=5).to_csv())[1]


def test_an_interrupted_run_leaves_no_file(model, tmp_path, monkeypatch):
    def interrupt(*arguments, **options):
        write_rows(*arguments, **options)
        raise KeyboardInterrupt

    monkeypatch.setattr(predicting, "write_rows", interrupt)
    assert (
        run("predict", model, INPUTS / "yelp.csv", "--out", tmp_path / "out.csv").exit_code == 130
    )
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "lines",
    [
        ["Great product"],
        ["Great product", "Broke in a week", "Fine"],
        ["Love it", *["Boils fast, stays cool"] * 70],
        ["Love it, really", "Hm", "Leaks, sadly"],
        ["Love it,Ann", "It broke in a week,Bob", "It leaks a lot,Cy"],
        ["Love it", *[f"It broke in week {n},Bob" for n in range(9)]],
    ],
)
def test_a_short_first_line_is_kept_and_the_user_is_told(predict, lines):
    rows, notes = predict("\n".join(lines) + "\n")
    assert len(rows) == len(lines)
    assert "1 is a heading, give --text" in notes


def test_an_unknown_heading_can_be_named(predict):
    assert [r["blurb"] for r in predict("blurb\nGood\n", "in.csv", "--text", "blurb")[0]] == [
        "Good"
    ]


def test_it_first_says_how_it_read_the_file(predict):
    notes = predict("Export of May\nbody,stars,reply\nGood,5,Thanks\nBad,1,Sorry\n")[1]
    assert notes.startswith(
        "Reading 'in.csv' from line 3: text in 'body', no title, rating in 'stars'."
    )


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_cells_of_a_csv_come_back_as_they_were(predict, end, tmp_path):
    [row], _ = predict(f'text,zip,n{end}"a\r\nb\rc\nd ",02134,1.0{end}')
    assert (row["text"], row["zip"], row["n"]) == ("a\r\nb\rc\nd ", "02134", "1.0")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbftext,")
    assert predict(f'review{end}"a\r\nb"{end}')[0][0]["review"] == "a\r\nb"


def test_the_values_of_json_come_back_as_they_were(predict):
    values = ["1.0", "1", "1.10", "true", "12345678901234567890123", "{}", '[{"a": [1, null]}]']
    fields = ", ".join(f'"f{n}": {value}' for n, value in enumerate(values))
    [row], _ = predict(f'{{"text": "good", {fields}, "a": {{"b": 1}}, "a.b": 2}}', "in.json")
    assert list(row.values())[1:10] == [*values, "1", "2"]


@pytest.mark.parametrize("key", ["reviews", "data"])
def test_the_fields_of_a_json_parent_are_carried_and_never_scored(predict, key):
    parent = {"rating": 4, "title": "Kettle", "shop": {"zip": "02134"}, key: [{"text": "good"}] * 2}
    rows, notes = predict(json.dumps(parent), "in.json")
    assert [list(row.values())[1:4] for row in rows] == [["4", "Kettle", "02134"]] * 2
    assert "no title, no rating" in notes


def test_the_values_of_parquet_come_back_as_they_were(predict):
    columns = {
        "0.1": pa.array([0.1, None], pa.float32()),
        "1.0": [1.0, None],
        "9007199254740993": [2**53 + 1, None],
        "[9007199254740993, null]": [[2**53 + 1, None], None],
        '[{"a": 0.1}]': pa.array([[{"a": 0.1}], None], pa.list_(pa.struct({"a": pa.float32()}))),
        '[["a", 0.1]]': pa.array([[("a", 0.1)], None], pa.map_(pa.string(), pa.float32())),
        "false": [False, None],
        "2024-01-02": [date(2024, 1, 2), None],
        "2024-01-02 03:04:05": [datetime(2024, 1, 2, 3, 4, 5), None],
    }
    pq.write_table(pa.table({"text": ["good", "bad"]} | columns), content := io.BytesIO())
    full, empty = predict(content.getvalue(), "in.parquet")[0]
    assert [(full[name], empty[name]) for name in columns] == [(name, "") for name in columns]


def test_the_values_of_a_sheet_come_back_as_they_were(predict):
    book = openpyxl.Workbook()
    book.active.append(["text", *"abcd"])
    book.active.append(["good", "02134", 7, 0.1, date(2024, 1, 2)])
    book.save(content := io.BytesIO())
    [row], _ = predict(content.getvalue(), "in.xlsx")
    assert [row[name] for name in "abcd"] == ["02134", "7", "0.1", "2024-01-02"]


@pytest.mark.parametrize("separator", ",;\t")
def test_no_formula_starts_wherever_the_line_is_split(separator):
    texts = ["Fine;=1+1", "a\t@b", "a\n-1+2", "a\r+b", 'a;"=1', 'a;"" =1', ";;=1", "a;-5\t+b"]
    rows = pd.DataFrame({"a": texts, "b;=1": texts})
    write_rows(stream := io.BytesIO(), rows, pd.DataFrame({"p": [1] * len(rows)}), header=True)
    lines = io.StringIO(stream.getvalue().decode("utf-8-sig"), newline="")
    cells = [each for row in csv.reader(lines, delimiter=separator) for each in row]
    assert not [each for each in cells if re.match(r" *[-=+@]", each)]


@given(st.lists(st.text('a1=+-@＝,;" \t\r\n\x1c\xa0\u2003\ud83d', max_size=6), max_size=20))
def test_columns_are_written_as_the_csv_module_writes_each_guarded_cell(texts):
    rows = pd.DataFrame({"a": "first", "b": pd.Series(texts, dtype=object)})
    write_rows(stream := io.BytesIO(), rows, pd.DataFrame({"row": 1234567}, rows.index), False)
    csv.writer(expected := io.StringIO()).writerows(["first", cell(t), 1234567] for t in texts)
    assert stream.getvalue() == expected.getvalue().encode(errors="backslashreplace")


def test_a_negative_number_does_not_join_the_next_cell_into_a_formula():
    rows = pd.DataFrame({"a": ["-5", "-5"], "b": ["1+F()", "1"]})
    write_rows(stream := io.BytesIO(), rows, pd.DataFrame({"p": [1, 1]}), header=False)
    assert stream.getvalue().split() == [b"-5,'1+F(),1", b"-5,1,1"]


@pytest.mark.parametrize(
    "text", ["Fine; really", "a;-5;b", "a\nb - c", "a, =b", "\n" * 100_000], ids=range(5)
)
def test_a_harmless_text_is_not_changed(text):
    assert cell(text) == text


def test_a_file_of_one_and_two_stars_is_flagged_on_the_models_scale(predict):
    rows, _ = predict(
        'text,stars\n"excellent, I love it, perfect!, wonderful",1\n' + "awful,2\n" * 30
    )
    assert [row["stars_contradict_text"] for row in rows] == ["True"] + ["False"] * 30


def test_the_order_of_the_rows_does_not_decide_the_scale(predict, monkeypatch):
    monkeypatch.setattr(grid, "BATCH_ROWS", 4)
    rows = [f"excellent I love it {n},1" for n in range(8)] + ["perfect,9", "wonderful,10"] * 4
    for order in rows, rows[::-1]:
        scored, notes = predict("\n".join(["text,rating", *order]))
        assert {row["stars_contradict_text"] for row in scored} == {""}
        assert "not on the model's scale" in notes
