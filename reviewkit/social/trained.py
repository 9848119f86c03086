"""The models of `reviewkit brands`. None sees a test row, so the appendix can score them."""

from functools import cache
from itertools import chain
from typing import Any

import pandas as pd

from reviewkit.social import splits
from reviewkit.social.gloss import Glossary
from reviewkit.social.headlines import Extractor, sentences
from reviewkit.social.kept import kept
from reviewkit.social.language import ENGLISH, HINGLISH, fit_language, languages
from reviewkit.social.made_up import gadget_sentences
from reviewkit.social.sentiment import TARGET, Sentiment
from reviewkit.social.splits import known
from reviewkit.social.topic import Topic, topic_tokens


@cache
def language_model() -> Any:
    def make() -> Any:
        pairs, tweets = known(splits.phinc()), known(splits.targeted_tweets())["text"]
        first = fit_language(pairs, tweets := tweets.str.replace(TARGET, ""))
        # A whole article is easy to tell, and its sentences teach the English of gadgets.
        articles = known(splits.articles()).query("mobile == 1")["document"]
        articles = articles[languages(articles.tolist(), first) == ENGLISH]
        return fit_language(pairs, [*tweets, *chain(*map(sentences, articles))])

    return kept("language model", make)


@cache
def glossary() -> Glossary:
    return kept("glossary", lambda: Glossary.learn(known(splits.phinc())))


@cache
def topic_model() -> Topic:
    def make() -> Topic:
        rows = known(topic_rows())
        return Topic().fit(topic_tokens(rows["text"]), rows["mobile"])

    return kept("topic model", make)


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

    linear = kept(f"{name} sentiment model", make)
    if encoder is None:
        return linear
    from reviewkit.social.sentiment_encoder import opened, tune

    tuned = kept(f"{name} encoder", lambda: tune(encoder, linear, sentiment_rows(english)), encoder)
    return opened(tuned, linear)


def sentiment_rows(english: bool) -> pd.DataFrame:
    tweets = splits.targeted_tweets() if english else splits.sentimix()
    return pd.concat([tweets, gadget_sentences(english)], ignore_index=True)


@cache
def extractor() -> Extractor:
    def make() -> Extractor:
        rows = known(splits.headlined())
        return Extractor().fit(rows["text"].tolist(), rows["headline"].tolist())

    return kept("headline extractor", make)


@cache
def headline_writer(name: str) -> Any:
    """It learns from English articles on any subject, and twice from the mobile-tech ones."""
    from reviewkit.transformer.writer import Writer

    def make() -> bytes:
        rows = known(splits.headlined())
        rows = rows[languages(rows["text"].tolist(), language_model()) == ENGLISH]
        rows = pd.concat([rows, rows[rows["mobile"] == 1]])
        return writer.fine_tune(rows["text"].tolist(), rows["headline"].tolist(), passes=2)

    writer = Writer(name, prefix="summarize: ")
    writer.load(kept("headline writer", make, name))
    return writer


@cache
def translator(name: str) -> Any:
    from reviewkit.transformer.writer import Writer

    writer = Writer(name)
    if "t5" in writer.network.config.model_type:
        writer.prefix = "translate Hindi to English: "
    return writer
