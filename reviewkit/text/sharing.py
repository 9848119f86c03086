"""A word that only one or two reviews hold may be a name or a phone number.

So a model file keeps, and a page lists, only the terms that several reviews share.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

FEWEST_SHARING = 3


def shared_terms(documents: Iterable[list[str]]) -> set[str]:
    counts = Counter(chain.from_iterable(map(set, documents)))
    return {term for term, count in counts.items() if count >= FEWEST_SHARING}
