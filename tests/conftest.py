import os
import tempfile

import pytest
from hypothesis import settings
from samples import made_up_reviews

from reviewkit.data.corpus import prepare

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Unless the tests that download are chosen, the hub is out of reach and its cache empty."""
    if config.option.markexpr.startswith("not "):
        config.add_cleanup((empty := tempfile.TemporaryDirectory()).cleanup)
        os.environ |= {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": empty.name}


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    from tiny_encoders import tiny_bert

    return tiny_bert(tmp_path_factory.mktemp("a private name"))


@pytest.fixture
def parquet(tmp_path):
    """Save a table as a Parquet file, and give its path."""

    def save(table, name="reviews.parquet"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        table.to_parquet(path)
        return path

    return save


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The model that a fast run makes of the made-up reviews."""
    from reviewkit.predictor.train import rating_part, tested

    made_up_reviews(600).to_parquet(path := tmp_path_factory.mktemp("trained") / "reviews.parquet")
    return tested(corpus := prepare(path), rating_part(corpus.known, None))


@pytest.fixture(scope="module")
def social(tmp_path_factory, bert):
    """Made-up data and a tiny encoder in place of the downloads, and an empty cache."""
    from social_samples import SHEETS, corpus, write_files

    folder, files = tmp_path_factory.mktemp("cache"), tmp_path_factory.mktemp("downloads")
    write_files(files)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("reviewkit.findings.brands.cache.folder", lambda: folder)
        patch.setattr("reviewkit.findings.brands.sentiment.DEFAULT_ENCODER", bert)
        patch.setattr("reviewkit.findings.brands.sentiment.prepare", corpus)
        patch.setattr("reviewkit.findings.brands.sources.path", files.joinpath)
        patch.setattr("reviewkit.findings.brands.sources.sheet", SHEETS.get)
        yield folder


@pytest.fixture
def small_catalogue(tmp_path_factory, monkeypatch):
    """A catalogue of four faults, and an encoder of sentences that only counts words."""
    from brief_samples import CATALOGUE, NO_FAULT, WordCounter

    from reviewkit.findings.themes import file, likeness

    folder = tmp_path_factory.mktemp("catalogue")
    (folder / "catalogue.txt").write_text(CATALOGUE)
    (folder / "no_fault.txt").write_text(NO_FAULT)
    monkeypatch.setattr(file, "FOLDER", folder)
    monkeypatch.setattr(likeness, "whole_network", lambda _: WordCounter())
    file.bundled.cache_clear()
    yield
    file.bundled.cache_clear()
