import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from samples import INPUTS, SAVED_MODELS, made_up_reviews
from typer.testing import CliRunner

from reviewkit import load_model
from reviewkit.data.corpus import corpus_of, prepare
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.sources import read
from reviewkit.predictor import train
from reviewkit.predictor.file import save_model
from reviewkit.tools.cli import app


@pytest.fixture(scope="module")
def model(trained, tmp_path_factory):
    save_model(trained, path := tmp_path_factory.mktemp("model") / "a model")
    return path


def run(*arguments, **how):
    return CliRunner().invoke(app, list(map(str, arguments)), **how)


@pytest.mark.parametrize(
    ("dropped", "column"),
    [
        ([], "helpfulness"),
        (["total_votes"], "expected_helpful_votes"),
        (["total_votes", "helpful_votes"], "p_2"),
    ],
)
def test_train_scores_the_test_reviews_and_then_learns_them(parquet, tmp_path, dropped, column):
    rows = made_up_reviews(400, (1, 1.5, 2)).drop(columns=[*dropped, "product"])
    rows["split"] = ["train", "train", "validation", "test"] * 100
    rows.loc[3::4, "text"] += " Zorbo"
    trained = run("train", source := parquet(rows), "--out", tmp_path / "m").stdout
    save_model(
        train.tested(corpus := prepare(source), train.rating_part(corpus.known, None)),
        tmp_path / "before",
    )
    evaluated = run("evaluate", tmp_path / "before", source).stdout
    scores, left_out = evaluated.split("\n\nLeft out: ")
    assert trained.startswith(scores) and "from before that refit" in trained
    assert left_out.startswith("300 reviews that the model learned from")
    assert "zorbo" in load_model(tmp_path / "m").stack.terms.words_
    assert list(load_model(tmp_path / "m").predict(["good"]))[-1] == column


def test_evaluate_refuses_the_reviews_that_the_model_learned_from(parquet, tmp_path):
    rows = made_up_reviews(300)
    rows.loc[:99, "text"] = rows["title"].fillna("okay")
    run("train", parquet(rows), "--out", tmp_path / "m")
    again = rows.assign(text=rows["text"].str.upper()).drop(columns="title")
    result = run("evaluate", tmp_path / "m", parquet(again))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "learned from 300 of the 300" in result.stderr

    others = made_up_reviews(300, seed=1)
    others.loc[:99, "text"] = "okay"  # Anybody may write that.
    assert "The ratings of 300 reviews" in run("evaluate", tmp_path / "m", parquet(others)).stdout


def test_an_old_file_says_that_it_cannot_know_what_it_learned(parquet):
    old = SAVED_MODELS / "version_1.reviewkit"
    assert "cannot know" in run("evaluate", old, parquet(made_up_reviews())).stdout.split("\n")[0]


def test_the_first_line_says_whether_the_model_beats_a_guess(parquet, tmp_path):
    rows = made_up_reviews(400)
    noise = rows.assign(rating=rows["rating"].sample(frac=1, random_state=0).values)
    lines = [run("train", parquet(r), "--out", tmp_path / "m").stdout for r in (rows, noise)]
    assert lines[0].startswith("The model clearly beats a guess")
    assert lines[1].startswith("The model is not clearly better than a guess")


def test_a_handful_of_right_answers_is_not_certainty(model, parquet):
    rows = pd.DataFrame({"text": [f"excellent, perfect! wonderful {n}" for n in range(6)]})
    shown = run("evaluate", model, parquet(rows.assign(rating=5))).stdout
    assert "too few reviews (6)" in shown.split("\n")[0]
    assert "100.0% (61.0% to 100.0%)" in shown  # Wilson: 6 / (6 + 1.96²)


def test_a_stated_scale_holds_though_no_review_has_its_top_rating(parquet, tmp_path):
    source = parquet(made_up_reviews(300, (1, 2, 3, 4)))
    run("train", source, "--out", tmp_path / "m", "--scale", "1-5")
    assert "4 of 5" in run("explain", tmp_path / "m", "excellent, perfect!").stdout
    assert run("evaluate", tmp_path / "m", parquet(made_up_reviews(seed=1))).exit_code == 0


def test_the_default_data_can_be_split_without_its_products(parquet):
    reading = read(parquet(made_up_reviews()), Options(product="none"))
    assert corpus_of(reading, "clothing").split.method.startswith("random within each rating")


def test_a_tilde_is_the_home_folder_in_every_path(model, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(model.parent)
    shutil.copy(model, tmp_path / "m")
    shutil.copy(INPUTS / "yelp.csv", tmp_path)
    assert run("predict", "~/m", "~/yelp.csv", "--out=~/out.csv").exit_code == 0
    assert (tmp_path / "out.csv").exists() and not Path("~").exists()


@pytest.mark.parametrize("scale", [range(11), (0, 1), (1, 2.5, 5)])
def test_evaluate_refuses_a_different_scale(model, parquet, scale):
    result = run("evaluate", model, parquet(made_up_reviews(50, scale)))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "different scale" in result.stderr


def test_five_stars_are_not_the_lower_half_of_ten_points(parquet, tmp_path):
    run("train", parquet(made_up_reviews(300, range(1, 11))), "--out", tmp_path / "m")
    five = parquet(made_up_reviews(50))
    assert run("evaluate", tmp_path / "m", five).exit_code == 2
    assert run("evaluate", tmp_path / "m", five, "--scale", "1-10").exit_code == 0


def test_the_output_may_not_replace_an_input(model):
    assert "one of the inputs" in run("predict", model, INPUTS / "yelp.csv", "--out", model).stderr
    assert "their folder" in run("train", model.parent, "--out", model.parent / "a.csv").stderr


def test_explain(model):
    shown = run("explain", model, "-Wonderful, but flimsy").stdout
    assert re.search(r"Stars +\d of 5.*\n90% range +\d to \d\nHelpfulness +\d+% of voters", shown)
    assert re.search("Pushed up +'Wonderful' \\+.*\nPushed down +'flimsy' -", shown)
    assert "cannot tell" in run("explain", model, "zzqx").stdout
    assert run("explain", INPUTS / "yelp.csv", "good").exit_code == 2
