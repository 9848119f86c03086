"""Which languages a model has learned, and which texts are in none of them."""

from collections.abc import Collection

import numpy as np

from reviewkit.data.arrays import Array
from reviewkit.predictor.stack.terms import Terms
from reviewkit.text.language import ENGLISH, language
from reviewkit.text.token_ids import TokenIds

# English exports hold up to this share of strays, which do not repay a slower, larger encoder.
STRAY_SHARE, FEWEST_STRAYS = 0.02, 3
ENOUGH_REVIEWS = 30  # To learn a language's commonest words of praise and complaint.
COMMONEST_WORDS, USUAL_SHARE = 1000, 0.75  # Most texts of one language draw that much on so many.

Census = dict[str, int]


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
