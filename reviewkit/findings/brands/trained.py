"""The models of `reviewkit brands`. None sees a test row, so the appendix can score them."""

from functools import cache
from itertools import chain
from typing import Any

import pandas as pd

from reviewkit.findings.brands import splits
from reviewkit.findings.brands.cache import cached
from reviewkit.findings.brands.gloss import Glossary
from reviewkit.findings.brands.headlines import Extractor, sentences
from reviewkit.findings.brands.language import ENGLISH, HINGLISH, fit_language, languages
from reviewkit.findings.brands.sentiment import TARGET, Sentiment
from reviewkit.findings.brands.splits import known
from reviewkit.findings.brands.templates import gadget_sentences
from reviewkit.findings.brands.topic import Topic, topic_tokens


@cache
def language_model() -> Any:
    def make() -> Any:
        pairs, tweets = known(splits.phinc()), known(splits.targeted_tweets())["text"]
        first = fit_language(pairs, tweets := tweets.str.replace(TARGET, ""))
        # A whole article is easy to tell, and its sentences teach the English of gadgets.
        articles = known(splits.articles()).query("mobile == 1")["document"]
        articles = articles[languages(articles.tolist(), first) == ENGLISH]
        return fit_language(pairs, [*tweets, *chain(*map(sentences, articles))])

    return cached("language model", make)


@cache
def glossary() -> Glossary:
    return cached("glossary", lambda: Glossary.learn(known(splits.phinc())))


@cache
def topic_model() -> Topic:
    def make() -> Topic:
        rows = known(topic_rows())
        return Topic().fit(topic_tokens(rows["text"]), rows["mobile"])

    return cached("topic model", make)


def topic_rows() -> pd.DataFrame:
    """Tweets, whole articles, and headlines by themselves, which teach more kinds of short text."""
    articles = splits.articles()
    kinds = {
        "tweets": splits.tweets(),
        "articles": articles.assign(text=articles["document"]),
        "headlines": articles.assign(text=articles["headline"]),
    }
    return pd.concat(rows.assign(kind=kind) for kind, rows in kinds.items()).reset_index(drop=True)


@cache
def sentiment_model(english: bool, encoder: str | None = None) -> Any:
    """English has labels for each target. Hinglish has them only for whole tweets."""
    name = ENGLISH if english else HINGLISH

    def make() -> Sentiment:
        rows = known(sentiment_rows(english))
        return Sentiment(targeted=english).fit(rows["text"], rows["sentiment"])

    linear = cached(f"{name} sentiment model", make)
    if encoder is None:
        return linear
    from reviewkit.findings.brands.sentiment_encoder import opened, tune

    tuned = cached(
        f"{name} encoder", lambda: tune(encoder, linear, sentiment_rows(english)), encoder
    )
    return opened(tuned, linear)


def sentiment_rows(english: bool) -> pd.DataFrame:
    tweets = splits.targeted_tweets() if english else splits.sentimix()
    return pd.concat([tweets, gadget_sentences(english)], ignore_index=True)


@cache
def extractor() -> Extractor:
    def make() -> Extractor:
        rows = known(splits.headlined())
        return Extractor().fit(rows["text"].tolist(), rows["headline"].tolist())

    return cached("headline extractor", make)


@cache
def headline_writer(name: str) -> Any:
    """It learns from English articles on any subject, and twice from the mobile-tech ones."""
    from reviewkit.findings.brands.writer import Writer

    def make() -> bytes:
        rows = known(splits.headlined())
        rows = rows[languages(rows["text"].tolist(), language_model()) == ENGLISH]
        rows = pd.concat([rows, rows[rows["mobile"] == 1]])
        return writer.fine_tune(rows["text"].tolist(), rows["headline"].tolist(), passes=2)

    writer = Writer(name, prefix="summarize: ")
    writer.load(cached("headline writer", make, name))
    return writer


@cache
def translator(name: str) -> Any:
    from reviewkit.findings.brands.writer import Writer

    writer = Writer(name)
    if "t5" in writer.network.config.model_type:
        writer.prefix = "translate Hindi to English: "
    return writer
