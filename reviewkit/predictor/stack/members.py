"""The stack's two layers: members that each give a few scores, and a top that joins them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from reviewkit.data.arrays import Array
from reviewkit.models.softmax import log_softmax
from reviewkit.predictor.stack.linear import Design, fit_logistic, total
from reviewkit.predictor.stack.training_set import TrainingSet

# Added to each count. This, and the size and power of each spread, were chosen on validation
# reviews of six corpora.
SMOOTHING = 0.8
# A question that nearly every review answers alike is not asked. Its scores would be noise, and of
# another size in each fold.
FEWEST_ANSWERS = 10


@dataclass(frozen=True)
class Problem:
    """Reviews, and the step of each one's rating on a scale of `size` ratings, as a column."""

    design: Design
    steps: Array
    size: int

    @property
    def above(self) -> Array:
        """A column for each cut of the scale: is the review rated higher than that?"""
        answers = self.steps > np.arange(self.size - 1)
        fewer = np.minimum(answers.sum(axis=0), (~answers).sum(axis=0))
        return answers[:, fewer >= min(FEWEST_ANSWERS, fewer.max())]

    @cached_property
    def ratios(self) -> Array:
        return log_ratios(self.design, self.above)


Member = Callable[[Problem], Array]


def thresholds(problem: Problem) -> Array:
    """A logistic regression for each "more than k?", freest where Naive Bayes sees a signal."""
    return fit_logistic(problem.design, problem.above, spreads=4.5 * abs(problem.ratios) ** 0.75)


def bayes(problem: Problem) -> Array:
    """Naive Bayes itself, on the same questions."""
    return problem.ratios


def middle(problem: Problem) -> Array:
    """How near the middle is the rating? "Okay" says much about that, and little else."""
    nearness = 1 - abs(2 * problem.steps / (problem.size - 1) - 1)
    if np.count_nonzero(nearness) < FEWEST_ANSWERS:
        return problem.ratios[:, :0]
    spreads = 1.5 * abs(log_ratios(problem.design, nearness)) ** 0.5
    return fit_logistic(problem.design, nearness, spreads)


MEMBERS = thresholds, bayes, middle


def log_ratios(design: Design, answers: Array) -> Array:
    """Naive Bayes: the log of how much a term raises the odds of "yes". It is 0 if never seen."""
    yes = design.totals(answers)
    no = (design.uses - yes).clip(min=0)
    usual = (total(yes) + 1) / (design.uses.sum() + 2)
    return np.log((yes / usual + SMOOTHING) / (no / (1 - usual) + SMOOTHING))


def fit_stack(
    training: TrainingSet, steps: Array, members: Sequence[Member], enough: int
) -> tuple[tuple[Array, Array, Array], Array, Array]:
    """The terms' weights, the length's, and the biases; then held-out rows and their chances."""
    size = steps.max() + 1

    def learn(used: Array) -> tuple[Array, Array]:
        """The members' weights for each term, and their mean scores on the reviews used."""
        design = training.design(used)
        problem = Problem(design, steps[:, None], size)
        weights = design.basis @ np.hstack([member(problem) for member in members])
        return weights, design.mean_score(weights)

    scores, rows = [], []
    for held_out in training.folds(steps, enough):
        weights, mean = learn(~held_out)
        unseen = training.shrink[held_out] * (training.terms[held_out] @ weights) - mean
        scores.append(np.c_[unseen, training.log_lengths[held_out]])
        rows.append(np.flatnonzero(held_out))
    X, y = np.vstack(scores, dtype=float), steps[np.concatenate(rows)]
    top, biases = fit_top(X, y, size)

    weights, mean = learn(np.ones(len(steps), dtype=bool))
    stack = (weights @ top[:-1].astype(np.float32), top[-1], biases - mean @ top[:-1])
    return stack, np.concatenate(rows), unseen_probabilities(X, y, size)


def unseen_probabilities(X: Array, y: Array, size: int, counts: Array | None = None) -> Array:
    """Each review's probabilities from a top that has not seen it either."""
    scores, counts = np.zeros((len(y), size)), np.ones(len(y)) if counts is None else counts
    thirds = np.argsort(np.argsort(y, kind="stable")) % 3
    for third in (thirds == number for number in np.unique(thirds)):
        top, biases = fit_top(X[~third], y[~third], size, counts[~third])
        scores[third] = X[third] @ top + biases
    return np.exp(log_softmax(scores))


def fit_top(X: Array, y: Array, size: int, counts: Array | None = None) -> tuple[Array, Array]:
    """The weights and biases of a logistic regression, with a column for every rating.

    `counts` says how much each row counts.
    """
    scaler = StandardScaler().fit(X)
    # One average review of each rating, so that a rating too rare to be held out keeps its column.
    X, y = np.pad(scaler.transform(X), [(0, size), (0, 0)]), np.r_[y, :size]
    counts = None if counts is None else np.r_[counts, np.ones(size)]
    model = LogisticRegression(C=0.5 / size, solver="newton-cholesky").fit(X, y, counts)
    missing = size - len(model.intercept_)  # For two ratings, scikit-learn gives only the second's.
    weights = np.pad(model.coef_ / scaler.scale_, [(missing, 0), (0, 0)]).T
    return weights, np.pad(model.intercept_, (missing, 0)) - scaler.mean_ @ weights
