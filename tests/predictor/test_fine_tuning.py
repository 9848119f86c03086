import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import SAVED_MODELS, made_up_reviews
from typer.testing import CliRunner

from reviewkit import EncoderModel, load_model
from reviewkit.data.errors import DataError
from reviewkit.predictor.encoder.checkpoints import frozen_network
from reviewkit.predictor.file import save_model
from reviewkit.predictor.model import FINE_TUNED, STACKED
from reviewkit.study.records import rating_records
from reviewkit.study.run import Run
from reviewkit.study.study import Study
from reviewkit.tools.cli import app
from reviewkit.tools.demo.predictors import predictors

pytestmark = pytest.mark.transformer
VERSION_2 = SAVED_MODELS / "transformer" / "version_2.reviewkit"


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    from tiny_networks import tiny_encoder

    return tiny_encoder(tmp_path_factory.mktemp("my encoder"))


def test_a_format_2_file_predicts_what_it_did():
    """Never regenerate it. The tolerance is the gap between bfloat16 and float32."""
    expected = pd.read_json(VERSION_2.with_suffix(".json"), dtype=False)
    found = load_model(VERSION_2).predict(expected.pop("text"))
    pd.testing.assert_frame_equal(found, expected.astype(float), atol=0.01)


def test_a_trained_file_serves_every_command_without_the_encoders_folder(tiny, parquet, tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)))
        assert result.exit_code == 0, result.output
        return result.output

    rows, path = made_up_reviews(900, scale=[1, 1.5, 2, 2.5, 3]), tmp_path / "shop.reviewkit"
    folder = shutil.copytree(tiny, tmp_path / "private name")
    output = run("train", source := parquet(rows), "--out", path, "--encoder", folder)
    shutil.rmtree(folder)
    assert re.search(r"takes \d+ steps, with about \d+ s left", output)
    assert b"private name" not in path.read_bytes()
    assert load_model(path).held_out["range_coverage"] > 0.8
    assert re.search("Pushed down +'awful'", run("explain", path, "The lamp: awful, okay."))
    run("predict", path, source, "--out", tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["expected_rating"].corr(rows["rating"]) > 0.85
    others = parquet(made_up_reviews(90, scale=[1, 1.5, 2, 2.5, 3], seed=1), "others.parquet")
    assert "90 reviews" in run("evaluate", path, others)
    shown = predictors(Study("10", Run(str(source), tmp_path / "run")), load_model(path))
    ours, stacked = (shown[name]("wonderful").probabilities for name in (FINE_TUNED, STACKED))
    assert ours @ ours.index > 2.4 and not ours.equals(stacked)


def test_saving_loses_nothing_and_the_same_data_gives_the_same_model(tiny, trained, tmp_path):
    rows = made_up_reviews()
    first, second = (EncoderModel(tiny).fit(rows["text"], rows["rating"]) for _ in range(2))
    save_model(replace(trained, stack=first.encoder_.stack, encoder=first.encoder_), tmp_path / "m")
    texts = [*rows["text"][:20], "good \ud83d", "good " * 20_000]
    found = load_model(tmp_path / "m").predict(texts).filter(regex="^p_")
    assert found.to_numpy() == pytest.approx(second.predict_proba(texts), abs=1e-6)
    assert first.predict_proba(texts[:1]) == pytest.approx(found[:1].to_numpy(), abs=1e-3)
    assert load_model(tmp_path / "m").predict([]).empty


def test_a_long_review_is_read_at_its_start_and_its_end(tiny):
    from reviewkit.predictor.encoder.network import Network

    network = Network.pretrained(tiny, 2)
    [ids] = network.read([f"awful {'okay ' * 9000}perfect"])
    assert (len(ids), network.tokenizer.decode(ids)) == (128, f"awful {'okay ' * 124}perfect")


def test_a_time_budget_cuts_the_steps_and_still_brings_the_rate_down(monkeypatch):
    import torch

    from reviewkit.predictor.encoder.tuning import descend

    weight, places = torch.zeros(1, requires_grad=True), []
    monkeypatch.setattr("time.monotonic", lambda: len(places))  # A step takes a second.

    def loss(_):
        places.append(weight.item())
        return weight.sum()

    passes = descend([{"params": [weight], "lr": 0.01}], loss, np.ones(32_000), 2, deadline=200)
    moves = -np.diff(places)
    assert (len(places), passes) == (200, 0.2)
    assert moves[-1] < 0.01 * 0.02 and moves.max() > 0.01 * 0.95


@pytest.mark.parametrize(
    ("features", "expected"), [({"avx2": True}, False), ({"amx_bf16": 1}, True)]
)
def test_bfloat16_is_used_only_on_a_cpu_that_has_it(features, expected, monkeypatch):
    import torch

    from reviewkit.predictor.encoder import network

    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: None)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    assert (network.precision() == torch.bfloat16) == expected


def test_it_learns_in_float32_too(tiny, monkeypatch):
    monkeypatch.setattr("reviewkit.predictor.encoder.network.has_bfloat16", lambda: False)
    rows = made_up_reviews(900)
    network = EncoderModel(tiny).fit(rows["text"], rows["rating"]).encoder_.reader
    assert np.corrcoef(network.scores(rows["text"].tolist())[:, -1], rows["rating"])[0, 1] > 0.5


