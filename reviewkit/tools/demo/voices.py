"""The models that the demo switches between, behind one face."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline

from reviewkit.data.arrays import Array
from reviewkit.evaluation.predictions import fit, predict
from reviewkit.models.naive_bayes import NaiveBayes
from reviewkit.models.rmlr import RMLR
from reviewkit.predictor.general import load_model
from reviewkit.predictor.model import Model
from reviewkit.predictor.train import rating_part, tested
from reviewkit.study.study import Study, sample, word_and_bigram_tfidf
from reviewkit.tools.commands.explain import helpfulness

LIMIT, MOST_WORDS = 20_000, 150


@dataclass(frozen=True)
class Answer:
    """`words` has each word's `start`, `end` and `push`."""

    probabilities: pd.Series
    words: pd.DataFrame
    facts: dict[str, str]


Voice = Callable[[str], Answer | None]  # None where it cannot tell.


def saved_model(study: Study) -> Model:
    """The run's model, or a new one if there is none."""
    if study.run.demo_model or study.run.model.exists():
        return load_model(study.run.demo_model or study.run.model, study.run.fast)
    return tested(study.corpus, rating_part(study.known, study.frozen))


def voices(study: Study, saved: Model) -> dict[str, Voice]:
    """The saved model, and two that train in seconds."""
    model = replace(saved, encoder=None)
    known = sample(study.known, LIMIT)
    cleaner, *steps = word_and_bigram_tfidf()
    tokens = cleaner.transform(known["document"])
    classics = {
        "Naive Bayes": make_pipeline(*steps[:-1], NaiveBayes()),
        "RMLR": make_pipeline(*steps, RMLR(penalty=2e-5, passes=15)),
    }
    fitted = {
        name: fit(each, tokens, known["rating"], study.scale) for name, each in classics.items()
    }
    others = {name: partial(classic, each, study.scale, model) for name, each in fitted.items()}
    return {**{each.name: partial(recommended, each) for each in (saved, model)}, **others}


def recommended(model: Model, text: str) -> Answer | None:
    scores = model.predict([text]).iloc[0]
    if scores.isna().all():
        return None
    facts = {
        "90% range": f"{scores['rating_low']:g} to {scores['rating_high']:g}",
        "Helpfulness": helpfulness(model, scores),
    }
    return Answer(scores.filter(regex="^p_").set_axis(model.scale), model.explain(text), facts)


def classic(pipeline: Any, scale: Array, model: Model, text: str) -> Answer | None:
    """Here a word's push is what the expected rating loses when that word alone is deleted."""
    if (scores := model.predict([text]).iloc[0]).isna().all():
        return None
    words = model.stack.tokenizer.located(text)
    tokens = [token for group, _, _ in words for token in group]
    words = words[: MOST_WORDS**2 // max(len(words), MOST_WORDS)]  # The work grows as the square.
    ends = np.cumsum([len(group) for group, _, _ in words])
    shorter = [tokens[: end - len(w[0])] + tokens[end:] for w, end in zip(words, ends, strict=True)]
    found = predict(pipeline, [tokens, *shorter], scale)
    pushes = pd.DataFrame([word[1:] for word in words], columns=["start", "end"])
    assert found.probabilities is not None
    return Answer(
        pd.Series(found.probabilities[0], scale),
        pushes.assign(push=found.expected[0] - found.expected[1:]),
        {"Helpfulness": helpfulness(model, scores)},
    )
