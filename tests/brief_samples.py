"""A made-up shop with known faults, and a stand-in for the general model that needs no download."""

import re
import zlib
from functools import cache

import numpy as np
import pandas as pd
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

from reviewkit.predictor.encoder.scoring import Encoder, Head, trusting
from reviewkit.predictor.model import Model
from reviewkit.predictor.stack.estimator import RatingModel

FAULTS = {
    "lid": ["the lid leaks", "the lid leaks water", "its lid leaks everywhere"],
    "motor": ["the motor is noisy", "very noisy motor", "the noisy motor rattles"],
    "battery": ["the battery drains", "the battery drains in hours", "its battery drains fast"],
    "rash": ["it gave my skin a rash", "a rash on my skin", "itchy rash on the skin"],
}
PRAISE = ["I love it", "Easy to set up", "It is light and sturdy", "Excellent", "Very nice"]
VERDICTS = ["Very disappointed", "I am so disappointed"]
# It lacks the motor, which has to be discovered.
CATALOGUE = """
Leaks:
  - the lid leaks
  - it leaks water
Battery life:
  - the battery drains
  - it drains fast
Skin reaction (grave):
  - a rash on my skin
  - it gave me a rash
Leaking roof:
  - the roof leaks rain
"""
NO_FAULT = "Verdicts:\n- very disappointed\n- I am so disappointed"


def shop(count=900):
    """Lids cost most. P1 causes a rash, P2's motor fails from July, and row 0 is a slip."""
    random, rows = np.random.default_rng(0), []
    for number in range(count):
        product = f"P{number % 6}"
        date = pd.Timestamp("2024-01-01") + pd.Timedelta(days=int(random.integers(366)))
        motor = 0.6 if product == "P2" and date.month >= 7 else 0.03
        chances = [0.25, motor, 0.1, 0.15 * (product == "P1")]
        faults = [w for w, p in zip(FAULTS.values(), chances, strict=True) if random.random() < p]
        parts = [random.choice(wordings) for wordings in faults]
        parts += list(random.choice(VERDICTS if faults else PRAISE, 1 if faults else 2))
        rating = random.integers(1, 3) if faults else random.integers(4, 6)
        text = f"{'. '.join(parts)}. {number}"
        rows.append([text, rating, product, date, random.poisson(len(text) / 20)])
    rows[0][:2] = "I love it. Excellent. Very nice.", 1
    return pd.DataFrame(rows, columns=["text", "rating", "product", "date", "helpful_votes"])


class WordCounter:
    """In place of a network: a text's vector is the mean of a fixed random one for each word."""

    memo = None
    tokenizer = Tokenizer(WordLevel({"[UNK]": 0}, unk_token="[UNK]"))

    def vectors(self, texts):
        found = [np.mean([vector(w) for w in re.findall(r"\w+|$", t.lower())], 0) for t in texts]
        return np.array(found, np.float32).reshape(-1, 128)


@cache
def vector(word):
    noise = np.random.default_rng(zlib.crc32(word.encode())).normal(size=128)
    return noise * min(len(word), 4) ** 2 if word else noise


@cache
def word_counting_model():
    bad = [*VERDICTS, *(wording for wordings in FAULTS.values() for wording in wordings)]
    texts = [f"{text} {n}" for text in bad + PRAISE * 3 for n in range(8)]
    fitted = RatingModel().fit(texts, [1] * 8 * len(bad) + [5] * 24 * len(PRAISE))
    stack, zeros = fitted.stack_, np.zeros(128)
    head = Head(
        WordCounter(),
        stack.tokenizer,
        zeros,
        zeros + 1,
        np.ones((128, 1)),
        np.zeros((129, 2)),
        zeros[:2],
    )
    encoder = Encoder(head, stack, trusting(np.r_[0, 1, 0, 0, 0, 0]), fitted.ranges_)
    return Model(stack, None, {}, (1, 5), None, encoder)
