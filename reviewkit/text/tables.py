"""The tokenizer's tables, from the libraries that are installed today."""

import sys
from functools import cache

import emoji
import numpy as np
import regex
from breame.data.spelling_constants import BRITISH_ENGLISH_SPELLINGS

from reviewkit.text.tokenizer import Tokenizer

# Chinese and Japanese have no spaces, so each character is a token, and phrases make the words.
CHARACTERS = {
    "word": r"[\p{L}\p{N}--\p{Han}--\p{Hiragana}--\p{Katakana}]",
    "marks": r"\p{M}",
    "letters": r"\p{L}",
    "single": r"[\p{L}\p{N}\p{P}\p{S}]",
}
# breame would respell these too ("gage", "esthetic", "busses"), but Americans write them so.
AMERICAN_TOO = (
    *("aesthetic", "analyses", "axe", "buses", "cancellation", "dialogue", "disc", "epilogue"),
    *("exorcis", "gaug", "glamour", "monologue", "prologue", "travelogue"),
)


@cache
def default_tokenizer() -> Tokenizer:
    points = np.arange(sys.maxunicode + 1, dtype="<u4").tobytes()
    everything = points.decode("utf-32-le", "surrogatepass")
    return Tokenizer(
        emoji={
            symbol.lower(): facts["en"].strip(":").replace("_", " ").lower()
            for symbol, facts in emoji.EMOJI_DATA.items()
        },
        spellings={w: americanize(w) for w in BRITISH_ENGLISH_SPELLINGS if americanize(w) != w},
        characters={
            kind: [
                [run.start(), run.end() - 1]
                for run in regex.finditer(f"(?V1){pattern}+", everything)
            ]
            for kind, pattern in CHARACTERS.items()
        },
    )


def americanize(word: str) -> str:
    """The American spelling of a lower-case word, so that "colour" and "color" count as one."""
    return word if word.startswith(AMERICAN_TOO) else BRITISH_ENGLISH_SPELLINGS.get(word, word)
