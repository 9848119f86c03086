import pytest
from hypothesis import settings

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
