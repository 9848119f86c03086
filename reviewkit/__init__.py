"""Predict a review's star rating and helpfulness from its text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reviewkit.data.sources import load_reviews
    from reviewkit.models.encoder import EncoderModel
    from reviewkit.models.helpfulness import HelpfulnessModel
    from reviewkit.models.rating import RatingModel
    from reviewkit.models.shortlist import show_first
    from reviewkit.scoring.file import load_model

__all__ = [
    "EncoderModel",
    "HelpfulnessModel",
    "RatingModel",
    "load_model",
    "load_reviews",
    "show_first",
]
HOMES = {
    "EncoderModel": "models.encoder",
    "load_model": "scoring.file",
    "HelpfulnessModel": "models.helpfulness",
    "show_first": "models.shortlist",
    "RatingModel": "models.rating",
    "load_reviews": "data.sources",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `reviewkit --help` does not wait for pandas.
    if name not in HOMES:
        raise AttributeError(f"module 'reviewkit' has no attribute {name!r}")
    return getattr(import_module(f"reviewkit.{HOMES[name]}"), name)
