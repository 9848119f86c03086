"""What a model file holds, ready to score texts."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array, in_parts
from reviewkit.data.copies import recognise
from reviewkit.data.progress import stage
from reviewkit.data.table import as_texts
from reviewkit.predictor.encoder.scoring import Encoder, Head
from reviewkit.predictor.helpfulness.scoring import HelpfulnessScorer
from reviewkit.predictor.stack.scoring import Stack
from reviewkit.predictor.stack.terms import Terms
from reviewkit.text.language import ENGLISH, language
from reviewkit.text.token_ids import TokenIds

# English exports hold up to this share of strays, which do not repay a slower, larger encoder.
STRAY_SHARE, FEWEST_STRAYS = 0.02, 3
ENOUGH_REVIEWS = 30  # To learn a language's commonest words of praise and complaint.
COMMONEST_WORDS, USUAL_SHARE = 1000, 0.75  # Most texts of one language draw that much on so many.

Census = dict[str, int]


STACKED, JOINED, FINE_TUNED = "Stacked model", "Stack + frozen encoder", "Fine-tuned encoder"
OTHER_LANGUAGES = (
    "Train a model on reviews in that language too, or use the model general, without --fast."
)
AT_ONCE = 20_000  # Texts, so that their tokens take little memory.
# Far less familiar than this share of the held-out figure, on at least so many pairs of tokens.
FAMILIAR, FEWEST_PAIRS = 0.85, 300


def is_mixed(census: Census) -> bool:
    """Whether more than a few strays are in another language than English."""
    total = sum(census.values())
    others = total - census.get(ENGLISH, 0)
    return others > total / 2 or others >= max(STRAY_SHARE * total, FEWEST_STRAYS)


def learned(census: Census, has_encoder: bool) -> list[str]:
    """A multilingual encoder carries what it learns in one language over to the rare ones."""
    if has_encoder and is_mixed(census):
        return list(census)
    enough = min(ENOUGH_REVIEWS, max(census.values()) / 10)
    return [code for code, count in census.items() if count >= enough]


def foreign(texts: list[str], tokens: TokenIds, terms: Terms, known: Collection[str]) -> Array:
    """True for each text that is clearly in no `known` language.

    Telling a language is slow, so a text made of the model's commonest words is taken on trust.
    """
    is_word = terms.is_word_.take(tokens.ids)
    common = tokens.count(is_word & (tokens.ids <= COMMONEST_WORDS))
    doubtful = common < USUAL_SHARE * tokens.count(is_word | (tokens.ids == 0))
    found = np.zeros(len(texts), dtype=bool)
    for row in np.flatnonzero(doubtful):
        found[row] = language(texts[row], known) not in known
    return found


@dataclass(frozen=True)
class Model:
    """`held_out` has the scores, and the familiarity, of reviews that it had not learned from.

    `ends` are the lowest and highest rating that a reviewer could give, which `scale` may lack.
    `memory` tells the reviews that it learned from; a file of format 1 or 2 has none.
    `census` counts those reviews by language; formats 1 to 4 have none, and try any language.
    `multilingual` gives the model, if there is one, for the languages that it did not learn.
    """

    stack: Stack
    helpfulness: HelpfulnessScorer | None
    held_out: dict[str, Any]
    ends: tuple[float, float]
    memory: Array | None
    encoder: Encoder | None = None
    abstains: bool = True  # Files of formats 1 to 3 give their base rates to what they cannot read.
    census: Census | None = None
    multilingual: Callable[[], "Model | None"] | None = None

    @property
    def scale(self) -> Array:
        return self.stack.scale

    @property
    def name(self) -> str:
        if self.encoder is None:
            return STACKED
        return JOINED if isinstance(self.encoder.reader, Head) else FINE_TUNED

    def predict(self, texts: Any) -> pd.DataFrame:
        """A row for each text, with a Series' own index. One that it cannot read gets no scores."""
        strings, parts = as_texts(texts), []
        with stage():
            for part in in_parts(strings, AT_ONCE) or [[]]:
                with stage(len(part) / max(len(strings), 1)):
                    parts.append(self.scores(part, self.stack.read(part)))
        scores = pd.concat(parts, ignore_index=True)
        return (
            scores.set_axis(texts.index) if isinstance(texts, pd.Series | pd.DataFrame) else scores
        )

    def explain(self, text: str) -> pd.DataFrame:
        """Each `word` as typed, its `start` and `end`, and its `push` on the expected rating."""
        texts = as_texts([text])
        is_foreign = self.foreign(texts, self.stack.read(texts))[0]
        model = (is_foreign and self.multilingual and self.multilingual()) or self
        return (model.encoder or model.stack).explain(texts[0])

    def scores(self, texts: list[str], tokens: TokenIds) -> pd.DataFrame:
        table, is_foreign = self.own_scores(texts, tokens), self.foreign(texts, tokens)
        table[~self.can_read(texts, tokens) | (is_foreign & self.abstains)] = np.nan
        if is_foreign.any() and self.multilingual and (other := self.multilingual()):
            theirs = [texts[row] for row in np.flatnonzero(is_foreign)]
            table[is_foreign] = other.own_scores(theirs, other.stack.read(theirs)).to_numpy()
        return table

    def own_scores(self, texts: list[str], tokens: TokenIds) -> pd.DataFrame:
        scale, encoder = self.scale.astype(float), self.encoder
        probabilities = (
            encoder.probabilities(texts, tokens) if encoder else self.stack.probabilities(tokens)
        )
        low, high = (encoder or self.stack).ranges.ends(probabilities)
        columns = {
            "predicted_rating": scale[probabilities.argmax(axis=1)],
            "expected_rating": probabilities @ scale,
            "rating_low": scale[low],
            "rating_high": scale[high],
        }
        columns |= {f"p_{rating:g}": p for rating, p in zip(scale, probabilities.T, strict=True)}
        if self.helpfulness:
            columns[self.helpfulness.output] = self.helpfulness.predict(texts)
        return pd.DataFrame(columns)

    def foreign(self, texts: list[str], tokens: TokenIds) -> Array:
        """True for each text that is clearly in a language that it did not learn."""
        if self.census is None:
            return np.zeros(len(texts), dtype=bool)
        return foreign(texts, tokens, self.stack.terms, learned(self.census, bool(self.encoder)))

    def unlearned_language(self, texts: list[str]) -> Array:
        """True for each such text that no other model reads for it."""
        parts = in_parts(texts, AT_ONCE) or [[]]
        found = np.concatenate([self.foreign(part, self.stack.read(part)) for part in parts])
        is_read = found.any() and self.multilingual and self.multilingual()
        return np.zeros_like(found) if is_read else found

    def can_read(self, texts: list[str], tokens: TokenIds) -> Array:
        if not self.abstains:
            return np.array([bool(text.strip()) for text in texts], dtype=bool)
        readable = self.stack.terms.can_read(tokens)
        if self.encoder:
            for row in np.flatnonzero(~readable):
                # A language's words may fall into short pieces, as Chinese and Hindi ones do.
                readable[row] = self.encoder.knows_words(texts[row]) or (
                    self.census is not None and language(texts[row]) != ENGLISH
                )
        return readable

    def unseen(self, reviews: pd.DataFrame) -> pd.DataFrame:
        """The reviews that it did not learn from, as far as it can know."""
        return reviews if self.memory is None else reviews[~recognise(self.memory, reviews["text"])]

    def pairs(self, tokens: TokenIds) -> Array:
        """How many pairs of neighbouring tokens the model knows, and how many there are."""
        terms = self.stack.terms
        _, keys = terms.pairs(tokens)
        return np.array([len(terms.phrases_[0].find(keys)[0]), len(keys)])

    def strangeness(self, pairs: Array) -> str:
        """A warning if texts with these `pairs` are far less familiar than the held-out ones."""
        known, total = pairs
        usual = self.held_out["familiarity"]
        if total < FEWEST_PAIRS or known >= FAMILIAR * usual * total:
            return ""
        return (
            "These reviews are far less familiar than the model's held-out ones: it knows"
            f" {known / total:.0%} of their word pairs, against {usual:.0%}. Its scores may be"
            " badly off, even on average. Train a model on reviews like these."
        )
