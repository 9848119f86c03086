"""The default model, on a tiny encoder and with no hub."""

import os
import pickle
import re
import shutil
import socket
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pandas as pd
import pytest
from samples import SAVED_MODELS, made_up_reviews
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from typer.testing import CliRunner

from reviewkit import EncoderModel, RatingModel, load_model
from reviewkit.data import progress
from reviewkit.data.copies import copy_key
from reviewkit.data.corpus import prepare
from reviewkit.data.errors import DataError
from reviewkit.evaluation.slices import sentences
from reviewkit.predictor import general
from reviewkit.predictor.encoder import examples, head, hub, scoring
from reviewkit.predictor.encoder.checkpoints import frozen_network
from reviewkit.predictor.encoder.frozen import FrozenNetwork
from reviewkit.predictor.train import train
from reviewkit.tools.cli import app

VERSION_4, ROWS = SAVED_MODELS / "version_4.reviewkit", made_up_reviews(300)
VERSION_6 = SAVED_MODELS / "version_6.reviewkit"
VERSION_5 = SAVED_MODELS / "version_5.reviewkit"


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result


def test_one_file_holds_the_encoder_and_the_stack_that_fast_gives(bert, parquet, tmp_path):
    folder, source = shutil.copytree(bert, tmp_path / "private name"), parquet(ROWS)
    trained = run("train", source, "--out", tmp_path / "m", "--encoder", folder, "--minutes", 0)
    run("train", source, "--out", tmp_path / "fast", "--fast")
    shutil.rmtree(folder)
    assert "Stack + frozen encoder" in trained.stdout
    assert b"private name" not in (tmp_path / "m").read_bytes()
    scores = []
    for arguments in [["m"], ["m", "--fast"], ["fast"]]:
        run("predict", tmp_path / arguments[0], source, "--out", tmp_path / "o.csv", *arguments[1:])
        scores.append(pd.read_csv(tmp_path / "o.csv")["expected_rating"])
    assert scores[1].equals(scores[2]) and scores[0].corr(ROWS["rating"]) > 0.9


def test_a_score_does_not_depend_on_the_texts_around_it_or_on_the_process():
    model, texts = load_model(VERSION_4), made_up_reviews(400, seed=2)["text"].tolist()
    together = model.predict(texts)[:30]
    alone = pd.concat([model.predict([text]) for text in texts[:30]], ignore_index=True)
    pd.testing.assert_frame_equal(together, alone, atol=1e-5)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(model)).predict(texts)[:30], together)


