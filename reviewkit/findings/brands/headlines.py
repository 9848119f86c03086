"""Headlines cut from an article: its opening words, or its most promising run of words."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Self

import numpy as np
import regex
from sklearn.ensemble import HistGradientBoostingClassifier

from reviewkit.findings.brands.cleaning import WORD, words
from reviewkit.text.cleaning import stop_words

USUAL_WORDS, SHORTEST, LONGEST = 14, 7, 20
FEWEST_WORDS = 30  # A shorter text is its own headline.
SENTENCES = 8  # A headline's words are nearly always in the first few.
SENTENCE_END = regex.compile(r"(?<=[.!?।])(?<!\b(?:Rs|Mr|Dr|Inc|\p{Lu})\.)\s+|\n")
BROKEN_OFF = 0.8  # What is left of the score of a run that stops inside a clause.
LOOSE_ENDS = {*stop_words(), "with", "but", "not", "और", "के", "का", "की", "में", "ने", "से", "को"}
CLAUSE_END = tuple(",:;–—-")


def without_headline(text: str, headline: str) -> str:
    """The article without any line that is nearly its headline, or any run of words that is."""
    wanted = words(headline)
    lines = [
        line
        for line in text.splitlines()
        if len(line) > 2 * len(headline) or SequenceMatcher(None, words(line), wanted).ratio() < 0.8
    ]
    exact = r"[^\p{L}\p{M}\d]+".join(map(regex.escape, wanted))
    text = "\n".join(lines)
    return regex.sub(rf"(?i)\b{exact}\b\W*", "", text).strip() if wanted else text


def opening_words(text: str) -> str:
    return " ".join(text.split()[:USUAL_WORDS])


class Extractor:
    """Learns each word's chance of being in the headline, and picks the run that promises most."""

    def fit(self, texts: Sequence[str], headlines: Sequence[str]) -> Self:
        found = [
            (set(words(" ".join(sentences(t)))), set(words(h)))
            for t, h in zip(texts, headlines, strict=True)
        ]
        self.seen_ = Counter(word for own, _ in found for word in own)
        self.used_ = Counter(word for own, wanted in found for word in own & wanted)
        X, y = [], []
        for text, (_, wanted) in zip(texts, found, strict=True):
            X += self.features(text, wanted)
            y += [word in wanted for word in words(" ".join(sentences(text)))]
        self.model_ = HistGradientBoostingClassifier(early_stopping=False, max_depth=5).fit(X, y)
        return self

    def predict(self, texts: Sequence[str]) -> list[str]:
        return [self.headline(text) for text in texts]

    def headline(self, text: str) -> str:
        """The run with the best expected F-score, of those that start a sentence or a clause."""
        if not (features := self.features(text)):
            return opening_words(text)
        chances = iter(self.model_.predict_proba(features)[:, 1])
        best = (0.0, opening_words(text))
        for typed in map(str.split, sentences(text)):
            gains = [{word: next(chances) for word in words(piece)} for piece in typed]
            for start in (
                at for at in range(len(typed)) if not at or typed[at - 1].endswith(CLAUSE_END)
            ):
                run: dict[str, float] = {}
                size = 0
                for end, gain in enumerate(gains[start : start + LONGEST], start + 1):
                    run, size = gain | run, size + len(gain)
                    whole = end == len(typed) or typed[end - 1].endswith(CLAUSE_END)
                    if size >= SHORTEST and (whole or typed[end - 1].lower() not in LOOSE_ENDS):
                        best = max(
                            best,
                            (
                                sum(run.values())
                                / (size + USUAL_WORDS)
                                * (1 if whole else BROKEN_OFF),
                                " ".join(typed[start:end]),
                            ),
                        )
        return best[1].rstrip(",:;.। ")

    def features(self, text: str, own_headline: set[str] | None = None) -> list[list[float]]:
        """A row for each word. A training article's own part in the counts is taken out."""
        repeats, rows = Counter(words(text[:5000])), list[list[float]]()
        for number, sentence in enumerate(sentences(text)):
            for place, typed in enumerate(WORD.findall(sentence)):
                word = typed.lower()
                seen = self.seen_[word] - (own_headline is not None)
                used = self.used_[word] - (word in (own_headline or ()))
                shape = [
                    typed[0].isupper(),
                    any(map(str.isdigit, typed)),
                    word.isascii(),
                    len(word),
                ]
                rows.append(
                    [
                        number,
                        place,
                        len(rows),
                        repeats[word],
                        seen,
                        (used + 0.4) / (seen + 2),
                        np.log1p(len(text)),
                        *shape,
                    ]
                )
        return rows


def sentences(text: str) -> list[str]:
    return SENTENCE_END.split(text[:3000])[:SENTENCES]
