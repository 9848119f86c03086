"""What both models take in: texts, and their lengths."""

from typing import Any

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.text.token_ids import TokenIds


def as_texts(X: Any) -> list[str]:
    """A list, an array or a column of texts, with a missing one as empty."""
    if isinstance(X, str | bytes):
        raise TypeError("Give a list of texts, even for one review.")
    if getattr(X, "ndim", 1) > 1:
        if X.shape[1] != 1:
            raise ValueError(f"Give one column of texts, not {X.shape[1]} columns.")
        X = np.asarray(X)[:, 0]
    texts = X.tolist() if hasattr(X, "tolist") else X  # Far faster than walking a pandas column.
    return [text if isinstance(text, str) else blank(text) for text in texts]


def blank(value: Any) -> str:
    if pd.isna(value) is not True:
        raise TypeError(f"Give raw texts as strings, not {type(value).__name__}.")
    return ""


def shrink(tokens: TokenIds) -> Array:
    """A column that scales each review's terms, about three a token, to a size near 1."""
    return (3 * (tokens.lengths[:, None].astype(np.float32) + 3)) ** -0.5


def log_lengths(tokens: TokenIds) -> Array:
    return np.log1p(tokens.lengths[:, None])
