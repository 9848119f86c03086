"""From a post as it was typed to plain text, sentences and words; and the lists of `words.toml`."""

import tomllib
from pathlib import Path

import ftfy
import regex

from reviewkit.text.tokenizer import TAG

WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


def any_of(name: str) -> str:
    """A pattern for any entry of this list of `words.toml`, in any letter case."""
    return f"(?i:{'|'.join(WORDS[name])})"


LINK = regex.compile(r"(?i)\b(?:https?://|www\.|pic\.twitter\.com/)\S*")
EMAIL = regex.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+")
INVISIBLE = regex.compile(r"[\p{Cf}\p{Cs}]")
RETWEET = regex.compile(r"\b[RQ]T\b(?= @)|^RT\b")
TAG_MARK = regex.compile(r"[#@]")
HASHTAG_OR_HANDLE = regex.compile(r"[#@]\w+")
WORD_JOINT = regex.compile(r"_+|(?<=\p{Ll}{2})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})")
WORD = regex.compile(r"[\p{L}\p{M}\d]+")
NUKTA = "\u093c"  # A dot under a Hindi letter, which writers put or leave out as they like.
# `text.clauses` also cuts at "but", which would part a claim from the words that take it back.
SENTENCE_END = regex.compile(
    rf"""(?<=[.!?।]"?)(?<!\b(?=\p{{Lu}})(?:{any_of("abbreviations")}|.)\.)\s+|\n"""
    r"|(?<=\p{Ll}{3}\.|है\.|हैं\.|।)(?=\p{Lu}\p{Ll}|\p{Lo})"  # Some sites lose the space.
)


def tidy(text: str) -> str:
    """Without links, e-mail addresses or markup. Hashtags and handles stay: they name brands."""
    text = TAG.sub(" ", ftfy.fix_text(text, normalization="NFKC", unescape_html=True))
    text = INVISIBLE.sub("", EMAIL.sub(" ", LINK.sub(" ", text)))
    return single_spaced(TAG_MARK.sub(r" \g<0>", text))


def untagged(text: str) -> str:
    """With hashtags and handles as plain words, and without a retweet's "RT"."""
    return single_spaced(TAG_MARK.sub(" ", RETWEET.sub(" ", text)))


def segmented(text: str) -> str:
    """With "Best Phone" for "#BestPhone" or "#Best_Phone". This is what the models read."""
    return WORD_JOINT.sub(" ", untagged(text))


def single_spaced(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(filter(None, lines))


def words(text: str) -> list[str]:
    return WORD.findall(text.lower())
