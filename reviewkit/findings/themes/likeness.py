"""How alike two clauses are: mostly in meaning, and partly in their very words."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from reviewkit.data.arrays import Array
from reviewkit.predictor.encoder.frozen import FrozenNetwork
from reviewkit.predictor.encoder.hub import MULTILINGUAL, SENTENCES
from reviewkit.predictor.general import whole_network
from reviewkit.predictor.model import Model
from reviewkit.text.tokenizer import lower

WORDS_SHARE = 0.3  # An encoder puts "too big" beside "too small". Their words part them.
ALIKE = 0.5  # From this likeness on, two clauses mostly say the same.
STEM = 5  # Letters of a word that count, so that "delayed" meets "delays".
NEGATORS = {"not", "no", "never", "nothing", "without", "cannot"}


@dataclass
class Encoders:
    """The general `model` hears a clause's tone, and a sentence encoder gives its meaning.

    Each has a twin for other languages than English. None reads a text twice.
    """

    model: Model
    networks: dict[bool, FrozenNetwork] = field(default_factory=dict)
    tones: dict[tuple[str, bool], float] = field(default_factory=dict)
    fits: dict[object, tuple["Likeness", Array]] = field(default_factory=dict)  # For `fitted`.

    def stars(self, texts: list[str], is_foreign: bool) -> list[float]:
        model = self.model.multilingual() if is_foreign and self.model.multilingual else self.model
        assert model and model.encoder
        new = [text for text in dict.fromkeys(texts) if (text, is_foreign) not in self.tones]
        found = model.encoder.probabilities(new) @ model.scale
        self.tones |= {(text, is_foreign): stars for text, stars in zip(new, found, strict=True)}
        return [self.tones[text, is_foreign] for text in texts]

    def vectors(self, texts: list[str], is_foreign: bool) -> Array:
        """Of unit length."""
        if is_foreign not in self.networks:
            self.networks[is_foreign] = whole_network(MULTILINGUAL if is_foreign else SENTENCES)
            self.networks[is_foreign].memo = {}
        return normalize(self.networks[is_foreign].vectors(texts))

    def forget(self) -> None:
        """Free the memory of the texts read so far."""
        self.tones.clear()
        for network in self.networks.values():
            network.memo = {}


class Likeness:
    """Compares texts with these wordings. A text's row depends on no other text."""

    def __init__(self, wordings: list[str], encoders: Encoders, is_foreign: bool) -> None:
        self.encoders, self.is_foreign = encoders, is_foreign
        self.tfidf = TfidfVectorizer(analyzer=terms, binary=True, dtype=np.float32)
        self.words = self.tfidf.fit_transform(wordings).T.tocsr()
        self.meanings = encoders.vectors(wordings, is_foreign).T

    def __call__(self, texts: list[str]) -> Array:
        """A row for each text and a column for each wording, from 0 to 1 for the same text."""
        in_meaning = self.encoders.vectors(texts, self.is_foreign) @ self.meanings
        in_words = (self.tfidf.transform(texts) @ self.words).toarray()
        return ((1 - WORDS_SHARE) * in_meaning + WORDS_SHARE * in_words).clip(min=0)


def terms(text: str) -> list[str]:
    """Each word's stem, and each pair of those.

    The three words after a "not" are other terms, so that "not tight" does not meet "tight".
    """
    stems, negated_until = [], -1
    for at, word in enumerate(re.findall(r"[\w']+", lower(text))):
        if word in NEGATORS or word.endswith("n't"):
            stems.append("not")
            negated_until = at + 3
        else:
            stems.append(f"not_{word[:STEM]}" if at <= negated_until else word[:STEM])
    return stems + [" ".join(pair) for pair in pairwise(stems)]
