"""A headline for an article: its most promising run of whole clauses, or what a T5 writes."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from math import log1p
from typing import Any

import pandas as pd
import regex
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from reviewkit.findings.brands import sources
from reviewkit.findings.brands.cache import cached_arrays
from reviewkit.findings.brands.cleaning import SENTENCE_END, WORD, any_of, words
from reviewkit.findings.brands.language import ENGLISH, language

ARTICLE_WORDS = 30  # A shorter text is its own headline.
USUAL_WORDS = 14  # In an editor's headline.
SHORTEST, LONGEST = 7, 60  # In words. A shorter run is a last resort, and a longer one no headline.
SENTENCES = 8  # A headline's words are nearly always in the first few.
COUNTED_CHARACTERS = 5000  # Repeats further on would only tell that the article is long.
NEARLY_THE_SAME = 0.8  # The share of their words, in order, that a line and a headline have alike.
T5_PASSES = 2  # Each takes minutes without a GPU.

# What a sentence can do without at its start: "New Delhi:", or "After months of rumours,".
OPENING = regex.compile(rf"(?:\S+ ){{0,4}}\S+: |{any_of('openers')}\b.*?, ")
CLAUSE_END = regex.compile(
    rf"[,:;](?=\s)|\s[-–—]\s|—|(?<!\b{any_of('prepositions')})\s(?={any_of('subordinators')}\s)"
)
DENIAL = regex.compile(rf"\b{any_of('denials')}\b")
CONDITION = regex.compile(rf"\b{any_of('conditions')}\b")
REPLY = regex.compile(rf"{any_of('replies')}\b")


def headlines(articles: pd.Series, writer: str | None = None) -> pd.Series:
    """Each one's best clauses. A `writer`'s headline wins for English, if it is faithful."""
    found = articles.map(best_clauses).astype(object)
    if writer and len(english := articles[articles.map(language) == ENGLISH]):
        written = trained_writer(writer).write(english.tolist())
        for row, headline in zip(english.index, written, strict=True):
            if is_faithful(headline, english[row]):
                found[row] = headline
    return found


def best_clauses(article: str) -> str:
    """The run with the best expected F-score against the editor's. Empty if all are too long."""
    weights, scored = word_weights(), []
    own, rows = sentences(article), word_features(article)
    for sentence, following, features in zip(own, [*own[1:], ""], rows, strict=True):
        chances = {
            word: expit(sum(weights.get(name, 0) * value for name, value in row.items()))
            for word, row in features
        }
        stands = not (REPLY.match(following) and DENIAL.search(following))  # "That is not so."
        for run in runs(sentence):
            if 0 < (size := len(words(run))) <= LONGEST:
                shared = sum(chances.get(word, 0) for word in set(words(run)))
                scored.append((stands, size >= SHORTEST, shared / (size + USUAL_WORDS), run))
    best = max(scored)[-1].rstrip(",:;.। ") if scored else ""
    return regex.sub(r"^\p{Ll}+\b", lambda word: word[0].capitalize(), best)


def runs(sentence: str) -> Iterator[str]:
    """The sentence, and each run of its clauses that leaves out nothing that could reverse it."""
    yield sentence
    if not DENIAL.search(sentence) and not CONDITION.search(sentence):
        rest = sentence[opening.end() :] if (opening := OPENING.match(sentence)) else sentence
        yield rest
        yield from (rest[: pause.start()] for pause in CLAUSE_END.finditer(rest))


def is_faithful(headline: str, article: str) -> bool:
    """Whether it has a denial just if the article's sentence that is most like it has one."""
    said = set(words(headline))
    source = max(sentences(article), key=lambda sentence: len(said.intersection(words(sentence))))
    return bool(said) and bool(DENIAL.search(headline)) == bool(DENIAL.search(source))


def sentences(article: str) -> list[str]:
    return SENTENCE_END.split(article, maxsplit=SENTENCES)[:SENTENCES]


def word_features(article: str) -> Iterator[list[tuple[str, dict[str, float]]]]:
    """For each of the first sentences: each word, and what tells whether a headline will use it."""
    repeats, earlier = Counter(words(article[:COUNTED_CHARACTERS])), 0
    for number, sentence in enumerate(sentences(article)):
        found = []
        for place, word in enumerate(WORD.findall(sentence)):
            features = {
                "bias": 1,
                f"is {word.lower()}": 1,
                "sentence": log1p(number),
                "place in sentence": log1p(place),
                "place in article": log1p(earlier + place),
                "repeats": log1p(repeats[word.lower()]),
                "letters": log1p(len(word)),
                "capital": word[0].isupper(),
                "digit": any(map(str.isdigit, word)),
                "ascii": word.isascii(),
                "article's length": log1p(len(article)),
            }
            found.append((word.lower(), features))
        earlier += len(found)
        yield found


@cache
def word_weights() -> dict[str, float]:
    """By feature: a logistic regression for whether the editor's headline uses a word."""

    def train() -> dict[str, Any]:
        rows, used = [], []
        for article, headline in sources.known(headlined())[["text", "headline"]].to_numpy():
            wanted = set(words(headline))
            for sentence in word_features(article):
                rows += [features for _, features in sentence]
                used += [word in wanted for word, _ in sentence]
        X = (vectorizer := DictVectorizer()).fit_transform(rows)
        model = LogisticRegression(solver="newton-cg", fit_intercept=False).fit(X, used)
        return {"features": vectorizer.feature_names_, "weights": model.coef_[0]}

    kept = cached_arrays("headline extractor", train)
    return dict(zip(kept["features"].tolist(), kept["weights"].tolist(), strict=True))


@cache
def trained_writer(name: str) -> Any:
    """It learns from English articles on any subject, and twice from the mobile-tech ones."""
    from reviewkit.findings.brands.writer import Writer

    def train() -> dict[str, Any]:
        rows = sources.known(headlined())
        rows = rows[rows["text"].map(language) == ENGLISH]
        rows = pd.concat([rows, rows[rows["mobile"] == 1]])
        return writer.fine_tune(rows["text"].tolist(), rows["headline"].tolist(), T5_PASSES)

    writer = Writer(name)
    writer.load(cached_arrays("headline writer", train, name))
    return writer


@cache
def headlined() -> pd.DataFrame:
    """The labelled articles with their headlines taken out, if enough is left to write one from."""
    rows = sources.articles()
    rows = rows.assign(text=list(map(without_headline, rows["text"], rows["headline"])))
    return rows[rows["text"].str.split().str.len() >= ARTICLE_WORDS]


def without_headline(article: str, headline: str) -> str:
    """The article without any line that is nearly its headline, or any run of words that is."""
    wanted = words(headline)
    rest = "\n".join(
        line
        for line in article.splitlines()
        if len(line) > 2 * len(headline)  # Far quicker to tell than the ratio.
        or SequenceMatcher(None, words(line), wanted).ratio() < NEARLY_THE_SAME
    )
    exact = r"[^\p{L}\p{M}\d]+".join(map(regex.escape, wanted))
    return regex.sub(rf"(?i)\b{exact}\b\W*", "", rest).strip() if wanted else rest
