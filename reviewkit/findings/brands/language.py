"""Tell English, Hindi and Hinglish apart."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import regex
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union

from reviewkit.findings.brands.cleaning import words

ENGLISH, HINDI, HINGLISH, OTHER = "English", "Hindi", "Hinglish", "other"
ENOUGH_DEVANAGARI = 0.25  # Of the words. Hindi about phones is full of English names.
MOST_WORDS = 200


def languages(texts: Sequence[str], model: Any) -> np.ndarray:
    """By script where that settles it, and otherwise by a model from `fit_language`."""
    return np.array(
        [by_script(t) or guess for t, guess in zip(texts, model.predict(texts), strict=True)]
    )


def by_script(text: str) -> str | None:
    initials = "".join(word[0] for word in words(text) if word[0].isalpha())
    hindi, latin = (len(regex.findall(rf"\p{{{s}}}", initials)) for s in ("Devanagari", "Latin"))
    if hindi and hindi >= ENOUGH_DEVANAGARI * len(initials):
        return HINDI
    return OTHER if 2 * latin <= len(initials) else None


def is_translated(pairs: pd.DataFrame) -> np.ndarray:
    """False where the English keeps nearly all the post's words, so both are in one language."""
    sides = (
        (set(words(a)), set(words(b))) for a, b in zip(pairs["text"], pairs["english"], strict=True)
    )
    return np.array([len(post - english) > 0.25 * len(post) for post, english in sides])


def fit_language(pairs: pd.DataFrame, more_english: Sequence[str] = ()) -> Any:
    """Learn from Hinglish posts and their translations."""
    pairs = pairs[is_translated(pairs)]
    english = [*pairs["english"], *more_english]
    features = make_union(
        TfidfVectorizer(
            preprocessor=opening,
            analyzer="char_wb",
            ngram_range=(2, 4),
            min_df=3,
            sublinear_tf=True,
        ),
        TfidfVectorizer(preprocessor=opening, token_pattern=r"\S+", min_df=2, binary=True),
    )
    model = make_pipeline(features, LogisticRegression(C=10, solver="liblinear"))
    return model.fit([*pairs["text"], *english], [HINGLISH] * len(pairs) + [ENGLISH] * len(english))


def opening(text: str) -> str:
    """Words alone: the translators' habits of case and punctuation must not give them away."""
    return " ".join([word for word in words(text) if word.isalpha()][:MOST_WORDS])