def test_scoring_loads_neither_scikit_learn_nor_pytorch():
    code = "import sys, reviewkit; reviewkit.load_model(sys.argv[1]).explain('good'); "
    code += "print({'sklearn', 'torch'} & set(sys.modules))"
    result = subprocess.run([sys.executable, "-c", code, VERSION_4], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("set()\n", "")


def test_the_heads_unseen_scores_are_scikit_learns(monkeypatch):
    monkeypatch.setattr(head, "PENALTIES", [50.0])
    random = np.random.default_rng(0)
    X, Y = random.normal(size=(40, 60)), random.normal(size=(40, 2))
    weights, biases, unseen = head.fit_ridge(X, Y, np.ones(40, dtype=bool))
    assert unseen == pytest.approx(cross_val_predict(Ridge(50), X, Y, cv=LeaveOneOut()), abs=1e-3)
    assert X @ weights + biases == pytest.approx(Ridge(50).fit(X, Y).predict(X), abs=1e-3)


def test_a_vector_far_from_all_that_the_head_met_gets_no_larger_scores():
    reader = load_model(VERSION_5).encoder.reader
    near, far = (reader.features(reader.centre + size * reader.spread[None]) for size in (1, 50))
    assert far == pytest.approx(near)


def test_an_encoder_that_says_only_noise_does_no_harm(bert, monkeypatch):
    random, new = np.random.default_rng(0), made_up_reviews(1000, seed=1)
    monkeypatch.setattr(FrozenNetwork, "embed", lambda _, t: random.normal(size=(len(t), 32)))
    joined, alone = (
        model.fit(ROWS["text"], ROWS["rating"]).predict_expected(new["text"]) - new["rating"]
        for model in (EncoderModel(bert, minutes=0), RatingModel())
    )
    assert (joined**2).mean() <= 1.01 * (alone**2).mean()


def test_practice_sentences_count_only_where_a_higher_rating_is_happier():
    steps, kinds = np.tile(np.arange(5), 80), np.repeat(["review", "practice"], 200)
    found = np.random.default_rng(0).normal(size=(400, 8)) + steps[:, None]
    unrelated = np.r_[np.sort(steps[:200]), steps[200:]]
    assert head.higher_is_happier(found, steps, kinds)
    assert not head.higher_is_happier(found, np.r_[4 - steps[:200], steps[200:]], kinds)
    assert not head.higher_is_happier(found, unrelated, kinds)


def test_a_practice_sentence_with_no_opinion_could_have_any_rating():
    texts, targets = examples.practice(5)
    assert targets[texts.index("Undecided")] == pytest.approx(np.array([1, 2, 3, 2, 1]) / 9)
    assert examples.practice(11)[1][texts.index("Useless")].tolist() == [1] + [0] * 10


def test_the_head_meets_short_sentences_of_every_rating_and_short_reviews(monkeypatch):
    monkeypatch.setattr(examples, "MOST_SHORT", 4)
    middle = "It came on a Monday in a big blue box."
    texts = [f"Lovely {n}! {middle}" for n in range(9)] + [f"{middle} Never again.", "Fine"]
    found, steps = examples.short_sentences(texts, np.array([1] * 9 + [0, 1]), 2)
    assert sorted(zip(steps, (text[:6] for text in found), strict=True)) == [
        (0, "Never "),
        (1, "Lovely"),
        (1, "Lovely"),
    ]
    assert examples.affordable(texts, np.ones(11), most_tokens=0)[0].tolist() == [10]


def test_no_practice_sentence_is_close_to_a_test_sentence():
    practice = [
        set(copy_key(text).split())
        for text in pd.read_csv(examples.PRACTICE, keep_default_na=False)["text"]
    ]
    for text in pd.concat([sentences("tune"), sentences("report")])["text"]:
        words = set(copy_key(text).split())
        assert max(len(words & other) / len(words | other) for other in practice) < 0.6, text


def test_train_embeds_each_text_once(bert, parquet, monkeypatch):
    embedded, embed = [], FrozenNetwork.embed
    monkeypatch.setattr(FrozenNetwork, "embed", lambda s, t: embedded.extend(t) or embed(s, t))
    monkeypatch.setattr(frozen_network(bert), "memo", None)
    train(prepare(parquet(ROWS)), bert)
    assert len(embedded) == len(set(embedded)) > len(ROWS)


@pytest.mark.parametrize("fast", [[], ["--fast"]])
def test_a_text_with_nothing_to_read_gets_no_scores_and_no_flag(fast, tmp_path):
    texts = ["asdfgh qwrtz", "Это ужасно", "非常好", "?!", "okay", "😞", "impeccable"]
    pd.DataFrame({"text": texts, "stars": 5}).to_csv(tmp_path / "in.csv", index=False)
    notes = run(
        "predict", VERSION_4, tmp_path / "in.csv", "--out", tmp_path / "o.csv", *fast
    ).stderr
    scored = pd.read_csv(tmp_path / "o.csv")[["p_1", "helpfulness", "stars_contradict_text"]]
    expected = [False] * 4 + [True, True, not fast]  # Only the encoder knows the last word.
    assert (expected == scored.notna().T).all(axis=None)
    assert f"{expected.count(False)} hold nothing" in notes
    assert "cannot tell" in run("explain", VERSION_4, "asdfgh", *fast).stdout


def test_predict_embeds_a_repeated_text_once(parquet, tmp_path, monkeypatch):
    embedded, embed = [], FrozenNetwork.embed
    monkeypatch.setattr(FrozenNetwork, "embed", lambda s, t: embedded.extend(t) or embed(s, t))
    source = parquet(pd.concat([made_up_reviews(700)] * 3))
    run("predict", VERSION_4, source, "--out", tmp_path / "o.csv")
    scores = pd.read_csv(tmp_path / "o.csv")["expected_rating"].to_numpy()
    assert len(embedded) == len(set(embedded)) > 600 and scores.std() > 0.5
    assert (scores[:700] == scores[1400:]).all()


def test_a_long_predict_shows_the_time_left_for_the_whole_file(parquet, tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    source = parquet(made_up_reviews(1500))
    shown = run("predict", VERSION_4, source, "--out", tmp_path / "o.csv").stderr
    shares = [int(share) for share in re.findall(r"(\d+)% done, about \d+ s left", shown)]
    assert shares == sorted(shares) and 67 in shares and shares[-1] > 90
    assert pd.read_csv(tmp_path / "o.csv")["text"].equals(pd.read_parquet(source)["text"])


def test_without_the_hub_train_says_so_and_goes_on_with_the_stack(parquet, tmp_path, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}/weights"
        monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda *_, **__: address)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
        result = run("train", parquet(ROWS), "--out", tmp_path / "m")
    assert "cannot be reached (" in result.stderr and "with the stacked model" in result.stderr
    assert "The model is “Stacked model”" in result.stdout


def test_weights_with_the_wrong_checksum_are_refused(bert, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda _, file, **__: f"{bert}/{file}")
    with pytest.raises(DataError, match="wrong checksum"):
        hub.default_encoder(["A fine kettle, which boils quickly."])


@pytest.mark.parametrize("member", ["weights.safetensors", "tokenizer.json", "top.npy"])
def test_a_damaged_encoder_is_refused(member, tmp_path):
    with zipfile.ZipFile(VERSION_4) as old, zipfile.ZipFile(tmp_path / "m", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name)[: -9 if name == f"encoder/{member}" else None])
    with pytest.raises(DataError, match="damaged"):
        load_model(tmp_path / "m")


