"""Is a text about mobile technology?"""

from collections.abc import Sequence
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from reviewkit.findings.brands.cleaning import tokens
from reviewkit.findings.brands.dictionary import Dictionary
from reviewkit.findings.brands.transliteration import romanized
from reviewkit.text.bag_of_words import BagOfWords

MOST_CHARACTERS, SHORT = 20_000, 120  # SHORT is in tokens.
BRAND_TOKEN = "abrand"
Documents = list[list[str]]

usual_brands = cache(Dictionary)


class Topic:
    """One model for short texts, where any word may matter, and one for articles, where few do."""

    def __init__(self, short: Any = None, long: Any = None) -> None:
        self.short = linear(C=30, l1_ratio=0) if short is None else short
        self.long = linear(C=30, l1_ratio=1) if long is None else long

    def fit(self, documents: Documents, mobile: Sequence[int]) -> Self:
        """Short texts are learned twice: as they are, and without the word that found them."""
        rows = pd.DataFrame({"tokens": documents, "mobile": list(mobile)})
        is_short = rows["tokens"].map(len) <= SHORT
        short, long = rows[is_short], rows[~is_short]
        X = [*short["tokens"], *without_keyword(short["tokens"].tolist())]
        self.short_ = clone(self.short).fit(X, [*short["mobile"]] * 2)
        self.long_ = clone(self.long).fit(long["tokens"].tolist(), long["mobile"])
        return self

    def predict(self, documents: Documents) -> np.ndarray:
        """1 for mobile-tech, and 0 for anything else."""
        is_short = [len(document) <= SHORT for document in documents]
        return np.where(is_short, self.short_.predict(documents), self.long_.predict(documents))


def topic_tokens(texts: Sequence[str]) -> Documents:
    """Lemmas in Latin letters, and a token for each brand, so that a rare brand counts too."""
    texts = [text[:MOST_CHARACTERS] for text in texts]
    brands = ([BRAND_TOKEN] * len(usual_brands().mentions(text)) for text in texts)
    return [a + b for a, b in zip(tokens(map(romanized, texts)), brands, strict=True)]


def without_keyword(documents: Documents) -> Documents:
    """Nearly every labelled mobile-tech tweet says "smartphone". Other people's need not."""
    return [[token for token in document if "smart" not in token] for document in documents]


def linear(C: float, l1_ratio: float) -> Any:
    """An `l1_ratio` of 1 gives most words no weight at all."""
    model = LogisticRegression(
        C=C, l1_ratio=l1_ratio, class_weight="balanced", solver="liblinear", random_state=0
    )
    return make_pipeline(
        BagOfWords(size=None, min_count=2), TfidfTransformer(sublinear_tf=True), model
    )
