"""From texts to a row for each text and brand, and from those rows to one for each brand."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import pandas as pd
import regex
from scipy.special import softmax

from reviewkit.data.arrays import Array
from reviewkit.findings.brands import sources
from reviewkit.findings.brands.cache import classify
from reviewkit.findings.brands.cleaning import any_of, segmented, tidy, untagged
from reviewkit.findings.brands.dictionary import Dictionary, Mention
from reviewkit.findings.brands.gloss import gloss
from reviewkit.findings.brands.headlines import ARTICLE_WORDS, headlines
from reviewkit.findings.brands.language import ENGLISH, HINDI, HINGLISH, OTHER, language, romanized
from reviewkit.findings.brands.passages import passages
from reviewkit.findings.brands.sentiment import english_scores, hinglish_scores

MOBILE, NOT_MOBILE = "mobile-tech", "other"
TOPIC_CHARACTERS = 5000  # An article has shown its topic by then.
Z = 1.96  # Standard errors in a 95% interval.
# Added to the English logits of negative, neutral and positive. People write to a brand because
# they want something of it, so "my bag is in Denver" is a complaint there, and not news.
OFFSETS = {
    "names it": (0.3, 0, 0),
    "tags or owns it": (0.9, 0, 0.2),
    "asks it": (1.75, 0, 0.5),
    "tells it": (1.9, 0, 1.1),
}
POSSESSIVE = regex.compile(rf"\b{any_of('possessives')}\b")
SALUTATION = regex.compile(rf"\W*?(?:{any_of('greetings')}\W+?)?(?:@\w+[\s,]*)+")
CLOSING_TAGS = regex.compile(r"(?r)(?:\s+[#@]\w+){2,}(?:\s+https?://\S+)*\s*")  # From the end.

phone_makers = cache(Dictionary)


@dataclass(frozen=True)
class Pipeline:
    """`encoder` and `writer` are hub names or folders. Only a writer needs PyTorch."""

    dictionary: Dictionary = field(default_factory=Dictionary)
    gloss: bool = False
    headlines: bool = False
    encoder: str | None = None
    writer: str | None = None

    def analyse(self, texts: Sequence[str], titles: Sequence[str] | None = None) -> pd.DataFrame:
        """Indexed by the text's position. A text that names no brand gets one row, with none."""
        bodies = pd.Series(map(with_tags_apart, texts), dtype=object).map(tidy)
        posts = pd.DataFrame({"text": bodies, "body": bodies})
        if titles:
            posts["text"] = (pd.Series(titles).map(tidy) + "\n" + bodies).str.strip()
        posts = posts.query("text != ''")
        if not posts.empty:
            posts = self.described(posts)
            posts = posts.join(self.opinions(posts))
        columns = ["language", "topic", "brand", "sentiment", "confidence"]
        columns += ["gloss"] if self.gloss else []
        columns += ["headline"] if self.headlines else []
        return pd.DataFrame(index=bodies.index).join(posts).reindex(columns=columns)

    def described(self, posts: pd.DataFrame) -> pd.DataFrame:
        """With what is found once for each text."""
        texts = posts["text"]
        posts["mentions"] = texts.map(self.dictionary.mentions)
        posts["language"] = list(map(language_without_names, texts, posts["mentions"]))
        posts["topic"] = np.where(is_mobile(texts), MOBILE, NOT_MOBILE)
        if self.gloss:
            hindi = texts[posts["language"].isin([HINDI, HINGLISH])]
            posts["gloss"] = hindi.map(untagged).map(gloss)
        if self.headlines:
            is_article = posts["body"].str.split().str.len() >= ARTICLE_WORDS
            # In another language we could not tell a "not", so such an article gets no headline.
            wanted = is_article & (posts["topic"] == MOBILE) & (posts["language"] != OTHER)
            posts["headline"] = headlines(posts["body"][wanted].map(untagged), self.writer)
        return posts

    def opinions(self, posts: pd.DataFrame) -> pd.DataFrame:
        """A row for each text and brand. In a language that we cannot read, it has no sentiment."""
        found = [
            (row, spoken, brand, passage.text, passage.opposite, manner(text, mentions, brand))
            for row, text, spoken, mentions in posts[["text", "language", "mentions"]].itertuples()
            for brand, passage in passages(text, mentions).items()
        ]
        names = ["row", "language", "brand", "passage", "opposite", "manner"]
        table = pd.DataFrame(found, columns=names)
        for spoken, group in table[table["language"] != OTHER].groupby("language"):
            texts = [romanized(untagged(passage)) for passage in group["passage"]]
            if spoken == ENGLISH:
                scores = english_scores(texts, self.encoder) + group["manner"].map(OFFSETS).tolist()
            else:
                scores = hinglish_scores(texts)
            scores = np.where(group[["opposite"]], scores[:, ::-1], scores)
            chances = pd.DataFrame(softmax(scores, axis=1), group.index, list(sources.SIGNS))
            table.loc[group.index, "sentiment"] = chances.idxmax(axis=1)
            table.loc[group.index, "confidence"] = chances.max(axis=1)
        return table.set_index("row").drop(columns="language")


