"""From texts to a row for each text and brand."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import pandas as pd

from reviewkit.findings.brands import trained
from reviewkit.findings.brands.cleaning import tidy, with_tags_apart
from reviewkit.findings.brands.dictionary import Dictionary
from reviewkit.findings.brands.headlines import FEWEST_WORDS, SENTENCE_END
from reviewkit.findings.brands.language import ENGLISH, HINDI, HINGLISH, OTHER, languages
from reviewkit.findings.brands.passages import passages
from reviewkit.findings.brands.sentiment import NAMES, TARGET
from reviewkit.findings.brands.topic import topic_tokens
from reviewkit.findings.brands.transliteration import romanized

MOBILE, NOT_MOBILE = "mobile-tech", "other"
STAND_IN = "Nokia"  # For "$T$", since a name comes through translation unchanged.
COLUMNS = ["language", "topic", "brand", "sentiment", "confidence"]


@dataclass(frozen=True)
class Pipeline:
    """`encoder`, `translator` and `writer` are hub names or folders, and need PyTorch."""

    dictionary: Dictionary = field(default_factory=Dictionary)
    gloss: bool = False
    translate_first: bool = False
    headlines: bool = False
    encoder: str | None = None
    translator: str | None = None
    writer: str | None = None

    def analyse(self, texts: Sequence[str], titles: Sequence[str] | None = None) -> pd.DataFrame:
        """Indexed by the text's position. A text that names no brand gets one row, with none."""
        bodies = [tidy(with_tags_apart(text)) for text in texts]
        whole = [
            f"{tidy(a)}\n{b}".strip()
            for a, b in zip(titles or [""] * len(texts), bodies, strict=True)
        ]
        posts = pd.DataFrame({"text": whole, "body": bodies}, dtype=object).query("text != ''")
        if not posts.empty:
            posts = self.described(posts)
            posts = posts.join(self.opinions(posts))
        extras = [self.english_column] * (self.gloss or bool(self.translator))
        every = pd.DataFrame(index=range(len(texts))).join(posts)
        return every.reindex(columns=COLUMNS + extras + ["headline"] * self.headlines)

    @property
    def english_column(self) -> str:
        return "translation" if self.translator else "gloss"

    def described(self, posts: pd.DataFrame) -> pd.DataFrame:
        read = posts["text"]
        posts["language"] = languages(read.tolist(), trained.language_model())
        if self.gloss or self.translator or self.translate_first:
            foreign = read[posts["language"].isin([HINDI, HINGLISH])]
            english = pd.Series(self.in_english(foreign.tolist()), foreign.index, object)
            posts[self.english_column] = english
            read = english.combine_first(read) if self.translate_first else read
        mobile = trained.topic_model().predict(topic_tokens(read.tolist()))
        posts["topic"] = pd.Series(mobile, read.index).map({1: MOBILE, 0: NOT_MOBILE})
        if self.headlines:
            posts["headline"] = self.headlined(posts)
        return posts

    def opinions(self, posts: pd.DataFrame) -> pd.DataFrame:
        found = [
            (row, brand, passage.text, passage.opposite, language)
            for row, text, language in posts[["text", "language"]].itertuples()
            for brand, passage in passages(text, self.dictionary.mentions(text)).items()
        ]
        table = pd.DataFrame(found, columns=["row", "brand", "passage", "opposite", "language"])
        chances = np.full((len(table), 3), np.nan)
        for language, group in table[table["language"] != OTHER].groupby("language"):
            chances[group.index] = self.chances(group["passage"].tolist(), language == ENGLISH)
        chances = np.where(table[["opposite"]].astype(bool), chances[:, ::-1], chances)
        table["confidence"] = chances.max(axis=1)
        table["sentiment"] = (
            pd.Series(chances.argmax(axis=1) - 1).map(NAMES).where(table["confidence"].notna())
        )
        return table.set_index("row")[["brand", "sentiment", "confidence"]]

    def chances(self, texts: list[str], english: bool) -> np.ndarray:
        """Of negative, neutral and positive."""
        if self.translate_first and not english:
            named = self.in_english([text.replace(TARGET, STAND_IN) for text in texts])
            texts, english = [text.replace(STAND_IN, TARGET) for text in named], True
        model = trained.sentiment_model(english, self.encoder)
        return model.predict_proba(list(map(romanized, texts)))

    def in_english(self, texts: list[str]) -> list[str]:
        if not self.translator:
            return [trained.glossary().gloss(text) for text in texts]
        parts = [SENTENCE_END.split(text) for text in texts]  # Translators learn from sentences.
        written = iter(trained.translator(self.translator).write(list(chain(*parts))))
        return [" ".join(next(written) for _ in part) for part in parts]

    def headlined(self, posts: pd.DataFrame) -> pd.Series:
        is_article = posts["body"].map(lambda body: len(body.split()) >= FEWEST_WORDS)
        articles = posts["body"][is_article & (posts["topic"] == MOBILE)]
        found = pd.Series(
            [trained.extractor().headline(a) for a in articles], articles.index, object
        )
        english = articles[posts["language"] == ENGLISH]
        if self.writer and len(english):
            found[english.index] = trained.headline_writer(self.writer).write(
                english.tolist(), most=40
            )
        return found


def summary(counts: pd.Series) -> pd.DataFrame:
    """From counts by brand and sentiment to a row for each brand, the most mentioned first."""
    rows = counts.rename("mentions").reset_index()
    signs = rows["sentiment"].map({name: sign for sign, name in NAMES.items()}).astype(float)
    rows = rows.assign(net=signs * rows["mentions"], judged=signs.notna() * rows["mentions"])
    sums = rows.groupby("brand")[["mentions", "net", "judged"]].sum()
    table = sums[["mentions"]].assign(share=sums["mentions"] / sums["mentions"].sum())
    table["net sentiment"] = sums["net"] / sums["judged"]
    return table.sort_values("mentions", ascending=False, kind="stable")
