"""How predictions of helpfulness are scored, and how well any could score."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.data.votes import Target
from reviewkit.evaluation.intervals import Scorer
from reviewkit.evaluation.metrics import Metric
from reviewkit.evaluation.verdicts import against_baselines, baselines_beaten

STACK, WITH_STARS, CEILING = "Stacked model", "Stacked model + stars", "Ceiling from vote noise"
CONSTANT, LENGTH_WITH_STARS = "Constant", "Length with stars"
# The guesses that need no reading, and how a sentence names each.
BASELINES = {
    CONSTANT: "a constant",
    "Length": "length alone",
    "Stars": "stars alone",
    LENGTH_WITH_STARS: "length with stars",
}


@dataclass(frozen=True)
class Contest:
    """Each model's guesses for the reviews that have enough votes, and their scorer."""

    target: Target
    rows: pd.DataFrame
    guesses: dict[str, Array]
    scorer: Scorer

    @classmethod
    def of(
        cls,
        target: Target,
        rows: pd.DataFrame,
        guesses: Mapping[str, Array],
        scorer: Callable[..., Scorer],
        least: int | None = None,
    ) -> "Contest":
        """`guesses` are for all the `rows`, and `scorer` is a study's."""
        enough = target.enough(rows, least)
        rows = rows.assign(helpfulness=target.votes(rows).values)[enough]
        chosen = {name: guess[enough] for name, guess in guesses.items()}
        return cls(target, rows, chosen, scorer(rows, "helpfulness", metrics(target.unit)))

    def table(self) -> pd.DataFrame:
        return self.scorer.table(self.guesses)

    def judged_by(self, *names: str) -> Scorer:
        """A scorer with fewer metrics, and so a quicker one. "RMSE" needs no unit."""
        chosen = [metric for metric in self.scorer.metrics if metric.name.startswith(names)]
        return Scorer(self.scorer.truth, self.scorer.groups, chosen)

    def beaten(self) -> dict[str, bool]:
        """Whether the stacked model beats each baseline."""
        baselines = {wording: self.guesses[name] for name, wording in BASELINES.items()}
        return baselines_beaten(self.judged_by("RMSE"), self.guesses[STACK], baselines)

    def verdict(self) -> str:
        return against_baselines(self.beaten())

    def ceiling(self) -> dict[str, float]:
        """What a model that knew each review's true share would score against its few votes.

        We fit a beta distribution to the true shares, draw from it, and let each review's voters
        toss that coin. Only reviews with two votes or more can tell its spread from the noise.
        """
        total, shares = self.rows["total_votes"].to_numpy(int), self.scorer.truth / 100
        mean, n, several = shares.mean(), total[total > 1], shares[total > 1]
        if not len(n) or np.ptp(shares) == 0:
            return dict.fromkeys((metric.name for metric in self.scorer.metrics), np.nan)
        chance = np.mean(several * (1 - several) * n / (n - 1))  # The mean of p (1 - p), unbiased.
        real = np.clip(1 - chance / (mean * (1 - mean)), 1e-6, 1 - 1e-6)
        # So many simulated reviews that the third decimal holds.
        random, total = np.random.default_rng(0), np.resize(total, max(len(total), 200_000))
        true = random.beta(mean * (1 / real - 1), (1 - mean) * (1 / real - 1), len(total))
        seen = random.binomial(total, true) / total
        return {m.name: m.measure(100 * seen, 100 * true) for m in self.scorer.metrics}

    def tenths(self) -> pd.DataFrame:
        """Ten equal groups by the stacked model's prediction: each one's means, and middle half."""
        rows = pd.DataFrame({"predicted": self.guesses[STACK], "observed": self.scorer.truth})
        groups = rows.groupby(
            pd.qcut(rows["predicted"].rank(method="first"), 10, labels=False).values
        )
        observed = groups["observed"]
        return groups.mean().assign(low=observed.quantile(0.25), high=observed.quantile(0.75))


def by_votes(
    target: Target, rows: pd.DataFrame, guesses: Mapping[str, Array], scorer: Callable[..., Scorer]
) -> pd.DataFrame:
    """Each model's Pearson correlation at each number of votes, and the ceiling."""
    table = {}
    for least in target.levels(rows):
        contest = Contest.of(target, rows, guesses, scorer, least)
        scores = contest.judged_by("Pearson").table(contest.guesses)["Pearson"]
        heading = f"{least} or more votes: {len(contest.rows):,} reviews"
        table[heading] = {**scores, CEILING: contest.ceiling()["Pearson"]}
    return pd.DataFrame(table)


def metrics(unit: str) -> tuple[Metric, ...]:
    return (
        Metric(f"RMSE ({unit})", rmse, False, ".2f"),
        Metric("Pearson", pearson, True),
        Metric("Spearman", spearman, True),
    )


def rmse(truth: Array, predicted: Array) -> float:
    return float(np.sqrt(np.mean((predicted - truth) ** 2)))


def pearson(truth: Array, predicted: Array) -> float:
    """NaN for a constant, which has no correlation with anything."""
    if np.ptp(truth) == 0 or np.ptp(predicted) == 0:
        return np.nan
    x, y = np.asarray(truth - truth.mean()), np.asarray(predicted - predicted.mean())
    return float(x @ y / np.sqrt((x @ x) * (y @ y)))


def spearman(truth: Array, predicted: Array) -> float:
    return pearson(ranks(truth), ranks(predicted))


def ranks(values: Array) -> Array:
    """Ties share their mean rank. SciPy's checks would cost more than this, in a bootstrap."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - counts / 2)[which]
