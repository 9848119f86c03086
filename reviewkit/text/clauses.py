"""Cut a review into clauses, so that each says about one thing."""

import regex

from reviewkit.text.privacy import masked
from reviewkit.text.token_ids import rewrite
from reviewkit.text.tokenizer import MARKUP

CONTRASTS = "but|however|although|whereas|except that"
CONTRASTS += "|pero|aunque|mais|aber|jedoch|porém|però|maar|но|однако"
BREAK = regex.compile(r"(?i)(?:<|&lt;)(?:br|/p|/li)\s*/?(?:>|&gt;)")
ESCAPED = regex.compile(r'\\{1,4}"')
STOP = regex.compile(
    r"(?<!\b(?i:mrs?|ms|dr|st|vs|approx|\p{L}))\.+(?!\d)(?=[\s\p{Lu}]|$)|\.{2,}|(?<=\p{Ll}{3})\.(?=\p{Ll}{4})"
    rf"|[!?;\n…。！？；।•]+|\s[-–]+\s|—|--|\b(?i:{CONTRASTS})\b|但是|可是|不过"
    r"|(?<!\S)\(?\d\)\s|(?<=:\s|^)\d\.\s|[\p{Extended_Pictographic}\p{Emoji_Modifier}\ufe0f\u200d]+"
)
PAUSE = regex.compile(r"(,\s+(?:and\s+)?|\s+and\s+(?=(?i:the|it|i|they|my|now|then)\b))")
# Whom a post is addressed to, a list's bullet, and the words that only tie it to the last clause.
EDGES = regex.compile(
    r"^(?:\[hidden\]|[\s\p{P}--[\"“'‘(#]]|(?i:and|also|plus)\b)+|[\s,:(]+$", regex.V1
)
FEWEST_WORDS = 5  # On each side of a comma that parts two clauses.
MOST_CHARACTERS = 300  # Of a clause. A longer one is a text without stops.


def clauses(text: str) -> list[str]:
    """Its sentences, cut again at "but", a list's number, an emoji, or a comma between statements.

    Contact details are hidden first, since a cut could leave a part of one.
    """
    parts = (part for sentence in STOP.split(masked(plain(text))) for part in statements(sentence))
    found = (EDGES.sub("", " ".join(part.split())[:MOST_CHARACTERS]) for part in parts)
    return [clause for clause in found if sum(map(str.isalpha, clause)) > 2]


def plain(text: str) -> str:
    """Without markup, links, or the backslashes that some exports put before a quotation mark."""
    return rewrite(ESCAPED.sub('"', BREAK.sub("\n", text)), MARKUP)


def statements(sentence: str) -> list[str]:
    first, *rest = PAUSE.split(sentence)
    found = [first]
    for pause, part in zip(rest[::2], rest[1::2], strict=True):
        if min(len(found[-1].split()), len(part.split())) >= FEWEST_WORDS:
            found.append(part)
        else:
            found[-1] += pause + part
    return found
