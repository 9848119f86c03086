"""The models that the demo shows side by side, behind one face."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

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
from reviewkit.predictor.train import rating_part, tested
from reviewkit.study.study import Study, sample, word_and_bigram_tfidf
from reviewkit.text.tables import default_tokenizer

LIMIT = 20_000
QUICK_WORDS = 20  # An encoder reads a review again for each word, which is slow for a longer one.


@dataclass(frozen=True)
class Answer:
    """`words()` gives each word's `start`, `end` and `push`. If slow, any thread may call it."""

    probabilities: pd.Series
    words: Callable[[], pd.DataFrame]
    is_slow: bool = False
    range: tuple[float, float] | None = None


Voice = Callable[[str], Answer | None]  # None where it can read nothing.


def saved_model(study: Study) -> Model:
    """The run's model, or a new one if there is none."""
    if study.run.demo_model or study.run.model.exists():
        return load_model(study.run.demo_model or study.run.model, study.run.fast)
    return tested(study.corpus, rating_part(study.known, study.frozen))


def voices(study: Study, saved: Model) -> dict[str, Voice]:
    """The saved model, its stacked model alone, and two that train in seconds."""
    saved = replace(saved, helpfulness=None)
    stacked, known = replace(saved, encoder=None, multilingual=None), sample(study.known, LIMIT)
    *counting, weighing = word_and_bigram_tfidf()
    counter = make_pipeline(*counting)
    counts = counter.fit_transform(known["document"].tolist())
    learn = partial(fit, ratings=known["rating"], scale=study.scale)
    bayes = learn(NaiveBayes(), counts)
    rmlr = learn(RMLR(penalty=2e-5, passes=15), weighing.fit_transform(counts))
    terms = counter[-1].vocabulary_
    found: dict[str, Voice] = {stacked.name: partial(recommended, stacked)}
    if saved.encoder:
        found = {saved.name: partial(recommended, saved)} | found
    return found | {
        "Naive Bayes": Classic(counter, terms, bayes, study.scale),
        "RMLR": Classic(make_pipeline(*counting, weighing), terms, rmlr, study.scale),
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
class Classic:
    """A linear model of words and pairs of words. `terms` has the column of each."""

    features: Any
    terms: dict[str, int]
    model: Any
    scale: Array

    def __call__(self, text: str) -> Answer | None:
        row = self.features.transform([text])
        words = default_tokenizer().located(text)
        tokens = [token for group, _, _ in words for token in group]
        if not any(token in self.terms for token in tokens if token[0].isalnum()):
            return None
        chances = pd.Series(self.probabilities(row)[0], self.scale)
        return Answer(chances, partial(self.word_pushes, row, words))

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
        """As the stacked model's, they add up to the distance from a review that says nothing.

        Deleting a word would show next to nothing here, as Naive Bayes is nearly always sure.
        """
        is_bayes = isinstance(self.model, NaiveBayes)
        weights = self.model.log_likelihood_ if is_bayes else self.model.weights_
        chances = self.probabilities(csr_matrix(PATH) @ row)
        slope = mean_slope(chances, self.scale)[self.model.classes_]
        return pd.Series(row.data * (weights[row.indices] @ slope), row.indices)
