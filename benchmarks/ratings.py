"""Every system on every corpus: tuned on validation, refitted, and scored on the test rows."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from benchmarks.corpora import corpus_named
from benchmarks.isolation import apart, peak_megabytes
from benchmarks.systems import CLASSICS, SYSTEMS
from benchmarks.tables.ratings import PEERS
from reviewkit.data.corpus import Corpus
from reviewkit.evaluation import metrics
from reviewkit.evaluation.intervals import Estimate, Scorer
from reviewkit.evaluation.predictions import Predictions, fit, predict
from reviewkit.evaluation.slices import TITLES, by_length, short_titles, sides
from reviewkit.predictor.model import JOINED, STACKED
from reviewkit.study.study import sample

FEW = 1000
EVERY_SYSTEM = SYSTEMS | CLASSICS
# Accuracy in Ankit Rathore's RateMyPhone study, best first.
PUBLISHED = {
    "Naive Bayes": 0.6076,
    "Linear SVM": 0.5972,
    "Nearest neighbours": 0.536,
    "Classification tree": 0.5292,
}


@dataclass(frozen=True)
class Result:
    predictions: Predictions
    facts: dict[str, Any]
    titles: Predictions | None  # For the test reviews' short titles, if there are any.


def ratings(sources: list[str], few: bool = False) -> dict[str, pd.DataFrame]:
    """A row for each corpus and system. `lead` is the default model's score minus this one's.

    With `few`, each learns from the same 1,000 training reviews. A second table goes by length.
    """
    names = [JOINED, STACKED, *PEERS] if few else list(SYSTEMS)
    results, rows, bands = run(sources, names, few), [], []
    for source in sources:
        corpus = corpus_named(source)
        test = Scorer.of(corpus, corpus.rows("test"))
        ours = results[source, JOINED].predictions
        for name in names:
            result = results[source, name]
            rows.append(
                {"corpus": corpus.reading.name, "system": name}
                | score_row(test, result.predictions, ours)
                | result.facts
            )
        bands += band_rows(corpus, results[source, JOINED], results[source, STACKED])
    name = "few" if few else "ratings"
    return {name: pd.DataFrame(rows), f"{name}_by_length": pd.DataFrame(bands)}


def band_rows(corpus: Corpus, ours: Result, stack: Result) -> list[dict[str, Any]]:
    """The default model beside the stack, in each band of length that has test reviews."""
    test = corpus.rows("test")
    bands = {
        band: (test[rows], ours.predictions[rows], stack.predictions[rows])
        for band, rows in by_length(test["text"]).items()
        if rows.any()
    }
    if ours.titles and stack.titles:
        bands[TITLES] = short_titles(test), ours.titles, stack.titles
    found = []
    for band, (rows, joined, counted) in bands.items():
        scorer = Scorer.of(corpus, rows)
        found.append(
            {"corpus": corpus.reading.name, "length": band, "reviews": len(rows)}
            | columns(scorer.estimates(joined))
            | columns(scorer.differences(joined, counted), "lead_")
            | sides(scorer.truth, joined)
            | {f"stack_{name}": value for name, value in sides(scorer.truth, counted).items()}
        )
    return found


def score_row(test: Scorer, predictions: Predictions, ours: Predictions) -> dict[str, float]:
    return (
        columns(test.estimates(predictions))
        | columns(test.differences(ours, predictions), "lead_")
        | {"log_loss": metrics.log_loss(test.truth, predictions)}
        | {"calibration_error": metrics.calibration_error(test.truth, predictions)}
        | range_facts(test.truth, predictions)
    )


def classics(source: str) -> pd.DataFrame:
    """The published models in their published order. `lead` is over the one in the next row."""
    results, corpus = run([source], list(PUBLISHED)), corpus_named(source)
    test = Scorer.of(corpus, corpus.rows("test"), metrics=(metrics.METRICS["accuracy"],))
    models = {name: results[source, name].predictions for name in PUBLISHED}
    leads = {a: test.differences(models[a], models[b]) for a, b in pairwise(PUBLISHED)}
    return pd.DataFrame(
        {"corpus": corpus.reading.name, "system": name, "published_accuracy": PUBLISHED[name]}
        | columns(test.estimates(models[name]))
        | columns(leads.get(name, {}), "lead_")
        for name in PUBLISHED
    )


def run(sources: list[str], names: list[str], few: bool = False) -> dict[tuple[str, str], Result]:
    jobs = list(product(sources, names))
    chosen = apart(tune, [(*job, few) for job in jobs], at_once=2)
    calls = [(*job, few, settings) for job, settings in zip(jobs, chosen, strict=True)]
    return dict(zip(jobs, apart(measure, calls), strict=True))


def with_few(corpus: Corpus, few: bool) -> Corpus:
    if not few:
        return corpus
    train = sample(corpus.rows("train"), FEW)
    return replace(corpus, reviews=pd.concat([train, corpus.rows("validation", "test")]))


def tune(source: str, name: str, few: bool) -> dict[str, Any]:
    corpus = with_few(corpus_named(source), few)
    settings = EVERY_SYSTEM[name].tune(corpus)
    if settings:
        print(f"{corpus.reading.name}: chose {worded(settings)} for {name}", flush=True)
    return settings


def measure(source: str, name: str, few: bool, settings: dict[str, Any]) -> Result:
    """Raw texts go in, so every time includes turning them into features."""
    corpus, system = with_few(corpus_named(source), few), EVERY_SYSTEM[name]
    model = clone(system.model).set_params(**settings)
    model = make_pipeline(*system.steps, model) if system.steps else model
    known = corpus.rows("train") if few else corpus.known
    texts, unseen = known["text"].tolist(), corpus.rows("test")["text"].tolist()
    started = time.process_time()
    model = fit(model, texts, known["rating"], corpus.scale)
    seconds = time.process_time() - started
    score = getattr(model, "predict_proba", None) or model.predict
    if name == JOINED:  # One pass is long enough to time, and its vectors then serve again.
        model.encoder_.reader.network.memo = {}
    passes = range(1 if name == JOINED else 5)
    rate = len(unseen) / np.median([seconds_for(score, unseen) for _ in passes])
    print(f"{corpus.reading.name}: {name} trained in {seconds:.1f} s", flush=True)
    facts: dict[str, Any] = {"fit_seconds": seconds, "reviews_per_second": rate}
    facts["peak_megabytes"] = peak_megabytes()
    short = short_titles(corpus.rows("test"))["title"].tolist()
    titles = predict(model, short, corpus.scale) if short and name in (JOINED, STACKED) else None
    facts |= {"settings": worded(settings)}
    return Result(predict(model, unseen, corpus.scale), facts, titles)


def seconds_for(function: Any, *arguments: Any) -> float:
    started = time.process_time()
    function(*arguments)
    return time.process_time() - started


def range_facts(truth: np.ndarray, predictions: Predictions) -> dict[str, float]:
    if predictions.ranges is None:
        return {}
    each = metrics.coverage(truth, predictions)
    return {
        "range_coverage": np.average(each["covered"], weights=each["reviews"]),
        "range_lowest_coverage": each["covered"][each["reviews"] >= 100].min(),
        "range_least_share": least_share(predictions),
        "range_width": np.average(each["ratings in the range"], weights=each["reviews"]),
    }


def least_share(predictions: Predictions) -> float:
    """The least of a review's probability that any range holds."""
    assert predictions.ranges is not None and predictions.probabilities is not None
    low, high = predictions.ranges.T[:, :, None]
    inside = (low <= predictions.scale) & (predictions.scale <= high)
    return (predictions.probabilities * inside).sum(axis=1).min()


def columns(estimates: Mapping[str, Estimate], prefix: str = "") -> dict[str, float]:
    return {
        f"{prefix}{name.lower().replace(' ', '_')}{side}": value
        for name, estimate in estimates.items()
        for side, value in [("", estimate.value), ("_low", estimate.low), ("_high", estimate.high)]
    }


def worded(settings: dict[str, Any]) -> str:
    return " ".join(f"{name}={value}" for name, value in settings.items())
