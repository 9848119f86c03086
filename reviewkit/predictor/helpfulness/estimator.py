"""The recommended model of helpfulness: from raw text to a helpful share, or a count of votes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logit
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import LogisticRegression, PoissonRegressor
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from reviewkit.data.arrays import Array
from reviewkit.data.split import FEWEST_PRODUCTS, product_groups
from reviewkit.data.table import as_texts
from reviewkit.data.votes import Target, Votes
from reviewkit.evaluation.helpfulness import STACK, WITH_STARS, metrics, rmse
from reviewkit.evaluation.intervals import Scorer
from reviewkit.evaluation.verdicts import against_baselines, baselines_beaten
from reviewkit.models.helpfulness_ladder import fit_binomial
from reviewkit.predictor.helpfulness.scoring import HelpfulnessScorer, TopLayer, bumps
from reviewkit.predictor.stack.linear import fit_logistic
from reviewkit.predictor.stack.members import log_ratios
from reviewkit.predictor.stack.scopes import opening
from reviewkit.predictor.stack.terms import Terms
from reviewkit.predictor.stack.training_set import FAMILIES, TrainingSet
from reviewkit.text.cleaning import default_tokenizer

FEWEST_VOTED = 20  # Four for each fold.


class HelpfulnessModel(RegressorMixin, BaseEstimator):
    """Predicts how helpful readers will find a review, from its raw text.

    Taught with helpful and total votes, it predicts the helpful share, from 0 to 100. Taught with
    helpful votes alone, it predicts their expected number. `output_` names which.
    """

    def fit(
        self, X: Any, y: Any, ratings: ArrayLike | None = None, products: ArrayLike | None = None
    ) -> Self:
        """`y` is the helpful votes, or two columns: helpful, then total votes.

        Give `ratings` if you have them: the model then learns to hear a review's tone, from the
        unvoted reviews too. Given `products`, it checks itself on products that it has not seen.
        """
        texts, votes = as_texts(X), Votes.of(y)
        check_consistent_length(texts, votes.helpful, ratings, products)
        voted = votes.weights > 0
        if voted.sum() < FEWEST_VOTED or np.ptp(votes.values[voted]) == 0:
            raise ValueError(
                f"Give at least {FEWEST_VOTED} voted reviews, not all with the same votes."
            )
        self.output_ = "expected_helpful_votes" if votes.total is None else "helpfulness"
        stars = None if ratings is None else as_stars(ratings)
        terms = Terms(longest=2, negation=True, scopes=(opening,))
        training = TrainingSet(texts, terms, FAMILIES)

        scores = np.zeros((len(texts), 1 if stars is None else 2))
        folds = training.fold_numbers(votes.values, products)
        for held_out in (folds == fold for fold in np.unique(folds)):
            weights, means = learn(training, ~held_out, votes, stars)
            scores[held_out] = (
                training.shrink[held_out] * (training.terms[held_out] @ weights) - means
            )
        weights, means = learn(training, np.ones_like(voted), votes, stars)

        inputs = {"text": np.c_[training.log_lengths, scores], "length alone": training.log_lengths}
        self.tops_ = {"text": fit_top(inputs["text"], votes, voted)}
        if stars is not None:
            inputs["stars alone"] = stars[:, None]
            self.tops_["text and stars"] = fit_top(with_stars(inputs["text"], stars), votes, voted)
        self.scorer_ = HelpfulnessScorer(
            default_tokenizer(), terms, weights, means, self.tops_["text"]
        )
        self.mean_ = float(np.average(votes.values[voted], weights=votes.weights[voted]))
        products = None if products is None else np.asarray(products, dtype=object)
        self.held_out_ = inputs, votes, folds, products
        return self

    def predict(self, X: Any, ratings: ArrayLike | None = None) -> Array:
        """From the text alone; or, given `ratings` here and in `fit`, from the stars as well."""
        check_is_fitted(self)
        texts = as_texts(X)
        inputs = self.scorer_.scores(texts)
        if ratings is None:
            return self.tops_["text"].predict(inputs)
        if "text and stars" not in self.tops_:
            raise ValueError("This model was fitted without ratings, so it cannot use them.")
        check_consistent_length(texts, ratings)
        return self.tops_["text and stars"].predict(with_stars(inputs, as_stars(ratings)))

    def summary(self) -> str:
        """What it predicts, and whether it beat the simple guesses on held-out reviews."""
        check_is_fitted(self)
        return summary(*self.held_out_)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², over the voted reviews, weighted as in `fit`."""
        votes = Votes.of(y)
        if (votes.total is None) == (self.output_ == "helpfulness"):
            raise ValueError("Give the same columns of votes as to fit.")
        weights = votes.weights * (1 if sample_weight is None else np.asarray(sample_weight))
        return r2_score(np.nan_to_num(votes.values), self.predict(X), sample_weight=weights)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def learn(
    training: TrainingSet, used: Array, votes: Votes, stars: Array | None
) -> tuple[Array, Array]:
    """Each term's weight for helpfulness and for tone, and the mean scores of the reviews used."""
    design, targets = training.design(used * votes.weights), votes.targets[:, None]
    # The mean of two regressions: one with an even penalty, one with a penalty from Naive Bayes.
    spreads = abs(log_ratios(design, targets)) ** [0, 0.5] * [2.5, 5]
    both = fit_logistic(design, np.tile(targets, 2), spreads)
    members = [(design, both.mean(axis=1, keepdims=True))]
    if stars is not None:
        design, scaled = (
            training.design(used),
            (stars[:, None] - stars.min()) / (np.ptp(stars) or 1),
        )
        # Tone is a far clearer signal than votes, so its weights may grow more.
        spreads = 8 * abs(log_ratios(design, scaled)) ** 0.75
        members.append((design, fit_logistic(design, scaled, spreads)))
    weights = [design.basis @ numbers for design, numbers in members]
    means = [design.mean_score(w) for (design, _), w in zip(members, weights, strict=True)]
    return np.hstack(weights), np.hstack(means)


