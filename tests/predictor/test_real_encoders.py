"""The default model with the encoders that users get."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

from reviewkit import EncoderModel, RatingModel, load_model
from reviewkit.data.corpus import prepare
from reviewkit.evaluation.metrics import soft_rmse
from reviewkit.evaluation.predictions import fit, predict
from reviewkit.evaluation.slices import (
    SINCERE,
    by_length,
    right_by_kind,
    sentences,
    short_titles,
    sides,
)
from reviewkit.predictor.encoder.examples import practice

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


@pytest.mark.parametrize("count", [200, 1500])
def test_trained_on_long_reviews_it_reads_short_ones_no_worse_than_the_stack(corpus, count):
    train = corpus.rows("train")
    train = train[by_length(train["text"])["longer"]].sample(count, random_state=0)
    new = short_titles(corpus.rows("validation"))
    models = [
        fit(model, train["text"], train["rating"], corpus.scale)
        for model in (EncoderModel(minutes=0), RatingModel())
    ]
    joined, alone = (predict(model, new["title"], corpus.scale) for model in models)
    truth = new["rating"].to_numpy()
    assert soft_rmse(truth, joined) < soft_rmse(truth, alone)
    assert sides(truth, joined)["right_side"] > 0.85
    words = ["Poor", "Horrible", "Disappointing", "Poor quality", "Awful", "Amazing"]
    assert not set(words) & set(practice(5)[0])
    assert (predict(models[0], words, corpus.scale).likeliest > 3).tolist() == [False] * 5 + [True]


def test_a_new_file_scores_alike_with_and_without_avx512(corpus, tmp_path):
    rows = corpus.rows("train")[:300]
    pickled = tmp_path / "model"
    pickled.write_bytes(
        pickle.dumps((EncoderModel(minutes=0).fit(rows["text"], rows["rating"]), rows))
    )
    code = "import pickle, sys; model, rows = pickle.load(open(sys.argv[1], 'rb')); "
    code += "print(*model.predict_expected(rows['text']))"
    usual = {name: value for name, value in os.environ.items() if "CPU_ISA" not in name}
    newest, oldest = (
        np.array(
            subprocess.check_output([sys.executable, "-c", code, pickled], env=each).split(), float
        )
        for each in (usual, usual | {"ONEDNN_MAX_CPU_ISA": "AVX2", "CT2_FORCE_CPU_ISA": "AVX2"})
    )
    assert abs(newest - oldest).max() < 0.02


def test_general_reads_other_trades_and_owns_up_to_gibberish():
    praise = ["No complaints.", "The router has not dropped once.", "👍", "awsome"]
    complaints = ["Never arrived. I want a refund.", "Nobody in the house likes it.", "👎"]
    complaints += ["It arrived ten days late.", "I was charged twice, could you refund me please?"]
    model = load_model("general")
    found = model.predict([*praise, *complaints, "xkq zzvw"])
    assert found["predicted_rating"][:4].min() > 3 > found["predicted_rating"][4:-1].max()
    assert found["expected_rating"].isna().tolist() == [False] * 9 + [True]
    assert model.predict(["no comment"])["rating_high"][0] >= 3


def test_general_reads_each_text_in_its_own_language():
    praise = ["Excelente", "Muy buena aplicación", "非常好", "とても良い商品です", "정말 좋아요"]
    praise += ["बहुत अच्छा उत्पाद है", "สินค้าดีมาก", "Great"]
    complaints = ["Muy mal servicio", "质量太差了", "最悪の品質でした", "최악이에요", "Это ужасно"]
    complaints += ["बहुत खराब उत्पाद है", "สินค้าแย่มาก", "Dreadful"]
    found = load_model("general").predict(praise + complaints)["expected_rating"]
    assert found[:8].min(skipna=False) > 3 > found[8:].max(skipna=False)


def test_spanish_reviews_get_an_encoder_that_knows_words_that_they_never_used():
    things = ["la lámpara", "la silla", "la mesa", "la cafetera", "la manta", "la maleta"]
    good = ["es excelente", "me encanta", "funciona muy bien", "es perfecta", "es preciosa"]
    bad = ["es horrible", "no me gusta", "funciona muy mal", "llegó rota", "es un desastre"]
    texts = [f"Compré {thing} y {opinion}." for opinion in good + bad for thing in things]
    model = EncoderModel(minutes=0).fit(texts, [5] * 30 + [1] * 30)
    assert model.predict(["Una maravilla.", "Qué decepción, pura basura."]).tolist() == [5, 1]
