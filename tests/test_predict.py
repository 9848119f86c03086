import csv
import io
import json
from pathlib import Path

import pandas as pd
import pytest
from samples import made_up_reviews
from typer.testing import CliRunner

from reviewkit import load_model
from reviewkit.cli import app
from reviewkit.commands import predict as predicting
from reviewkit.data.formats import grid
from reviewkit.scoring.file import save_model

INPUTS = Path(__file__).with_name("inputs")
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
            list(csv.DictReader(io.StringIO(out.read_bytes().decode(), newline=""))),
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
    assert written.isna().all(axis=1).tolist() == [False, True, False, False, True]
    assert "2 have no text" in notes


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
        ("in.csv", "blurb\ngood\n\nbad\n", 3),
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
    rows, _ = predict("text,=note\n" + "".join(f"good,{cell}\n" for cell in cells))
    assert [row["'=note"] for row in rows] == [f"'{cell}" for cell in cells[:5]] + cells[5:]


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

    write_rows = predicting.write_rows
    monkeypatch.setattr(predicting, "write_rows", interrupt)
    assert (
        run("predict", model, INPUTS / "yelp.csv", "--out", tmp_path / "out.csv").exit_code == 130
    )
    assert not list(tmp_path.iterdir())
