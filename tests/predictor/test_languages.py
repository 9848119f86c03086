"""Each text is read in its own language, or is said not to be."""

from dataclasses import replace

import pandas as pd
import pytest
from samples import SAVED_MODELS, made_up_reviews
from typer.testing import CliRunner

from reviewkit import load_model
from reviewkit.predictor import general
from reviewkit.predictor.encoder import hub
from reviewkit.predictor.encoder.tokens import knows_words
from reviewkit.text.language import language
from reviewkit.tools.cli import app

VERSION_5, ENGLISH = SAVED_MODELS / "version_5.reviewkit", made_up_reviews(300)[["text", "rating"]]
SPANISH = pd.DataFrame(
    {"text": f"Compré {thing} hace {days} días y {opinion}.", "rating": rating}
    for thing in ["la lámpara", "la silla", "la mesa", "la manta"]
    for opinion, rating in [("es excelente, me encanta", 5), ("llegó rota, es un desastre", 1)]
    for days in range(2, 8)
)
GERMAN = "Der Stuhl ist nach zwei Tagen kaputt gegangen, not good."


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize(
    "text",
    [
        *("Excellent", "Adorable", "Super", "Terrible", "Flimsy fabric", "Samsung Galaxy", "A+"),
        *("awsome", "sooo gooood", "xkq zzvw", "👍", "", "Ｇｒｅａｔ", "Nice café, naïve decor"),
    ],
)
def test_a_short_text_is_english_without_clear_evidence(text):
    assert language(text) == "en"


def test_a_word_or_two_can_be_clear_evidence():
    texts = {"Excelente": "es", "Muy buena": "es", "Sehr gut": "de", "Dårlig service": "da"}
    texts |= {"非常好": "zh", "최고": "ko", "ดีมาก": "th", "Это ужасно": "ru"}
    assert {text: language(text) for text in texts} == texts
    assert language("Excelente", expected=["pt"]) == "pt"


def test_more_than_a_few_strays_choose_the_multilingual_encoder():
    english, spanish = ENGLISH["text"].tolist(), SPANISH["text"].tolist()
    for texts in [spanish, english + spanish[:15], ["这个水壶很好用"]]:
        assert hub.encoder_for(texts) == hub.MULTILINGUAL
    for texts in [english + spanish[:3], ["Excellent"], ["Great", "ok"] * 50, ["😍"], []]:
        assert hub.encoder_for(texts) != hub.MULTILINGUAL


@pytest.mark.parametrize("fast", [[], ["--fast"]])
def test_a_language_that_was_not_learned_is_counted_and_gets_no_stars(fast, parquet, tmp_path):
    source = parquet(pd.DataFrame({"text": ["excellent", GERMAN, "非常好", "asdfgh"]}))
    notes = run("predict", VERSION_5, source, "--out", tmp_path / "o.csv", *fast)
    assert pd.read_csv(tmp_path / "o.csv")["p_5"].isna().tolist() == [False, True, True, True]
    assert "2 are in a language that the model did not learn" in notes and "1 hold noth" in notes
    assert "did not learn this text's language" in run("explain", VERSION_5, GERMAN, *fast)
    rated = parquet(pd.concat([made_up_reviews(60, seed=4)[["text", "rating"]], SPANISH[:7]]))
    assert "7 of the reviews are in a language" in run("evaluate", VERSION_5, rated, *fast)


def test_a_mixed_file_trains_a_model_that_reads_its_languages(parquet, tmp_path):
    run("train", parquet(pd.concat([ENGLISH, SPANISH])), "--out", tmp_path / "m", "--fast")
    texts = ["Me encanta, es excelente", "Es un desastre", "I love it, perfect!", GERMAN]
    found = load_model(tmp_path / "m").predict(texts)["predicted_rating"]
    assert found.fillna(0).tolist() == [5, 1, 5, 0]


def test_an_encoder_reads_a_learned_language_whose_words_are_short():
    model = replace(load_model(VERSION_5), census={"zh": 100})
    assert not knows_words(model.encoder.reader.network.tokenizer, "非常好")
    assert model.predict(["非常好", "xkq zzvw"])["p_5"].isna().tolist() == [False, True]


def test_general_hands_over_each_foreign_text_and_only_those(monkeypatch):
    english, asked = load_model(VERSION_5), []
    other = replace(english, encoder=None, census=None)
    models = {hub.MULTILINGUAL: other}
    monkeypatch.setattr(
        general, "general_with", lambda n: asked.append(n) or models.get(n, english)
    )
    monkeypatch.setattr(general, "multilingual", general.multilingual.__wrapped__)
    model = load_model("general")
    alone = model.predict(["Excellent"])
    assert hub.MULTILINGUAL not in asked

    together = model.predict([GERMAN] * 30 + ["Excellent"])
    assert together[30:].to_numpy() == pytest.approx(alone.to_numpy())
    assert together[:1].to_numpy() == pytest.approx(other.predict([GERMAN]).to_numpy())
    assert model.explain(GERMAN).equals(other.explain(GERMAN))
