"""What a head learns from: some reviews, their shortest sentences, and practice sentences.

The vector of a word or two lies far from those of whole reviews, so a head that has met only
reviews can say anything of it. The sentences cost few tokens, and fill that gap.
"""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.data.copies import hashes, originals
from reviewkit.predictor.encoder.tokens import FIRST, LAST

MOST_TOKENS, MOST_REVIEWS = 300_000, 15_000  # Twice as many gain only half a percent.
RANDOM_SHARE = 1 / 3  # Of those tokens. It is enough to judge the model by.
CHARACTERS_A_TOKEN = 4.3  # In English reviews.
SHORT_CHARACTERS = 30  # About five words.
MOST_SHORT = 1500  # Short reviews, and again short sentences: each costs about two seconds at most.
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[\u3002\uff01\uff1f])")
PRACTICE = Path(__file__).with_name("practice.csv")


def affordable(texts: list[str], doubts: Array, most_tokens: int) -> tuple[Array, Array]:
    """The rows for the head to learn from, and those among them that are a random sample.

    The others are short, or are the more doubtful half of a further sample, since the encoder will
    mostly be asked about such reviews. A row with no doubt is not eligible. Rows go by their
    hashes, so fits on overlapping reviews share them.
    """
    shuffled = np.argsort(hashes(texts), kind="stable")
    sizes = np.array([len(text) for text in texts])
    tokens = np.minimum(FIRST + LAST, 2 + sizes / CHARACTERS_A_TOKEN)

    def within(rows: Array, budget: float) -> Array:
        return rows[tokens[rows].cumsum() <= budget]

    order = shuffled[~np.isnan(doubts[shuffled])][:MOST_REVIEWS]
    order = order[np.unique(originals(texts[row] for row in order))]  # A copy would not be unseen.
    short = shuffled[sizes[shuffled] <= SHORT_CHARACTERS][:MOST_SHORT]
    if tokens[order].sum() <= most_tokens:
        return np.union1d(order, short), order
    random, rest = within(order, RANDOM_SHARE * most_tokens), (1 - RANDOM_SHARE) * most_tokens
    further = within(order[len(random) :], 2 * rest)
    doubtful = within(further[np.argsort(-doubts[further], kind="stable")], rest)
    return np.unique(np.r_[random, doubtful, short]), random


def short_sentences(texts: list[str], steps: Array, size: int) -> tuple[list[str], Array]:
    """Short first and last sentences, such as titles, each with its review's step on the scale.

    No rating gets more than its share, or the commonest one would claim every unknown word.
    """
    found = []
    for row in np.argsort(hashes(texts), kind="stable")[: 2 * MOST_REVIEWS]:
        first, *others = SENTENCE_END.split(texts[row].strip())
        for sentence in (first, others[-1]) if others else ():
            if len(sentence) <= SHORT_CHARACTERS and re.search(r"\w\w", sentence):
                found.append((sentence, steps[row]))
    kept = pd.DataFrame(found, columns=["text", "step"]).groupby("step").head(MOST_SHORT // size)
    return kept["text"].tolist(), kept["step"].to_numpy(int)


def practice(size: int) -> tuple[list[str], Array]:
    """English sentences, written and labelled by a language model, and each rating's probability.

    One with no stars gives no opinion. It could have any rating, and most likely a middling one.
    """
    rows = pd.read_csv(PRACTICE, keep_default_na=False, na_values={"stars": ""})
    steps = np.rint((rows["stars"].fillna(1) - 1) / 4 * (size - 1)).astype(int)
    targets = np.eye(size)[steps]
    peaked = 1 + np.minimum(np.arange(size), np.arange(size)[::-1])
    targets[rows["stars"].isna()] = peaked / peaked.sum()
    return rows["text"].tolist(), targets
