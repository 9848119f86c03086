"""Share out a text among its brands, so that each is judged by what is said of it."""

from dataclasses import dataclass
from itertools import pairwise

import regex

from reviewkit.findings.brands.cleaning import SENTENCE_END, any_of
from reviewkit.findings.brands.dictionary import Mention
from reviewkit.text.clauses import STOP

TARGET = "$T$"  # In place of the brand's name, as in the labelled tweets, so no name is favoured.
MOST_WORDS = 80  # Of a passage: about what the encoder reads.
FAR_APART = 800  # Characters. Beyond this, even two mentions of one brand are cut apart.

CONTRAST = rf"\b{any_of('contrasts')}\b"
JOINING = rf"[,&]|\b{any_of('conjunctions')}\b"
DETERMINER = f"(?:{any_of('determiners')} )?"
# Where the talk turns to the next brand, from the surest sign to the weakest.
TURNS = [
    regex.compile(f"(?:{CONTRAST}|{JOINING})(?= ?{DETERMINER}$)"),
    regex.compile(r"[.!?](?=\s|$|\p{Lu})|[\n;|।]"),
    regex.compile(CONTRAST),
    regex.compile(JOINING),
    regex.compile(rf"\b{any_of('final_verbs')}\b|{STOP.pattern}"),  # Such as a dash or an emoji.
]
LIST_GAP = regex.compile(rf"(?:{JOINING}|\b{any_of('list_fillers')}\b|[ /])*")
SINGULAR_VERB = regex.compile(rf" {any_of('singular_verbs')}\b")
COMPARISON = regex.compile(rf"\b{any_of('comparisons')} {DETERMINER}$")
ABSOLUTE = regex.compile(any_of("absolutes"))


@dataclass(frozen=True)
class Passage:
    """`opposite` is for the second brand of "A is better than B", whose `text` is A's."""

    text: str
    opposite: bool = False


def passages(text: str, mentions: list[Mention]) -> dict[str, Passage]:
    """For each brand, its parts of the text, with "$T$" for its name."""
    own: dict[str, list[str]] = {mention.brand: [] for mention in mentions}
    opposites: dict[str, str] = {}
    previous = ""
    for start, end, group in segments(text, mentions):
        brands = list(dict.fromkeys(mention.brand for mention in group))
        if previous and COMPARISON.match(text, start, group[0].start):
            said = SENTENCE_END.split(previous)[-1]
            opposites |= dict.fromkeys(brands, said if TARGET in said else f"{TARGET} {said}")
            previous = ""
        else:
            for brand in brands:
                own[brand].append(masked(text, start, end, group, brand))
            previous = own[brands[0]][-1]
    return {
        brand: Passage(shortened(" ".join(parts) or opposites[brand]), opposite=not parts)
        for brand, parts in own.items()
    }


def segments(text: str, mentions: list[Mention]) -> list[tuple[int, int, list[Mention]]]:
    """The text cut between brands: where each part starts and ends, and the mentions in it."""
    if not mentions:
        return []
    groups, cuts = [mentions[:1]], [0]
    for one, other in pairwise(mentions):
        between = text[one.end : other.start]
        before = text[cuts[-1] : groups[-1][0].start]
        goes_on = one.brand == other.brand and len(between) < FAR_APART
        # "I hate A, B is best" is no list of two brands.
        new_clause = bool(before.strip() and SINGULAR_VERB.match(text, other.end))
        if not goes_on and (cut := turn(between, new_clause)) is not None:
            groups.append([])
            cuts.append(one.end + cut)
        groups[-1].append(other)
    return list(zip(cuts, [*cuts[1:], len(text)], groups, strict=True))


def turn(between: str, new_clause: bool) -> int | None:
    """Where to cut the text between two brands. None if they share a clause."""
    if (comparison := COMPARISON.search(between)) and not ABSOLUTE.search(between):
        return comparison.start()
    if LIST_GAP.fullmatch(between) and not new_clause:
        return None
    for sign in TURNS:
        if found := list(sign.finditer(between)):
            return found[-1].end()
    return None


def masked(text: str, start: int, end: int, mentions: list[Mention], brand: str) -> str:
    """That part of the text, with "$T$" for a run of this brand's names and "others" for rivals."""
    parts = []
    for mention in mentions:
        parts += [text[start : mention.start], TARGET if mention.brand == brand else "others"]
        start = mention.end
    joined = " ".join([*parts, text[start:end]])
    return regex.sub(r"\$T\$(?: +\$T\$)*", TARGET, regex.sub(" +", " ", joined)).strip()


def shortened(passage: str) -> str:
    """Of a long one, the sentences that name the brand; of those, the words round the target."""
    found = passage.split()
    if len(found) > MOST_WORDS:
        found = " ".join(part for part in SENTENCE_END.split(passage) if TARGET in part).split()
    if len(found) > MOST_WORDS:
        target = next(at for at, word in enumerate(found) if TARGET in word)
        found = found[max(target - MOST_WORDS // 2, 0) :][:MOST_WORDS]
    return " ".join(found)
