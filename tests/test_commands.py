import re
from pathlib import Path

import pytest
from samples import made_up_reviews
from typer.testing import CliRunner

from reviewkit import load_model
from reviewkit.cli import app
from reviewkit.scoring.file import save_model

INPUTS = Path(__file__).with_name("inputs")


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
def test_train_prints_the_scores_that_evaluate_finds_on_the_same_rows(
    parquet, tmp_path, dropped, column
):
    rows = made_up_reviews(400, (1, 1.5, 2)).drop(columns=[*dropped, "product"])
    rows["split"] = ["train", "train", "validation", "test"] * 100
    trained = run("train", parquet(rows), "--out", tmp_path / "m").stdout
    evaluated = run("evaluate", tmp_path / "m", parquet(rows[3::4], "test.parquet")).stdout
    assert "majority class" in evaluated
    assert trained.startswith(evaluated.rstrip())
    assert list(load_model(tmp_path / "m").predict(["good"]))[-1] == column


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
    assert "base rates" in run("explain", model, "zzqx").stdout
    assert run("explain", INPUTS / "yelp.csv", "good").exit_code == 2
