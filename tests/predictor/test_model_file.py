import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from samples import SAVED_MODELS, made_up_reviews

from reviewkit import load_model
from reviewkit.data.corpus import prepare
from reviewkit.data.errors import DataError
from reviewkit.predictor import file
from reviewkit.predictor.train import train

MODELS = SAVED_MODELS
VERSION_1 = MODELS / "version_1.reviewkit"


@pytest.mark.parametrize("path", sorted(MODELS.glob("*.reviewkit")), ids=lambda path: path.stem)
def test_a_file_from_any_release_predicts_what_it_did(path):
    """Never regenerate these files: they stand for the ones that users have saved."""
    expected = pd.read_json(path.with_suffix(".json"), dtype=False)
    found = (model := load_model(path)).predict(expected.pop("text"))
    slack = 0.02 if model.encoder else 1e-5  # The promise in docs/encoder.md.
    pd.testing.assert_frame_equal(found, expected.astype(float), atol=slack)


def test_saving_loses_nothing(tmp_path, trained):
    file.save_model(trained, tmp_path / "model")
    again, texts = load_model(tmp_path / "model"), ["Nice colour 😍, but it isn't big", "awful"]
    pd.testing.assert_frame_equal(again.predict(texts), trained.predict(texts), check_exact=True)
    assert again.held_out == trained.held_out


def test_a_loaded_model_needs_neither_scikit_learn_nor_the_tokenizers_libraries():
    blocked = "sys.modules.update(dict.fromkeys(['sklearn', 'emoji', 'breame', 'regex']))"
    code = f"import sys; {blocked}; import reviewkit; m = reviewkit.load_model(sys.argv[1]); "
    code += "print(m.predict(['colour 😍', 'color smiling face with heart-eyes']).nunique().max())"
    result = subprocess.run([sys.executable, "-c", code, VERSION_1], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("1\n", "")


def test_a_failed_save_leaves_the_old_file(tmp_path, trained, monkeypatch):
    (path := tmp_path / "model").write_text("old")
    monkeypatch.setattr(np, "save", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        file.save_model(trained, path)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("model", "old")]


def changed(name, change):
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(content := io.BytesIO(), "w") as new:
        for member in old.namelist():
            if (
                data := change(old.read(member)) if member == name else old.read(member)
            ) is not None:
                new.writestr(member, data)
    return content.getvalue()


def manifest(**facts):
    return changed("manifest.json", lambda data: json.dumps(json.loads(data) | facts))


def array(name, value):
    np.save(content := io.BytesIO(), value, allow_pickle=True)
    return changed(name, lambda _: content.getvalue())


def flipped():
    content = bytearray(VERSION_1.read_bytes())
    content[len(content) // 2] ^= 0xFF
    return bytes(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "not a reviewkit model"),
        (lambda: b"text,rating\n", "not a reviewkit model"),
        (lambda: changed("manifest.json", lambda _: None), "not a reviewkit model"),
        (lambda: manifest(format=99), "newer reviewkit"),
        (lambda: manifest(format=2), "damaged"),
        (lambda: manifest(parts={"rating": {"kind": "encoder"}}), "newer reviewkit"),
        (lambda: manifest(held_out={"familiarity": 0.5}), "damaged"),
        (lambda: manifest(scale=[1, 2]), "damaged"),
        (lambda: VERSION_1.read_bytes()[:-200], "damaged"),
        (flipped, "damaged"),
        (lambda: changed("rating/biases.npy", lambda _: None), "damaged"),
        (lambda: array("rating/weights.npy", np.zeros((3, 5))), "damaged"),
        (lambda: array("rating/biases.npy", np.array([print] * 5)), "damaged"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, content, cause):
    (tmp_path / "model").write_bytes(content())
    with pytest.raises(DataError, match=cause):
        load_model(tmp_path / "model")


def test_a_file_holds_no_word_or_phrase_of_one_or_two_reviews(parquet, tmp_path):
    rows = made_up_reviews()
    rows.loc[:1, "text"] += " Ask for Zebulon on 5550123, Zebulon, Zebulon."
    rows.loc[2:4, "text"] += " The spout dribbles."
    rows.loc[5:9, "text"] = "One review by Quillon that was posted five times."
    file.save_model(train(prepare(parquet(rows))), tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model") as archive:
        content = b"".join(map(archive.read, archive.namelist())).lower()
    words = [b"zebulon", b"5550123", b"quillon", b"dribbles"]
    assert [word in content for word in words] == [False, False, False, True]