def with_tags_apart(text: str) -> str:
    """A closing run of hashtags gets a line of its own, since it is no part of the sentence."""
    run = CLOSING_TAGS.match(text)
    return f"{text[: run.start()]}\n{run[0]}" if run else text


def language_without_names(text: str, mentions: list[Mention]) -> str:
    return language(text, (text[mention.start : mention.end] for mention in mentions))


def manner(text: str, mentions: list[Mention], brand: str) -> str:
    """How the post speaks of the brand, as a key of `OFFSETS`. One to it opens with its handle."""
    handles = [each.start for each in mentions if each.brand == brand and text[each.start] == "@"]
    if handles and (salutation := SALUTATION.match(text)) and handles[0] < salutation.end():
        return "asks it" if "?" in text else "tells it"
    return "tags or owns it" if handles or POSSESSIVE.search(text) else "names it"


def is_mobile(texts: pd.Series) -> Array:
    """True for each tidy text that is about mobile technology."""
    return classify(list(map(topic_text, texts)), "topic model", topic_examples).argmax(axis=1) == 1


def topic_examples() -> tuple[pd.Series, pd.Series]:
    """Nearly every mobile-tech tweet says "smartphone", so tweets are also learned without it."""
    tweets, articles = sources.known(sources.tweets()), sources.known(sources.articles())
    reworded = tweets["text"].str.replace(r"(?i)smart\w*", "", regex=True)
    texts = pd.concat([tweets["text"], reworded, articles["headline"], articles["document"]])
    return texts.map(topic_text), pd.concat([tweets, tweets, articles, articles])["mobile"]


def topic_text(text: str) -> str:
    """In Latin letters. Any maker of phones adds the same word, so that a rare one counts too."""
    text = text[:TOPIC_CHARACTERS]
    plain = romanized(segmented(text))
    return f"{plain} phonemaker" if phone_makers().mentions(text) else plain


def summary(found: pd.DataFrame) -> pd.DataFrame:
    """Each brand's share of the mentions and its net sentiment, the most named brand first.

    The interval, from `low` to `high`, counts one more positive and one more negative mention
    (Bonett and Price's method), so a few mentions that agree do not look certain.
    """
    signs = found["sentiment"].map(sources.SIGNS).astype(float)
    by_brand = signs.groupby(found["brand"])
    mentions, judged = by_brand.size(), by_brand.count().replace(0, np.nan)
    centre = by_brand.sum() / (judged + 2)
    polar_share = (signs.abs().groupby(found["brand"]).sum() + 2) / (judged + 2)
    margin = Z * np.sqrt((polar_share - centre**2) / (judged + 2))
    columns = {
        "mentions": mentions,
        "share": mentions / mentions.sum(),
        "net sentiment": by_brand.mean(),
        "low": (centre - margin).clip(lower=-1),
        "high": (centre + margin).clip(upper=1),
    }
    return pd.DataFrame(columns).sort_values("mentions", ascending=False, kind="stable")
