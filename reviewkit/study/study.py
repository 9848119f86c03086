"""One run, as a notebook sees it: its reviews, its split, its figures and its records."""

import gc
import time
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression

from reviewkit.data.corpus import SEED, corpus_of, prepare
from reviewkit.data.split import SHARES
from reviewkit.data.table import Reading
from reviewkit.data.votes import helpfulness_target
from reviewkit.evaluation.intervals import Scorer
from reviewkit.evaluation.predictions import Predictions, fit, predict
from reviewkit.evaluation.slices import sentences, short_titles
from reviewkit.evaluation.sweeps import Features, Sweep, sweep
from reviewkit.predictor.encoder.hub import default_encoder
from reviewkit.study.display import show_figure
from reviewkit.study.records import RatingRecord
from reviewkit.study.run import Run
from reviewkit.text.bag_of_words import BagOfWords
from reviewkit.text.cleaning import Cleaner
from reviewkit.text.language import is_english
from reviewkit.text.privacy import masked

BASELINE = "Majority class"
NOT_ENGLISH = (
    "These reviews do not seem to be in English. Contractions, spelling, lemmas, stop"
    " words, negation, happiness, the writing habits and the test sentences are for English, so"
    " disregard what rests on them. The models' scores still hold: they learn the words that they"
    " are given."
)


class Study:
    """The reviews gain `step`, the rating's position on the scale, which classifiers learn."""

    def __init__(self, notebook: str, run: Run | None = None) -> None:
        self.run = run or Run.current()
        self.notebook = notebook
        self.folder = self.run.records / notebook
        # A notebook run by hand overwrites its files, so the next `make` must redo them.
        self.run.stamp(notebook).unlink(missing_ok=True)
        if self.run.has_table:
            gc.freeze()  # Or making lists of tokens has Python search the libraries for garbage.
            self.corpus = corpus_of(Reading.load(self.run.table), self.run.source)
        else:
            self.corpus = prepare(self.run.source)
        self.scale, reviews = self.corpus.scale, self.corpus.reviews
        reviews["step"] = np.searchsorted(self.scale, reviews["rating"])
        self.reviews, self.known = reviews, self.corpus.known
        self.train, self.validation, self.test = map(self.corpus.rows, SHARES)
        self.scorer = partial(Scorer.of, self.corpus)
        self.target = helpfulness_target(self.reviews)  # What the votes allow one to predict.

    @cached_property
    def is_english(self) -> bool:
        return is_english(self.known["document"].tolist())

    @cached_property
    def frozen(self) -> str | None:
        """The frozen encoder's name or folder, if the run has one."""
        if self.run.has_table or self.run.fast:
            return self.run.frozen
        return self.run.frozen or default_encoder(self.known["document"].tolist())

    def features(self, *steps: Any, limit: int | None = None) -> Features:
        """Fit transformers on the training documents, or on a sample of `limit` of them."""
        sides = sample(self.train, limit), self.validation
        train, validation = (side["document"].tolist() for side in sides)
        ratings = [side["rating"].to_numpy() for side in sides]
        return Features((), train, validation, ratings[0], ratings[1], self.scale).then(*steps)

    @cached_property
    def baseline(self) -> Sweep:
        """The model that ignores the text, and gives each rating its share of the training rows."""
        return sweep(DummyClassifier(), self.features())

    def linear(self, limit: int | None = None) -> Sweep:
        """Logistic regression on the TF-IDF of words and bigrams: the model to beat."""
        features = self.features(*word_and_bigram_tfidf(), limit=limit)
        return sweep(LogisticRegression(solver="newton-cg"), features, C=[1, 2, 4])

    def record(self, name: str, chosen: Sweep, limit: int | None = None) -> Predictions:
        """Refit a sweep's best model on train + validation, and save its predictions for 09.

        Only the validation predictions come back: the test rows stay unseen. A slow model learns
        from at most `limit` rows. `refitted` holds the last model recorded.
        """
        pipeline, validation = chosen.pipeline(), chosen.predictions
        train = sample(self.train, limit)
        if len(train) != len(chosen.features.train_ratings):  # The sweep used a smaller sample.
            model = fit(pipeline, train["document"].tolist(), train["rating"], self.scale)
            validation = predict(model, self.validation["document"].tolist(), self.scale)
        self.refit(name, pipeline, validation, limit)
        return validation

    def refit(
        self, name: str, model: Any, validation: Predictions | None = None, limit: int | None = None
    ) -> None:
        """The second half of `record`. By itself, it saves no predictions for validation."""
        known, started = sample(self.known, limit), time.process_time()
        self.refitted = model = fit(model, known["document"].tolist(), known["rating"], self.scale)
        seconds = time.process_time() - started + getattr(model, "seconds_spared_", 0)
        texts = [self.test["document"], sentences()["text"]]
        test, single = (predict(model, part.tolist(), self.scale) for part in texts)
        short = short_titles(self.test)["title"].tolist()
        titles = predict(model, short, self.scale) if short else None
        RatingRecord(name, len(known), seconds, test, single, validation, titles).save(self.folder)

    def figure(self, subject: str, figure: Figure) -> None:
        """Show the figure. The runner's notebooks also save it, as `<notebook>_<subject>.png`."""
        path = self.run.figures / f"{self.notebook}_{subject}.png"
        show_figure(figure, path if self.run.has_table else None)


def word_and_bigram_tfidf() -> tuple[Any, ...]:
    """From raw text to the TF-IDF of the 30,000 most frequent words and bigrams."""
    return Cleaner(), BagOfWords(30_000, 2, longest=2), TfidfTransformer(sublinear_tf=True)


def sample(rows: pd.DataFrame, limit: int | None) -> pd.DataFrame:
    """All the rows, or a seeded sample of `limit` of them."""
    return rows if limit is None or len(rows) <= limit else rows.sample(limit, random_state=SEED)


def excerpts(rows: pd.DataFrame, count: int) -> pd.DataFrame:
    """The reviews whose `expected` rating is furthest from the true one, cut to fit a table."""
    worst = rows.loc[(rows["expected"] - rows["rating"]).abs().nlargest(count).index]
    return worst[["rating", "expected"]].assign(review=shortened(worst["document"], 600))


def shortened(texts: pd.Series, most: int) -> pd.Series:
    """The reviews as a page may quote them: without contact details, and of `most` characters."""
    texts = texts.map(masked).astype("str")
    return texts.where(texts.str.len() <= most, texts.str[:most] + "…")
