import json

import pandas as pd
import pytest
from social_samples import ARTICLES
from typer.testing import CliRunner

from reviewkit.findings.brands import sentiment
from reviewkit.predictor.encoder import extra, hub
from reviewkit.tools.cli import app
from reviewkit.tools.report.notebooks import appendix

TWO = "Samsung's camera is great but Apple's battery is awful"
ARTICLE = ARTICLES.query("Mobile_Tech_Flag == 1")["Text"].iloc[0]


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
    posts = [TWO, "=the cricket recipe", "", "सैमसंग फोन बहुत अच्छा है", "LG, c'est nul"]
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
    said = " ".join(result.stdout.split())
    assert "Samsung 2 50.0% +1.00 -0.35 to +1.00 Apple 1 25.0% -1.00 -1.00 to +0.73" in said
    assert "LG 1 25.0% - - " in said and "no brand: 2 of 5." in said and "no sentiment: 1." in said


def test_without_the_default_encoder_it_says_so_and_goes_on(brands, monkeypatch):
    monkeypatch.setattr(sentiment, "DEFAULT_ENCODER", "nobody/nothing")
    monkeypatch.setattr(sentiment, "network_and_head", sentiment.network_and_head.__wrapped__)
    result, rows = brands(f"text\n{TWO}")
    assert list(rows["sentiment"]) == ["positive", "negative"]
    assert "word model alone" in result.stderr


@pytest.mark.parametrize("content", ["nothing here at all\n", "https://a.example\n"])
def test_a_file_without_any_brand_is_written_whole(brands, content):
    result, rows = brands(content, "--headlines", "--gloss", name="in.txt")
    assert (len(rows), "No text names a brand" in result.stdout) == (1, True)


def test_the_tweet_is_read_and_closing_hashtags_do_not_take_its_opinion(brands):
    bio = "Father of two, Nokia fan and blogger from the far north of the country"
    result, rows = brands(f'description,tweet\n"{bio}","My Samsung, awful #Apple #iPhone"\n')
    assert (list(rows["brand"]), rows["sentiment"][0]) == (["Samsung", "Apple"], "negative")
    assert rows["sentiment"][1] != "negative" and "tweet" in result.stdout


def test_a_title_is_read_with_its_text(brands):
    _, rows = brands("title,text\nMy Nokia,the screen is awful\n,LG is great\nOppo is great,\n")
    assert list(rows["brand"]) == ["Nokia", "LG", "Oppo"]
    assert list(rows["sentiment"]) == ["negative", "positive", "positive"]


def test_the_loser_of_a_comparison_gets_the_opposite_sentiment(brands):
    _, rows = brands("text\nNokia's camera is more wonderful than LG")
    assert list(rows["sentiment"]) == ["positive", "negative"]
    assert rows["confidence"][0] == rows["confidence"][1]


def test_a_short_first_sentence_is_not_taken_for_a_heading(brands):
    assert list(brands("Samsung is bad\nI love Apple\n")[1]["brand"]) == ["Samsung", "Apple"]


def test_headlines_and_glosses_are_added_where_they_apply(brands):
    records = [{"text": ARTICLE}, {"text": "mera Nokia bahut kharab hai", "more": 1}]
    _, rows = brands(json.dumps(records), "--headlines", "--gloss", name="in.json")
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
        ("text\nNokia is good", ["--encoder", "nobody/nothing"], "Could not get the encoder"),
    ],
    ids=range(6),
)
def test_a_refusal_names_its_cause_and_writes_nothing(
    brands, content, options, message, monkeypatch
):
    monkeypatch.setattr(extra, "is_installed", lambda: False)
    result, rows = brands(content, *options)
    assert (result.exit_code, rows) == (2, None)
    assert message in result.stderr


@pytest.mark.parametrize("notebook", appendix(), ids=lambda notebook: notebook.name)
def test_an_appendix_notebook_runs_without_pytorch(notebook, social, bert, monkeypatch):
    monkeypatch.setattr(extra, "is_installed", lambda: False)
    monkeypatch.setattr(hub, "MULTILINGUAL", bert)
    monkeypatch.setattr("reviewkit.evaluation.intervals.RESAMPLES", 20)
    monkeypatch.setattr("reviewkit.study.display.publish", lambda _, text: said.append(text))
    said = []
    exec(notebook.source.read_text("utf-8"), {})
    expected = {"A1": "airline is found in 100.0% of 36", "A2": "against “Opening words”: better"}
    assert expected[notebook.number] in "".join(said)


@pytest.mark.transformer
def test_a_fine_tuned_t5_writes_what_it_was_taught_and_its_weights_carry_over():
    from reviewkit.findings.brands.writer import Writer

    texts = [f"The {thing} is here." for thing in ("lamp", "rug", "mug", "vase")]
    weights = Writer("google-t5/t5-small").fine_tune(texts, ["Big news"] * 4, passes=12)
    (writer := Writer("google-t5/t5-small")).load(weights)
    assert writer.write(["The tray is here."]) == ["Big news"]


def test_it_says_how_it_read_the_file_and_carries_every_cell(brands):
    result, rows = brands('Love it,02134\n"My Nokia is great;=1+1",1.0\n')
    assert result.stderr.startswith("Reading 'in.csv' from line 1: text in 'column 1', no title.")
    assert rows.iloc[:, :2].values.tolist() == [
        ["Love it", "02134"],
        ["My Nokia is great;'=1+1", "1.0"],
    ]
