"""The default model with the encoders that users get."""

import pytest

from reviewkit import EncoderModel, RatingModel, load_model
from reviewkit.data.corpus import prepare
from reviewkit.evaluation.predictions import fit, predict
from reviewkit.evaluation.sentences import SINCERE, right_by_kind, sentences

pytestmark = pytest.mark.hub


@pytest.fixture(scope="module")
def corpus():
    return prepare("clothing")


def test_from_few_reviews_it_beats_the_stack_and_follows_a_sentence(corpus):
    train, new = (corpus.rows(side).sample(500, random_state=0) for side in ("train", "validation"))
    models = [
        fit(model, train["text"], train["rating"], corpus.scale)
        for model in (EncoderModel(minutes=0), RatingModel())
    ]
    joined, alone = (predict(m, new["text"], corpus.scale).expected - new["rating"] for m in models)
    assert (joined**2).mean() < 0.85 * (alone**2).mean()
    assert right_by_kind(predict(models[0], sentences()["text"], corpus.scale))[SINCERE] > 0.8


def test_general_reads_other_trades_and_owns_up_to_gibberish(tmp_path, monkeypatch):
    monkeypatch.setattr("pooch.os_cache", lambda _: tmp_path)
    praise = ["No complaints.", "The router has not dropped once.", "👍", "awsome"]
    complaints = ["Never arrived. I want a refund.", "Nobody in the house likes it.", "👎"]
    found = load_model("general").predict([*praise, *complaints, "xkq zzvw", "Это ужасно"])
    assert (found["expected_rating"][:7] > 3).tolist() == [True] * 4 + [False] * 3
    assert found["expected_rating"].isna().tolist() == [False] * 7 + [True] * 2


def test_spanish_reviews_get_an_encoder_that_knows_words_that_they_never_used():
    things = ["la lámpara", "la silla", "la mesa", "la cafetera", "la manta", "la maleta"]
    good = ["es excelente", "me encanta", "funciona muy bien", "es perfecta", "es preciosa"]
    bad = ["es horrible", "no me gusta", "funciona muy mal", "llegó rota", "es un desastre"]
    texts = [f"Compré {thing} y {opinion}." for opinion in good + bad for thing in things]
    model = EncoderModel(minutes=0).fit(texts, [5] * 30 + [1] * 30)
    assert model.predict(["Una maravilla.", "Qué decepción, pura basura."]).tolist() == [5, 1]
