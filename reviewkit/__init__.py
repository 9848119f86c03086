"""Predict a review's star rating and helpfulness from its text."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reviewkit.data.sources import load_reviews

__all__ = ["load_reviews"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `reviewkit --help` does not wait for pandas.
    if name == "load_reviews":
        from reviewkit.data.sources import load_reviews

        return load_reviews
    raise AttributeError(f"module 'reviewkit' has no attribute {name!r}")
