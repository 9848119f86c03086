"""Predict a review's star rating and helpfulness from its text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reviewkit.data.sources import load_reviews
    from reviewkit.models.rating import RatingModel

__all__ = ["RatingModel", "load_reviews"]
HOMES = {"RatingModel": "models.rating", "load_reviews": "data.sources"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `reviewkit --help` does not wait for pandas.
    if name not in HOMES:
        raise AttributeError(f"module 'reviewkit' has no attribute {name!r}")
    return getattr(import_module(f"reviewkit.{HOMES[name]}"), name)