def test_general_is_made_once_and_stands_for_a_model(bert, parquet, tmp_path, monkeypatch):
    monkeypatch.setattr(general.pooch, "os_cache", lambda _: tmp_path / "cache")
    monkeypatch.setattr("reviewkit.data.datasets.DEFAULT", source := parquet(ROWS))
    monkeypatch.setattr(general, "DEFAULT_ENCODER", bert)
    first, second = (run("predict", "general", source, "--out", tmp_path / "o.csv") for _ in "12")
    assert ["Making" in each.stderr for each in (first, second)] == [True, False]
    assert pd.read_csv(tmp_path / "o.csv")["expected_rating"].corr(ROWS["rating"]) > 0.6
    assert "Stacked model" in run("explain", "general", "awful", "--fast").stdout


def test_a_smaller_budget_for_the_head_reads_some_of_the_same_reviews(bert, monkeypatch):
    read = {}
    for budget in (1000, examples.MOST_TOKENS):
        monkeypatch.setattr(frozen_network(bert), "memo", memo := {})
        EncoderModel(bert, minutes=0, head_tokens=budget).fit(ROWS["text"], ROWS["rating"])
        read[budget] = set(memo) & set(ROWS["text"])
    few, many = read.values()
    assert few < many and 10 < len(few) < len(many) / 2


def test_no_weight_can_overflow_a_processors_16_bit_sums(bert):
    weights = frozen_network(bert).weights
    largest = max(abs(w).max() for n, w in weights.items() if w.dtype == np.int8 and n[0].isdigit())
    assert 2 * 255 * int(largest) < 2**15


@pytest.mark.parametrize("path", [VERSION_4, VERSION_5], ids=lambda path: path.stem)
def test_a_saved_file_keeps_its_record_on_a_processor_with_only_avx2(path):
    code = "import sys, pandas, reviewkit; rows = pandas.read_json(sys.argv[2]); "
    code += "found = reviewkit.load_model(sys.argv[1]).predict(rows['text']); "
    code += "print((found - rows)['expected_rating'].abs().max())"
    command = [sys.executable, "-c", code, path, path.with_suffix(".json")]
    gap = subprocess.check_output(command, env=os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"})
    assert float(gap) < 0.02


def test_a_forked_process_scores_and_ends():
    code = """if True:
        import os, signal, sys, reviewkit
        model = reviewkit.load_model(sys.argv[1])
        before = model.predict(["excellent"])
        if not (child := os.fork()):
            signal.alarm(30)
            sys.exit(0 if model.predict(["excellent"]).equals(before) else 1)
        print(os.waitpid(child, 0)[1], model.predict(["excellent"]).equals(before))
    """
    assert subprocess.check_output([sys.executable, "-c", code, VERSION_4]) == b"0 True\n"


def test_reading_changes_nothing_in_the_tokenizer_that_threads_share():
    network = load_model(VERSION_4).encoder.reader.network
    network.tokenizer = SimpleNamespace(encode_batch_fast=network.tokenizer.encode_batch_fast)
    assert network.vectors(["good", "bad"]).shape == (2, 32)
    assert list(vars(network.tokenizer)) == ["encode_batch_fast"]


def test_the_encoder_reads_short_texts_and_doubtful_ones_and_explain_agrees(monkeypatch):
    model, embedded, embed = load_model(VERSION_6), [], FrozenNetwork.embed
    monkeypatch.setattr(FrozenNetwork, "embed", lambda s, t: embedded.extend(t) or embed(s, t))
    texts = pd.read_json(VERSION_6.with_suffix(".json"))["text"]
    joined, alone = (
        m.predict(texts).filter(regex="^p_") for m in (model, load_model(VERSION_6, fast=True))
    )
    is_read, is_short = (
        texts.map(model.stack.tokenizer.plain).isin(embedded),
        model.stack.read(texts.tolist()).lengths <= scoring.ALWAYS_READ,
    )
    assert is_read[is_short].all() and 0 < is_read[~is_short].mean() < 1
    assert np.allclose(joined[~is_read], alone[~is_read]) and not np.allclose(joined, alone)
    skipped = texts[~is_read].iloc[0]
    pd.testing.assert_frame_equal(model.explain(skipped), model.stack.explain(skipped))


def test_the_threshold_skips_only_reviews_that_the_encoder_hardly_changes():
    doubts, steps = np.linspace(0.01, 1, 100), np.arange(100) % 2
    counted = np.full((100, 2), 0.5)
    sure = np.where(np.eye(2)[steps], 0.9, 0.1)
    partly = np.where(doubts[:, None] > 0.605, sure, counted)
    assert 0.6 <= head.least_doubt(partly, counted, doubts, steps) <= 0.63
    assert head.least_doubt(sure, counted, doubts, steps) == 0


def test_the_head_learns_from_a_random_sample_and_from_doubtful_reviews():
    texts, doubts = (
        [f"review number {n:04} of many that are alike" for n in range(3000)],
        np.arange(3000.0),
    )
    rows, random = examples.affordable(texts, doubts, most_tokens=10_000)
    assert 1300 < doubts[random].mean() < 1700 and np.setdiff1d(rows, random).min() > 1300
