"""How happy words are, by the VADER lexicon: people's ratings of English words from -4 to +4."""

from functools import cache

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from reviewkit.data.arrays import Array


def happiness(documents: list[list[str]]) -> Array:
    """The mean score of each document's tokens that the lexicon knows; 0 where it knows none."""
    return np.array([sum(scores) / max(len(scores), 1) for scores in map(word_scores, documents)])


def polar_counts(documents: list[list[str]]) -> Array:
    """Two columns: each document's number of positive tokens, and of negative ones."""
    return np.array(
        [
            (sum(score > 0 for score in scores), sum(score < 0 for score in scores))
            for scores in map(word_scores, documents)
        ]
    )


def word_scores(tokens: list[str]) -> list[float]:
    scores = lexicon()
    return [scores[token] for token in tokens if token in scores]


@cache
def lexicon() -> dict[str, float]:
    return SentimentIntensityAnalyzer().lexicon
