import json

import pandas as pd
import pytest
from samples import made_up_reviews
from social_samples import TABLES
from typer.testing import CliRunner

from reviewkit.predictor.encoder import extra
from reviewkit.tools.cli import app
from reviewkit.tools.report.notebooks import appendix

TWO = "Samsung's camera is great but Apple's battery is awful"
ARTICLE = TABLES["articles"].query("mobile == 1")["text"].iloc[0]


@pytest.fixture
def brands(social, tmp_path):
    def run(content, *options, name="in.csv"):
        (tmp_path / name).write_text(content, "utf-8")
        out = tmp_path / "out.csv"
        result = CliRunner().invoke(
            app, ["brands", str(tmp_path / name), "--out", str(out), *options]
        )
        assert result.exit_code in (0, 2), result.exception
        return result, pd.read_csv(out, dtype=str, keep_default_na=False) if out.exists() else None

    return run


def test_a_row_for_each_text_and_brand_and_one_for_a_text_with_none(brands):
    posts = [TWO, "=the cricket recipe", "", "सैमसंग फोन बहुत अच्छा है", "LG 很 好 的"]
    table = pd.DataFrame({"id": ["01", "02", "03", "04", "05"], "Tweet": posts, "brand": "x"})
    result, rows = brands(table.to_csv(index=False))
    assert list(rows) == [*table, "language", "topic", "brand_2", "sentiment", "confidence"]
    assert rows[["id", "language", "brand_2", "sentiment"]].to_numpy().tolist() == [
        ["01", "English", "Samsung", "positive"],
        ["01", "English", "Apple", "negative"],
        ["02", "English", "", ""],
        ["03", "", "", ""],
        ["04", "Hindi", "Samsung", "positive"],
        ["05", "other", "LG", ""],
    ]
    assert list(rows["topic"][1:3]) == ["mobile-tech", "other"]
    assert rows["Tweet"][2] == "'=the cricket recipe"
    assert "Samsung 2 50.0% +1.00 Apple 1 25.0% -1.00 LG 1 25.0% -" in " ".join(
        result.stdout.split()
    )


@pytest.mark.parametrize("content", ["nothing here at all\n", "https://a.example\n"])
def test_a_file_without_any_brand_is_written_whole(brands, content):
    result, rows = brands(content, "--headlines", "--gloss", name="in.txt")
    assert (len(rows), "No text names a brand" in result.stdout) == (1, True)


def test_the_tweet_is_read_and_closing_hashtags_do_not_take_its_opinion(brands):
    bio = "Father of two, Nokia fan and blogger from the far north of the country"
    result, rows = brands(f'description,tweet\n"{bio}","My Samsung, awful #Apple #iPhone"\n')
    assert (list(rows["brand"]), rows["sentiment"][0]) == (["Samsung", "Apple"], "negative")
    assert rows["sentiment"][1] != "negative" and "tweet" in result.stdout


def test_a_short_first_sentence_is_not_taken_for_a_heading(brands):
    assert list(brands("Samsung is bad\nI love Apple\n")[1]["brand"]) == ["Samsung", "Apple"]


def test_headlines_and_glosses_are_added_where_they_apply(brands):
    records = [{"text": ARTICLE}, {"text": "mera Nokia bahut kharab hai", "more": 1}]
    _, rows = brands(
        json.dumps(records), "--headlines", "--gloss", "--translate-first", name="in.json"
    )
    assert rows["headline"][0].startswith("Nokia shows its new") and rows["headline"][1] == ""
    assert rows["gloss"][0] == "" and "awful" in rows["gloss"][1]
    assert (rows["sentiment"][1], rows["more"][1]) == ("negative", "1")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", [], "empty"),
        ("window.YTD.tweets.part0 = [\n{}]", [], "X archive"),
        ("text\n" + "a" * 100_001, [], "the limit is 100,000"),
        ("text\nok", ["--dictionary", "absent.txt"], "Cannot read absent.txt"),
        ("text\nok", ["--writer", "t5"], "pip install"),
    ],
    ids=range(5),
)
def test_a_refusal_names_its_cause_and_writes_nothing(
    brands, content, options, message, monkeypatch
):
    monkeypatch.setattr(extra, "is_installed", lambda: False)
    result, rows = brands(content, *options)
    assert (result.exit_code, rows) == (2, None)
    assert message in result.stderr


@pytest.mark.parametrize("notebook", appendix(), ids=lambda notebook: notebook.name)
def test_an_appendix_notebook_runs_without_pytorch(notebook, social, monkeypatch):
    monkeypatch.setattr(extra, "is_installed", lambda: False)
    monkeypatch.setattr("reviewkit.load_reviews", lambda _: made_up_reviews(2000))
    monkeypatch.setattr("reviewkit.evaluation.intervals.RESAMPLES", 20)
    monkeypatch.setattr("reviewkit.study.display.publish", lambda _, text: said.append(text))
    said = []
    exec(notebook.source.read_text("utf-8"), {})
    expected = {"A1": "“Gloss” against “Copy the post”: better", "A2": "words” beats the baseline"}
    assert expected[notebook.number] in "".join(said)


@pytest.mark.transformer
def test_the_networks_are_trained_kept_and_used(brands, social, tmp_path):
    """It downloads a small T5, which stands in for a translator too."""
    from tiny_networks import tiny_encoder

    networks = [
        "--encoder",
        tiny_encoder(tmp_path / "encoder"),
        "--translator",
        "google-t5/t5-small",
    ]
    content = pd.DataFrame({"text": [TWO, "mera Nokia bahut kharab hai"]}).to_csv(index=False)
    first, rows = brands(content, *networks)
    assert list(rows["sentiment"]) == ["positive", "negative", "negative"]
    assert list(rows["translation"] != "") == [False, False, True]
    assert "Training the English encoder" in first.stderr and list(social.glob("English-encoder-*"))


@pytest.mark.transformer
def test_a_fine_tuned_t5_writes_what_it_was_taught_and_its_weights_carry_over():
    from reviewkit.findings.brands.writer import Writer

    texts = [f"The {thing} is here." for thing in ("lamp", "rug", "mug", "vase")]
    weights = Writer("google-t5/t5-small").fine_tune(texts, ["Big news"] * 4, passes=12)
    (writer := Writer("google-t5/t5-small")).load(weights)
    assert writer.write(["The tray is here."], most=8) == ["Big news"]


def test_it_says_how_it_read_the_file_and_carries_every_cell(brands):
    result, rows = brands('Love it,02134\n"My Nokia is great;=1+1",1.0\n')
    assert result.stderr.startswith("Reading 'in.csv' from line 1: text in 'column 1', no title.")
    assert rows.iloc[:, :2].values.tolist() == [
        ["Love it", "02134"],
        ["My Nokia is great;'=1+1", "1.0"],
    ]
