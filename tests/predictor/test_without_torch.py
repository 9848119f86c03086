"""What needs no PyTorch: the refusals, and the encoder's arithmetic."""

import subprocess
import sys

import numpy as np
import pytest
from samples import SAVED_MODELS, made_up_reviews
from typer.testing import CliRunner

from reviewkit.models.softmax import log_softmax
from reviewkit.predictor.encoder import extra
from reviewkit.predictor.encoder.estimator import held_out
from reviewkit.predictor.encoder.head import fit_mix
from reviewkit.predictor.encoder.scoring import mixed, trusting
from reviewkit.tools.cli import app

VERSION_2 = SAVED_MODELS / "transformer" / "version_2.reviewkit"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "--out", "m", "--encoder", "e"], "'torch>=2.13' 'transformers>="),
        (["report", "--out", "m", "--encoder", "e"], "'torch>=2.13' 'transformers>="),
        (["explain", str(VERSION_2), "good"], "'torch>=2.13' 'transformers>="),
        (["train", "--out", "m", "--minutes", "3"], "give --encoder too"),
        (["train", "--out", "m", "--encoder", "e", "--minutes", "nan"], "from 0 to"),
        (["train", "--out", "m", "--encoder", "e", "--fast"], "only one of"),
    ],
)
def test_a_refusal_says_what_to_do_and_writes_nothing(arguments, message, tmp_path, monkeypatch):
    monkeypatch.setattr(extra, "is_installed", lambda: False)
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(app, arguments)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in result.stderr


def test_nothing_imports_pytorch_until_it_is_asked_for():
    code = "import sys, reviewkit.tools.cli, reviewkit.tools.commands.brands; "
    code += "import reviewkit.study.recommended; "
    code += "sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_held_out_reviews_leave_every_rating_to_learn_from_and_no_copy_behind():
    rows = made_up_reviews(500)
    texts, steps = [*rows["text"], *rows["text"], "rare"], np.r_[[*rows["rating"]] * 2, 0]
    held = held_out(texts, steps)
    assert 0.15 < held.mean() < 0.25
    assert set(steps[~held]) == set(steps)
    assert (held[:500] == held[500:1000]).all()


def test_the_top_finds_how_far_each_member_can_be_trusted():
    random = np.random.default_rng(0)
    true, noise = (log_softmax(2 * random.normal(size=(5000, 3))) for _ in range(2))
    steps = (true + random.gumbel(size=true.shape)).argmax(axis=1)
    rest = np.full(5000, 50), np.eye(3)[steps], np.ones(5000)
    assert fit_mix(4 * true, np.exp(noise), *rest)[:2] == pytest.approx([0.25, 0], abs=0.04)
    assert fit_mix(-true, np.exp(true), *rest)[:2] == pytest.approx([0, 1], abs=0.05)


def test_the_mix_is_the_product_of_its_members_opinions_at_any_length():
    top = trusting(np.array([1, 2, 0, 0, 0, np.log(4)]))  # In a short review, 4 to 1 on the second.
    scores, counted = np.log([[0.2, 0.8]] * 2), np.array([[0.75, 0.25]] * 2)
    found = mixed(top, scores, counted, lengths=np.array([10**6, 0]))
    assert found == pytest.approx(np.array([[9 / 13, 4 / 13], [9 / 25, 16 / 25]]))
