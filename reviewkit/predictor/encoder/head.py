"""Fit a head on a frozen network's vectors, and join any encoder with the stack.

The mix has a trust in each member, never below zero, so it cannot turn an opinion upside down.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.linalg import eigh
from scipy.optimize import minimize

from reviewkit.data.arrays import Array
from reviewkit.models.softmax import log_softmax
from reviewkit.predictor.encoder.examples import MOST_TOKENS, affordable, practice, short_sentences
from reviewkit.predictor.encoder.frozen import FrozenNetwork
from reviewkit.predictor.encoder.scoring import (
    Encoder,
    Head,
    doubt,
    mixed,
    shortness,
    trusting,
    vectors,
)
from reviewkit.predictor.ranges import Ranges
from reviewkit.predictor.stack.estimator import RatingModel
from reviewkit.text.tokenizer import Tokenizer

DIRECTIONS = 4  # For each number of a vector.
PENALTIES = np.logspace(1.5, 4, 6)  # From what suits a hundred reviews to what suits thousands.
PRACTICE_COUNTS = 0.03  # In the mix, where a review counts 1. They are harder than real sentences.
HELD_OUT = 10_000  # Of the stack. The mix can learn only from reviews that the stack held out.
# What skipping reviews may cost, as a share of the squared error. `least_doubt` errs on the high
# side, so the soft RMSE grows by about 1% at most.
TOLERANCE = 0.025
# The least correlation of tone with rating. Chance gives about 0.07 in 200 reviews.
LEAST_AGREEMENT = 0.2
# How hard each number is drawn to where it starts, in reviews' worth of evidence.
TRUST_PENALTY, BIAS_PENALTY = 30, 5
EQUAL_TRUST = 0.5  # Where the two trusts start.


def join_frozen(
    network: FrozenNetwork,
    stack: RatingModel,
    texts: list[str],
    steps: Array,
    elsewhere: bool = False,
    most_tokens: int = MOST_TOKENS,
) -> Encoder:
    """`stack` has been fitted on these texts, whose ratings are at `steps` on its scale.

    A model for use `elsewhere` gives the stack no say, since its words are those of one trade.
    """
    size, tokenizer = len(stack.classes_), stack.stack_.tokenizer
    # The stack's probabilities for the reviews that it held out. The others have none.
    unseen, doubts = np.full((len(texts), size), np.nan), np.full(len(texts), np.nan)
    held = stack.held_out_[0]
    unseen[held] = stack.held_out_[1]
    lengths = stack.stack_.read([texts[row] for row in held]).lengths
    doubts[held] = 1 if elsewhere else doubt(unseen[held], lengths)
    chosen, random = affordable(texts, doubts, most_tokens)
    reviews = [texts[row] for row in chosen]
    written, written_targets = practice(size)
    short, short_steps = short_sentences(texts, steps, size)
    kinds = np.repeat(["review", "practice", "short"], [len(reviews), len(written), len(short)])
    found = vectors(network, tokenizer, reviews + written + short).astype(float)
    targets = np.vstack([np.eye(size)[steps[chosen]], written_targets, np.eye(size)[short_steps]])
    if not higher_is_happier(found, targets @ np.arange(size), kinds):
        used, written = kinds != "practice", []
        found, targets, kinds = found[used], targets[used], kinds[used]

    # A short sentence is only a part of its review, so it cannot show how sure the head may be.
    counts = np.select([kinds == "review", kinds == "practice"], [1, PRACTICE_COUNTS])
    if elsewhere:  # No text will be like the reviews, so they deserve no more weight.
        counts = np.ceil(counts)
    head, scores = fit_head(network, tokenizer, found, targets, kinds == "review", counts)

    # The mix learns from the reviews and practice sentences that neither member has learned from.
    counted = np.vstack([unseen[chosen], stack.predict_proba(written)])
    rows = np.flatnonzero(~np.isnan(counted[:, 0]))
    heard = scores[rows], counted[rows], stack.stack_.read(reviews + written).lengths[rows]
    targets, real = targets[rows], kinds[rows] == "review"
    no_biases = np.zeros(2 * size)
    top = trusting(np.r_[1, 0, no_biases] if elsewhere else fit_mix(*heard, targets, counts[rows]))

    joined = mixed(top, *heard)
    ours, theirs = (log_loss(np.log(p), targets, real * 1.0)[0] for p in (joined, counted[rows]))
    if ours >= theirs and not elsewhere:  # The encoder adds nothing here, so it gets no say.
        return Encoder(head, stack.stack_, trusting(np.r_[0, 1, no_biases]), stack.ranges_, 1)

    random = np.sort(random)  # Only the random sample stands for the reviews to come.
    joined = joined[np.isin(rows, chosen.searchsorted(random))]
    least = 0 if elsewhere else least_doubt(joined, unseen[random], doubts[random], steps[random])
    answers = np.where(doubts[random, None] >= least, joined, unseen[random])
    return Encoder(head, stack.stack_, top, Ranges.fit(answers, steps[random]), least)


def least_doubt(joined: Array, counted: Array, doubts: Array, steps: Array) -> float:
    """The highest threshold that these held-out reviews show to be within `TOLERANCE`.

    Skipping a review costs, on average, the square of what the encoder would have changed. That is
    far less noisy than its actual error.
    """
    scale, order = np.arange(joined.shape[1]), np.argsort(doubts, kind="stable")
    costs = ((joined - counted) @ scale)[order] ** 2
    skipped = costs.cumsum() <= TOLERANCE * ((joined @ scale - steps) ** 2).sum()
    return float(doubts[order][skipped].max(initial=0))


def higher_is_happier(found: Array, steps: Array, kinds: Array) -> bool:
    """Whether the reviews' ratings rise in the direction in which the practice sentences' do."""
    written, real = kinds == "practice", kinds == "review"
    tones = found[real] @ ((steps[written] - steps[written].mean()) @ found[written])
    if not np.ptp(tones) or not np.ptp(steps[real]):
        return False
    return bool(np.corrcoef(tones, steps[real])[0, 1] > LEAST_AGREEMENT)


def fit_head(
    network: FrozenNetwork,
    tokenizer: Tokenizer,
    found: Array,
    targets: Array,
    is_review: Array,
    counts: Array,
) -> tuple[Head, Array]:
    """A head for these vectors; and the scores of each, had it been left out.

    A ridge regression answers each "more than k stars?". A small logistic regression, in which each
    row `counts` so much, turns those answers into a score for each rating.
    """
    shape = found.shape[1], DIRECTIONS * found.shape[1]
    directions = np.random.default_rng(0).choice(np.array([-1, 1], np.int8), shape)
    centre, spread, nothing = found.mean(axis=0), found.std(axis=0) + 1e-6, np.zeros(0)
    head = Head(network, tokenizer, centre, spread, directions, nothing, nothing)
    above = 1 - targets.cumsum(axis=1)[:, :-1]
    weights, biases, unseen = fit_ridge(head.features(found), above - 0.5, is_review)
    calibration = fit_calibration(np.c_[unseen, np.ones(len(unseen))], targets, counts)
    slopes, offsets = calibration[:-1], calibration[-1]
    head = replace(head, weights=weights @ slopes, biases=biases @ slopes + offsets)
    return head, unseen @ slopes + offsets


def fit_ridge(X: Array, Y: Array, judged: Array) -> tuple[Array, Array, Array]:
    """The weights, the biases, and each row's answers had it been left out.

    Leaving a row out divides its error by one minus its leverage, so nothing is fitted twice. The
    penalty is the one with the least such error on the `judged` rows.
    """
    means, usual = X.mean(axis=0), Y.mean(axis=0)
    X, centred = (X - means).astype(np.float32), (Y - usual).astype(np.float32)
    strengths, axes = eigh(X.T @ X, driver="evd")
    X = X @ axes
    squares, slopes = X**2, X.T @ centred

    def ridge(penalty: float) -> tuple[Array, Array]:
        damping = (1 / (strengths.clip(min=0) + penalty)).astype(np.float32)
        weights, leverage = damping[:, None] * slopes, squares @ damping + 1 / len(X)
        return weights, (centred - X @ weights) / (1 - leverage[:, None]).clip(min=1e-6)

    weights, errors = min(map(ridge, PENALTIES), key=lambda fit: (fit[1][judged] ** 2).sum())
    weights = (axes @ weights).astype(float)
    return weights, usual - means @ weights, Y - errors


def fit_mix(
    scores: Array, probabilities: Array, lengths: Array, targets: Array, counts: Array
) -> Array:
    """The two trusts, a bias for each rating, and a further bias for each in a short review.

    The encoder's `scores` and the stack's `probabilities` are of texts that neither learned from.
    """
    size = targets.shape[1]
    biases = np.tile(np.eye(size), (len(targets), 1, 1))
    logs = np.log(probabilities.clip(min=1e-9))
    features = np.dstack([log_softmax(scores), logs, biases, biases * shortness(lengths)[:, None]])
    start = np.r_[EQUAL_TRUST, EQUAL_TRUST, np.zeros(2 * size)]
    penalties = np.r_[TRUST_PENALTY, TRUST_PENALTY, np.full(2 * size, BIAS_PENALTY)]

    def loss(numbers: Array) -> tuple[float, Array]:
        value, slopes = log_loss(features @ numbers, targets, counts)
        pull = penalties * (numbers - start)
        return value + pull @ (numbers - start) / 2, np.tensordot(slopes, features) + pull

    return lowest(loss, start, [(0, None)] * 2 + [(None, None)] * 2 * size)


def fit_calibration(X: Array, targets: Array, counts: Array) -> Array:
    """A logistic regression whose targets are probabilities. It has a column for each rating."""
    shape = X.shape[1], targets.shape[1]

    def loss(numbers: Array) -> tuple[float, Array]:
        value, slopes = log_loss(X @ numbers.reshape(shape), targets, counts)
        return value + numbers @ numbers / 2, (X.T @ slopes).ravel() + numbers

    return lowest(loss, np.zeros(shape).ravel()).reshape(shape)


def log_loss(scores: Array, targets: Array, counts: Array) -> tuple[float, Array]:
    """Its sum, in which each row counts so much, and its slope along each score."""
    logs = log_softmax(scores)
    return -counts @ (targets * logs).sum(axis=1), counts[:, None] * (np.exp(logs) - targets)


def lowest(
    loss: Callable[[Array], tuple[float, Array]], start: Array, bounds: object = None
) -> Array:
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
