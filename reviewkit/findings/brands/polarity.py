"""Count polar words."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from reviewkit.findings.brands.cleaning import tokens
from reviewkit.text.lexicon import lexicon

NOT_BEFORE, NOT_AFTER = {"not", "no", "never", "hardly"}, {"nahi", "nahin", "nhi", "nai"}


def by_counting(texts: Sequence[str]) -> np.ndarray:
    """-1, 0 or 1, by whether more words are negative or positive."""
    return np.array([np.sign(np.sign(scores(t)).sum()) for t in tokens(texts, lemmas=False)], int)


def scores(document: list[str]) -> np.ndarray:
    """Each token's. A negation turns it round: before the word in English, after it in Hindi."""
    found = np.array([polar_words().get(token, 0.0) for token in document])
    for at in np.flatnonzero(found).tolist():
        before, after = document[max(at - 3, 0) : at], document[at + 1 : at + 3]
        if NOT_BEFORE.intersection(before) or NOT_AFTER.intersection(after):
            found[at] *= -0.75
    return found


@cache
def polar_words() -> dict[str, float]:
    lines = Path(__file__).with_name("polar_words.txt").read_text("utf-8").splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    ours = {word: float(score) for score, *listed in rows for word in listed}
    return {word: score for word, score in lexicon().items() if word not in NOT_BEFORE} | ours
