"""Are these texts in English?"""

from collections.abc import Sequence

import py3langid

LOOKED_AT, SHORTEST = 400, 80  # Texts; and characters, since a word or two could be any language.
ENOUGH = 0.7


def is_english(texts: Sequence[str]) -> bool:
    """Whether most of them are. Texts without letters, such as emoji, count for nothing."""
    passages = [""]
    for text in texts[:: max(1, len(texts) // LOOKED_AT)]:
        if len(passages[-1]) >= SHORTEST:
            passages.append("")
        passages[-1] += f"{text[:500].lower()} " * any(map(str.isalpha, text))
    found = [py3langid.classify(passage)[0] for passage in passages if passage]
    return found.count("en") >= ENOUGH * len(found)