def with_stars(inputs: Array, stars: Array) -> Array:
    """The top fits a curved surface to its first three columns. The stars become the third."""
    return np.insert(inputs, 2, stars, axis=1)


def as_stars(ratings: ArrayLike) -> Array:
    stars = pd.Series(np.ravel(ratings)).astype("Float64").to_numpy(float, na_value=np.nan)
    if not np.isfinite(stars).all():
        raise ValueError("Every rating must be a number. Drop the reviews that have none.")
    return stars


def fit_helpfulness(target: Target, rows: pd.DataFrame) -> HelpfulnessModel:
    """The recommended model, fitted on all these reviews."""
    votes = rows[target.columns]
    return HelpfulnessModel().fit(rows["document"], votes, rows["rating"], rows.get("product"))


def stack_guesses(model: HelpfulnessModel, rows: pd.DataFrame) -> dict[str, Array]:
    texts = rows["document"]
    return {STACK: model.predict(texts), WITH_STARS: model.predict(texts, rows["rating"])}


def fit_top(inputs: Array, votes: Votes, rows: Array) -> TopLayer:
    freedom = 0.03 if votes.total is None else 1  # Counts are far noisier than shares.
    top = fit_top_layer(inputs[rows], votes.targets[rows], votes.weights[rows], freedom)
    if votes.total is not None:
        return top
    logits, counts = top.logits(inputs[rows]), votes.helpful[rows]
    if np.ptp(logits) < 1e-6:
        return replace(top, line=np.array([0, np.log(counts.mean() + 1e-9)]))
    poisson = PoissonRegressor(alpha=1 / len(counts)).fit(logits[:, None], counts)
    return replace(top, line=np.array([poisson.coef_[0], poisson.intercept_]))


def fit_top_layer(scores: Array, targets: Array, weights: Array, freedom: float) -> TopLayer:
    """The layer for targets from 0 to 1. `freedom` is scikit-learn's C."""
    means, deviations = scores.mean(axis=0), scores.std(axis=0)
    deviations = np.where(deviations > 1e-6, deviations, np.inf)
    X = bumps((scores - means) / deviations)
    if np.ptp(targets) == 0:
        level = logit(np.clip(targets[0], 1e-6, 1 - 1e-6))
        return TopLayer(means, deviations, np.zeros(X.shape[1]), np.array([level]), np.zeros(0))
    model = fit_binomial(
        LogisticRegression(C=freedom, solver="newton-cholesky"), X, targets, weights
    )
    return TopLayer(means, deviations, model.coef_[0], model.intercept_, np.zeros(0))


def summary(inputs: Mapping[str, Array], votes: Votes, folds: Array, products: Any) -> str:
    """How a top on the input "text" does on held-out folds, beside a constant and the others."""
    voted, guesses = votes.weights > 0, {}
    # If one fold holds every voted review, there is nothing else to fit the top on.
    parts = folds if len(set(folds[voted])) > 1 else np.cumsum(voted) % 2
    target = votes.target()
    judged = target.is_known(votes)
    for name, columns in {"a constant": np.zeros((len(folds), 1)), **inputs}.items():
        guess = np.zeros(len(folds))
        for part in (parts == number for number in np.unique(parts)):
            guess[part] = fit_top(columns, votes, voted & ~part).predict(columns[part])
        guesses[name] = guess[judged]

    rows = pd.DataFrame({"product": products}, range(len(folds)))[judged]
    groups = product_groups(rows) if rows["product"].nunique() >= FEWEST_PRODUCTS else None
    truth, ours = votes.values[judged], guesses.pop("text")
    beaten = baselines_beaten(Scorer(truth, groups, metrics(target.unit)[:1]), ours, guesses)
    figures = ", ".join(f"{rmse(truth, guess):.2f} for {name}" for name, guess in guesses.items())
    return (
        f"This model predicts the {target.label}. On held-out {target.reviews()} its RMSE from"
        f" the text is {rmse(truth, ours):.2f} {target.unit}, against {figures}. "
        + against_baselines(beaten)
    )