def test_an_encoder_with_code_of_its_own_or_only_a_pickle_is_refused(tiny, tmp_path):
    import safetensors.torch
    import torch

    coded, pickled = (Path(shutil.copytree(tiny, tmp_path / name)) for name in "ab")
    (coded / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.C", "AutoModel": "own.M"}}
    (coded / "config.json").write_text(json.dumps(own))
    weights = pickled / "model.safetensors"
    torch.save(safetensors.torch.load_file(weights), pickled / "pytorch_model.bin")
    weights.unlink()
    for folder in (coded, pickled, tmp_path / "absent"):
        with pytest.raises(DataError, match="Cannot open the model"):
            EncoderModel(str(folder)).fit(["good", "bad"], [1, 0])
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("member", "change"),
    [
        ("encoder/weights.safetensors", lambda data: data[:-9]),
        ("encoder/tokenizer.json", lambda _: b"{}"),
        ("encoder/config.json", lambda d: json.dumps(json.loads(d) | {"vocab_size": 10**11})),
    ],
)
def test_a_damaged_encoder_is_refused(member, change, tmp_path):
    with zipfile.ZipFile(VERSION_2) as old, zipfile.ZipFile(content := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    (tmp_path / "m").write_bytes(content.getvalue())
    with pytest.raises(DataError, match="damaged"):
        load_model(tmp_path / "m")


def test_notebook_06_records_the_encoder_and_keeps_its_model(tiny, parquet, tmp_path):
    source = parquet(made_up_reviews(300, scale=[2, 4, 6]))
    command = [sys.executable, "-m", "reviewkit", "report", source, "--out", tmp_path / "run"]
    command += ["--only", "06", "--encoder", Path(tiny).name]
    result = subprocess.run(command, cwd=Path(tiny).parent, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "s left" in result.stderr
    assert not re.search(
        r"\d s left", (tmp_path / "run/06_neural_networks.html").read_text("utf-8")
    )
    recorded = rating_records(tmp_path / "run/records")[FINE_TUNED].test
    test = Study("10", Run.of(str(source), tmp_path / "run")).test
    saved = load_model(tmp_path / "run/encoder.reviewkit").predict(test["document"])
    assert saved["expected_rating"].to_numpy() == pytest.approx(recorded.expected, abs=1e-6)


def test_the_default_encoder_knows_words_that_its_reviews_never_used():
    """It downloads the encoder. Neither word is in the lexicon, so counting cannot know them."""
    rows = made_up_reviews(200)
    model = EncoderModel().fit(rows["text"], rows["rating"])
    low, high = model.predict_expected(["The lamp: shoddy, unusable.", "The lamp: impeccable."])
    assert high - low > 1


def test_an_encoder_with_only_a_slow_tokenizer_is_refused(tiny, monkeypatch):
    import transformers

    slow = transformers.ByT5Tokenizer()
    monkeypatch.setattr(transformers.AutoTokenizer, "from_pretrained", lambda *_, **__: slow)
    with pytest.raises(DataError, match="slow tokenizer"):
        EncoderModel(tiny).fit(["good", "bad"], [1, 0])


def test_the_hub_is_never_asked_to_convert_a_model(tiny, monkeypatch):
    import transformers

    from reviewkit.predictor.encoder.network import pretrained

    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
    pretrained(tiny, transformers.AutoModel)
    assert transformers.modeling_utils.is_env_variable_true("DISABLE_SAFETENSORS_CONVERSION")


def test_no_step_insists_on_a_kernel_that_apples_gpu_lacks(monkeypatch):
    import torch

    from reviewkit.predictor.encoder.tuning import descend

    monkeypatch.setattr("torch.nn.utils.clip_grad._has_foreach_support", lambda *_: False)
    monkeypatch.setattr("torch.nn.utils.clip_grad._device_has_foreach_support", lambda *_: False)
    weight = torch.zeros(1, requires_grad=True)
    descend([{"params": [weight], "lr": 0.01}], lambda _: weight.sum(), np.ones(64), 1, np.inf)
    assert weight.item() < 0


@pytest.mark.parametrize("kind", ["Bert", "DistilBert", "Roberta"])
def test_a_frozen_network_gives_pytorchs_vectors(kind, tmp_path):
    import torch
    import transformers
    from tiny_networks import save_tokenizer

    texts = made_up_reviews(20)["text"].tolist()
    shape = {"hidden_size": 64, "num_attention_heads": 2, "num_hidden_layers": 3}
    config = getattr(transformers, f"{kind}Config")(
        vocab_size=save_tokenizer(tmp_path, texts), initializer_range=0.1, **shape
    )
    torch.manual_seed(0)
    (body := transformers.AutoModel.from_config(config).eval()).save_pretrained(tmp_path)
    ours = frozen_network(str(tmp_path))
    for text, vector in zip(texts, ours.vectors(texts), strict=True):
        ids = torch.tensor([ours.tokenizer.encode(text).ids])
        layers = body(input_ids=ids, attention_mask=ids * 0 + 1, output_hidden_states=True)
        theirs = layers.hidden_states[2][0].mean(dim=0).numpy(force=True)
        assert vector == pytest.approx(theirs, abs=0.1)  # The weights have only seven bits.
