"""The models that the demo shows side by side, each as a function from a text to an answer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.pipeline import make_pipeline

from reviewkit.data.arrays import Array
from reviewkit.evaluation.predictions import fit, predict
from reviewkit.models.naive_bayes import NaiveBayes
from reviewkit.models.rmlr import RMLR
from reviewkit.predictor.general import load_model
from reviewkit.predictor.model import Model
from reviewkit.predictor.stack.scoring import PATH, mean_slope
from reviewkit.predictor.stack.terms import LETTERS
from reviewkit.predictor.train import rating_part, tested
from reviewkit.study.study import Study, sample, word_and_bigram_tfidf
from reviewkit.text.cleaning import default_tokenizer, stop_words

MOST_REVIEWS = 20_000  # Naive Bayes and RMLR are trained while the page loads.
RMLR_PENALTY, RMLR_PASSES = 2e-5, 15  # Fixed, since a search would keep the page waiting.
QUICK_WORDS = 20  # An encoder reads a review again for each word, which is slow for a longer one.
IDLE_WORDS = LETTERS | set(stop_words())  # By themselves they state no opinion.
LEAST_KNOWN = 0.5  # Of the other words. Gibberish and other languages hit a few by chance.
LEAST_BAYES_FACTOR = 3  # The usual bound for evidence that is worth a mention.


@dataclass(frozen=True)
class Answer:
    """`words()` gives each word's `start`, `end` and `push`. If slow, any thread may call it."""

    probabilities: pd.Series
    words: Callable[[], pd.DataFrame]
    is_slow: bool = False
    range: tuple[float, float] | None = None


Predictor = Callable[[str], Answer | None]  # None if the text gives it too little to go on.


def saved_model(study: Study) -> Model:
    """The run's model, or a new one if there is none."""
    if study.run.demo_model or study.run.model.exists():
        return load_model(study.run.demo_model or study.run.model, study.run.fast)
    return tested(study.corpus, rating_part(study.known, study.frozen))


def predictors(study: Study, saved: Model) -> dict[str, Predictor]:
    """The saved model, its stacked model alone, and two that train in seconds."""
    saved = replace(saved, helpfulness=None)
    stacked = replace(saved, encoder=None, multilingual=None)
    known = sample(study.known, MOST_REVIEWS)
    *counting, weighing = word_and_bigram_tfidf()
    counter = make_pipeline(*counting)
    counts = counter.fit_transform(known["document"].tolist())
    learn = partial(fit, ratings=known["rating"], scale=study.scale)
    bayes = learn(NaiveBayes(), counts)
    rmlr = learn(RMLR(penalty=RMLR_PENALTY, passes=RMLR_PASSES), weighing.fit_transform(counts))
    terms = counter[-1].vocabulary_
    found: dict[str, Predictor] = {stacked.name: partial(recommended, stacked)}
    if saved.encoder:
        found = {saved.name: partial(recommended, saved)} | found
    return found | {
        "Naive Bayes": LinearModel(counter, terms, bayes, study.scale),
        "RMLR": LinearModel(make_pipeline(*counting, weighing), terms, rmlr, study.scale),
    }


def recommended(model: Model, text: str) -> Answer | None:
    scores = model.predict([text]).iloc[0]
    if scores.isna().all():
        return None
    is_slow = bool(model.encoder) and len(model.stack.tokenizer.located(text)) > QUICK_WORDS
    return Answer(
        scores.filter(regex="^p_").set_axis(model.scale),
        partial(model.explain, text),
        is_slow,
        (scores["rating_low"], scores["rating_high"]),
    )


@dataclass(frozen=True)
class LinearModel:
    """A linear model of words and pairs of words. `terms` has the column of each."""

    features: Any
    terms: dict[str, int]
    model: Any
    scale: Array

    def __call__(self, text: str) -> Answer | None:
        row = self.features.transform([text])
        words = default_tokenizer().located(text)
        tokens = [token for group, _, _ in words for token in group if token[0].isalnum()]
        known = [token in self.terms for token in tokens if token not in IDLE_WORDS]
        if not known or np.mean(known) < LEAST_KNOWN:
            return None
        chances, prior = self.probabilities(row)[0], self.probabilities(0 * row)[0]
        # The text must shift the odds between some two ratings, or the answer is only the prior.
        shifts = chances[prior > 0] / prior[prior > 0]
        if shifts.max() < LEAST_BAYES_FACTOR * shifts.min():
            return None
        return Answer(pd.Series(chances, self.scale), partial(self.word_pushes, row, words))

    def probabilities(self, rows: Any) -> Array:
        found = predict(self.model, rows, self.scale).probabilities
        assert found is not None
        return found

    def word_pushes(self, row: Any, words: list[tuple[list[str], int, int]]) -> pd.DataFrame:
        """A term's push is shared among the words that it stands on, and among its repeats."""
        tokens = [(token, at) for at, (group, _, _) in enumerate(words) for token in group]
        pairs = [(f"{a} {b}", at) for (a, i), (b, j) in pairwise(tokens) for at in (i, j)]
        uses = pd.DataFrame(tokens + pairs, columns=["term", "word"])
        columns = pd.Series([self.terms.get(term, -1) for term in uses["term"]])
        shares = columns.map(self.term_pushes(row)) / columns.map(columns.value_counts())
        places = pd.DataFrame([word[1:] for word in words], columns=["start", "end"])
        return places.assign(push=shares.groupby(uses["word"]).sum())

    def term_pushes(self, row: Any) -> pd.Series:
        """Integrated gradients: they add up to the expected rating, less that of an empty text.

        Deleting a word would show next to nothing, because Naive Bayes is nearly always sure.
        """
        is_bayes = isinstance(self.model, NaiveBayes)
        weights = self.model.log_likelihood_ if is_bayes else self.model.weights_
        chances = self.probabilities(csr_matrix(PATH) @ row)
        slope = mean_slope(chances, self.scale)[self.model.classes_]
        return pd.Series(row.data * (weights[row.indices] @ slope), row.indices)
