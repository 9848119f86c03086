import pytest
from hypothesis import settings
from samples import made_up_reviews

from reviewkit.data.corpus import prepare
from reviewkit.predictor import train

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")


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
    """The model that a run makes of the made-up reviews."""
    made_up_reviews(600).to_parquet(path := tmp_path_factory.mktemp("trained") / "reviews.parquet")
    return train.tested(prepare(path))


@pytest.fixture(scope="module")
def social(tmp_path_factory):
    """Made-up data in place of the downloads, and an empty cache."""
    from social_samples import TABLES

    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("reviewkit.findings.brands.cache.folder", lambda: folder)
        for name, table in TABLES.items():
            patch.setattr(f"reviewkit.findings.brands.sources.{name}", table.copy)
        yield folder
