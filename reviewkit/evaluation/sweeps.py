"""Try a model's settings: fit on train, score on validation, keep the best."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import make_pipeline

from reviewkit.data.arrays import Array
from reviewkit.evaluation.metrics import METRICS, log_loss
from reviewkit.evaluation.predictions import Predictions, fit, predict


class Trial(NamedTuple):
    """A fitted model, and what it says of the validation reviews."""

    model: Any
    predictions: Predictions


@dataclass(frozen=True)
class Features:
    """Transformers fitted on the training documents, and the matrices that they give."""

    steps: tuple[Any, ...]
    train: Any
    validation: Any
    train_ratings: Array
    validation_ratings: Array
    scale: Array

    def then(self, *steps: Any) -> "Features":
        """These features, put through more transformers."""
        steps, train, validation = tuple(map(clone, steps)), self.train, self.validation
        for step in steps:
            train, validation = step.fit_transform(train), step.transform(validation)
        return replace(self, steps=self.steps + steps, train=train, validation=validation)

    @property
    def train_steps(self) -> Array:
        """The training ratings as classifiers learn them."""
        return np.searchsorted(self.scale, self.train_ratings)

    @property
    def terms(self) -> list[str]:
        """What each column counts."""
        return next(list(step.vocabulary_) for step in self.steps if hasattr(step, "vocabulary_"))

    def trial(self, fitted: Any) -> Trial:
        return Trial(fitted, predict(fitted, self.validation, self.scale))

    def transform(self, documents: list[str]) -> Any:
        for step in self.steps:
            documents = step.transform(documents)
        return documents


@dataclass(frozen=True)
class Sweep:
    """A row of scores for each setting; and the best row, with its model and predictions."""

    features: Features
    table: pd.DataFrame
    best: pd.Series
    model: Any
    predictions: Predictions

    def predict(self, documents: list[str]) -> Predictions:
        return predict(self.model, self.features.transform(documents), self.features.scale)

    def pipeline(self) -> Any:
        """The best model, unfitted, from raw text to rating."""
        steps = self.features.steps
        return clone(make_pipeline(*steps, self.model) if steps else self.model)


def sweep(model: Any, features: Features, by: str = "log loss", **grid: Sequence[Any]) -> Sweep:
    """Fit the model with every combination in the grid, and choose by the metric `by`."""
    candidates = (clone(model).set_params(**settings) for settings in ParameterGrid(grid))
    fitted = (fit(c, features.train, features.train_ratings, features.scale) for c in candidates)
    return best_of(map(features.trial, fitted), features, sorted(grid), by)


def best_of(
    trials: Iterable[Trial], features: Features, settings: Sequence[str] = (), by: str = "log loss"
) -> Sweep:
    """Choose among fitted models, and list their `settings`. The first wins a tie."""
    rows, best = [], None
    sign = -1 if METRICS[by].higher_is_better else 1
    for fitted, predictions in trials:
        row = {name: fitted.get_params()[name] for name in settings} | {
            name: METRICS[name].measure(features.validation_ratings, predictions)
            for name in ("accuracy", "soft RMSE", by)
        }
        if pd.isna(row[by]):
            raise ValueError(f"This model has no {by}. Choose by accuracy or by soft RMSE.")
        rows.append(row)
        if best is None or sign * row[by] < sign * best[0][by]:
            best = pd.Series(row, name=len(rows) - 1, dtype=object), fitted, predictions
    assert best is not None
    return Sweep(features, pd.DataFrame(rows), *best)


def stop_early(model: Any, features: Features, patience: int, **start: Any) -> Sweep:
    """Train until the validation log loss has not fallen for `patience` passes, and keep the best.

    The table has a row for each pass, with the log loss on the training reviews too.
    """
    trials, train_losses, losses = [], [], pd.Series(dtype=float)
    for done in model.training(features.train, features.train_steps, **start):
        trials.append(features.trial(deepcopy(model).set_params(passes=done)))
        losses[done] = log_loss(features.validation_ratings, trials[-1].predictions)
        on_train = predict(model, features.train, features.scale)
        train_losses.append(log_loss(features.train_ratings, on_train))
        if done - losses.idxmin() >= patience:
            break
    result = best_of(trials, features, ["passes"])
    result.table["log loss on train"] = train_losses
    return result
