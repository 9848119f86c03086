"""Scores with 95% bootstrap intervals, and the one way that a comparison is put into words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import binomtest

from reviewkit.data.arrays import Array
from reviewkit.data.corpus import Corpus
from reviewkit.data.split import product_groups
from reviewkit.evaluation.metrics import HEADLINE, Metric
from reviewkit.evaluation.predictions import Predictions

RESAMPLES = 1000  # Each end of an interval then has 25 beyond it.
FEWEST_GROUPS = 5  # Resampling fewer shows nothing of how a score could vary.
FEWEST_OF_EACH = 10  # With fewer hits or misses, resampling makes an accuracy look too sure.


@dataclass(frozen=True)
class Estimate:
    """A score and its 95% interval."""

    metric: Metric
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        if np.isnan(self.value):
            return "–"
        value, low, high = (f"{x:{self.metric.format}}" for x in (self.value, self.low, self.high))
        return value if np.isnan(self.low) else f"{value} ({low} to {high})"


class Difference(Estimate):
    """One model's score minus another's, on the same reviews."""

    @property
    def verdict(self) -> str:
        """Better or worse only when the whole interval is on one side of zero."""
        if not (self.low > 0 or self.high < 0):
            return "no clear difference"
        return "better" if (self.low > 0) == self.metric.higher_is_better else "worse"

    def __str__(self) -> str:
        if np.isnan(self.value):
            return "–"
        numbers = (self.value, self.low, self.high)
        if self.metric.format.endswith("%"):
            return "{} points ({} to {})".format(*(signed(100 * x, ".1f") for x in numbers))
        return "{} ({} to {})".format(*(signed(x, self.metric.format) for x in numbers))


def signed(number: float, spec: str) -> str:
    """A verdict can hang on a bound's sign, so only zero itself is shown as 0."""
    if number == 0:
        return "0"
    text = f"{number:+{spec}}"
    return (
        text if float(text) else np.format_float_positional(number, 1, fractional=False, sign=True)
    )


class Scorer:
    """Scores predictions for one set of reviews.

    Intervals resample whole `groups`: reviews of a product rise and fall together, so treating them
    as independent would overstate what is known. Every model meets the same resamples, which is
    what pairs the differences.
    """

    def __init__(
        self,
        truth: ArrayLike,
        groups: ArrayLike | None = None,
        metrics: Sequence[Metric] = HEADLINE,
    ) -> None:
        self.truth = np.asarray(truth)
        self.groups = np.arange(len(self.truth)) if groups is None else np.asarray(groups)
        self.metrics = metrics
        self.scored: dict[int, tuple[Any, Array]] = {}

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        rows: pd.DataFrame,
        column: str = "rating",
        metrics: Sequence[Metric] = HEADLINE,
    ) -> Self:
        """For some of a corpus's reviews. It resamples products if the split keeps them apart."""
        return cls(rows[column], product_groups(rows) if corpus.split.by_product else None, metrics)

    def estimates(self, predictions: Any) -> dict[str, Estimate]:
        """Each metric's score, by name."""
        found = self.summarise(self.draws([predictions])[0], Estimate)
        if "accuracy" in found:
            found["accuracy"] = widened(found["accuracy"], len(self.truth))
        return found

    def differences(self, predictions: Any, baseline: Any) -> dict[str, Difference]:
        """Each metric's score minus the baseline's, by name."""
        ours, theirs = self.draws([predictions, baseline])
        # Rounded, so that two equal models do not differ "clearly" in the ninth decimal.
        return self.summarise((ours - theirs).round(7), Difference)

    def table(self, models: Mapping[str, Any]) -> pd.DataFrame:
        """A row of estimates for each model."""
        self.draws(models.values())
        return pd.DataFrame([self.estimates(p) for p in models.values()], index=list(models))

    def changes(self, models: Mapping[str, Any], baseline: Any) -> pd.DataFrame:
        """A row of differences from the baseline for each model."""
        self.draws([*models.values(), baseline])
        rows = [self.differences(p, baseline) for p in models.values()]
        return pd.DataFrame(rows, index=list(models))

    def compare(self, models: Mapping[str, Any], name: str, baseline: str) -> str:
        """A sentence that says how one of the models does against another."""
        differences = self.differences(models[name], models[baseline])
        clauses = [
            f"{difference.verdict} in {metric}, {difference}"
            for metric, difference in differences.items()
            if not np.isnan(difference.value)
        ]
        return f"“{name}” against “{baseline}”: {'; '.join(clauses)}."

    def subset(self, rows: Any) -> "Scorer":
        return Scorer(self.truth[rows], self.groups[rows], self.metrics)

    def draws(self, models: Iterable[Any]) -> list[Array]:
        """For each model, a column for each metric: its score, and then that on each resample.

        Models that come together share the work of resampling, and none is scored twice.
        """
        models = list(models)
        if new := {id(model): model for model in models if id(model) not in self.scored}:
            scores = np.array([self.scores(new.values(), rows) for rows in self.samples()])
            for at, (key, model) in enumerate(new.items()):
                self.scored[key] = model, scores[:, at]  # Held, so that its id is not reused.
        return [self.scored[id(model)][1] for model in models]

    def scores(self, models: Iterable[Any], rows: Array) -> list[list[float]]:
        truth = self.truth[rows]
        drawn = (Drawn(m, rows) if isinstance(m, Predictions) else m[rows] for m in models)
        return [[metric.measure(truth, model) for metric in self.metrics] for model in drawn]

    def samples(self) -> Iterator[Array]:
        codes, names = pd.factorize(self.groups)
        rows, random = np.arange(len(codes)), np.random.default_rng(0)
        yield rows
        for _ in range(RESAMPLES):
            drawn = np.bincount(random.integers(len(names), size=len(names)), minlength=len(names))
            yield np.repeat(rows, drawn[codes])

    def summarise(self, draws: Array, kind: type[Estimate]) -> dict[str, Any]:
        bounds = pd.DataFrame(draws[1:]).quantile([0.025, 0.975])
        if len(set(self.groups)) < FEWEST_GROUPS:
            bounds *= np.nan
        return {m.name: kind(m, draws[0, i], *bounds[i]) for i, m in enumerate(self.metrics)}


@dataclass(frozen=True)
class Drawn:
    """Some rows of `Predictions`. Only the arrays that a metric asks for are copied."""

    predictions: Predictions
    rows: Array

    def __getattr__(self, name: str) -> Any:
        part = getattr(self.predictions, name)
        return part if part is None or name == "scale" else part.take(self.rows, axis=0)


def widened(share: Estimate, count: int) -> Estimate:
    """A share of `count` reviews, at least as unsure as Wilson's interval says."""
    hits = round(share.value * count)
    if min(hits, count - hits) >= FEWEST_OF_EACH:
        return share
    low, high = binomtest(hits, count).proportion_ci(method="wilson")
    return replace(share, low=np.fmin(low, share.low), high=np.fmax(high, share.high))
