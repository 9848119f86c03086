"""All that the other notebooks of a run have left for the report, scored on the test reviews."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.data.writing import write_text
from reviewkit.evaluation.helpfulness import Contest
from reviewkit.evaluation.intervals import Scorer
from reviewkit.evaluation.metrics import METRICS, log_loss, soft_rmse
from reviewkit.evaluation.predictions import Predictions
from reviewkit.evaluation.slices import TITLES, by_length, short_titles
from reviewkit.study.recommended import recommended_among, record_helpfulness, record_recommended
from reviewkit.study.records import RatingRecord, helpfulness_records, rating_records
from reviewkit.study.study import BASELINE, Study

FEWEST_IN_BAND = 20  # The typical miss of fewer reviews is mostly luck.
THEME_TEXTS = ["theme", "quote_1"]


@dataclass(frozen=True)
class Results:
    """The `winner` is the model that `reviewkit train` gives. No test review has a say in that.

    `board` has every metric, and `estimates` the headline ones with intervals, in the same order.
    """

    study: Study
    records: dict[str, RatingRecord]
    winner: str
    test: Scorer
    board: pd.DataFrame
    estimates: pd.DataFrame

    @classmethod
    def of(cls, study: Study) -> Self:
        """Fit whatever the lessons have not, score every model, and write `results.csv`."""
        folder = study.run.records
        study.record(BASELINE, study.baseline)
        if not recommended_among(rating_records(folder)):
            record_recommended(study)
        if not helpfulness_records(folder):
            record_helpfulness(study)
        records, test = rating_records(folder), study.scorer(study.test)
        winner, board = recommended_among(records), leaderboard(records, test)
        assert winner
        estimates = test.table({name: records[name].test for name in board.index})
        write_text(study.folder / "results.csv", results_csv(board, estimates, winner))
        return cls(study, records, winner, test, board, estimates)

    @property
    def models(self) -> dict[str, Predictions]:
        return {name: self.records[name].test for name in self.board.index}

    @property
    def ours(self) -> Predictions:
        return self.records[self.winner].test

    @property
    def guess(self) -> float:
        """The commonest rating."""
        return self.records[BASELINE].test.likeliest[0]

    @property
    def favourite(self) -> str:
        """The model with the lowest log loss on the validation reviews."""
        return by_log_loss(self.records, self.study.validation["rating"].to_numpy()).index[0]

    def misses_by_length(self, names: list[str]) -> pd.DataFrame:
        """Each band's number of test reviews, and the soft RMSE of these models on them."""
        records, titled = [self.records[name] for name in names], short_titles(self.study.test)
        bands = {
            band: (self.test.truth[rows], [record.test[rows] for record in records])
            for band, rows in by_length(self.study.test["document"]).items()
        }
        bands[TITLES] = titled["rating"].to_numpy(), [r.titles for r in records if r.titles]
        rows = {
            band: [len(truth), *(soft_rmse(truth, each) for each in found)]
            for band, (truth, found) in bands.items()
            if len(truth) >= FEWEST_IN_BAND
        }
        return pd.DataFrame.from_dict(rows, orient="index", columns=["reviews", *names])

    def helpfulness(self, least: int | None = None) -> Contest:
        """On the test reviews with at `least` so many votes."""
        study, guesses = self.study, helpfulness_records(self.study.run.records)
        assert study.target
        return Contest.of(study.target, study.test, guesses, study.scorer, least)

    @property
    def has_brief(self) -> bool:
        return (self.study.run.brief / "themes.csv").exists()

    def fixes(self, most: int) -> pd.DataFrame:
        """The costliest of the brief's themes, among those that clearly cost something."""
        if not self.has_brief:
            return pd.DataFrame(columns=THEME_TEXTS)
        path, as_typed = self.study.run.brief / "themes.csv", dict.fromkeys(THEME_TEXTS, str)
        themes = pd.read_csv(path, encoding="utf-8-sig", dtype=as_typed, keep_default_na=False)
        return themes[themes["stars_lost_low"] > 0].head(most)


def by_log_loss(records: Mapping[str, RatingRecord], validation_ratings: Array) -> pd.Series:
    """Validation log loss, best first. Models without probabilities have none, and come last."""
    tried = {name: r.validation for name, r in records.items() if r.validation}
    losses = {name: log_loss(validation_ratings, each) for name, each in tried.items()}
    return pd.Series(losses).sort_values(kind="stable")


def leaderboard(records: Mapping[str, RatingRecord], test: Scorer) -> pd.DataFrame:
    """Every metric on the test rows, the most accurate model first."""
    rows = {
        name: {key: metric.measure(test.truth, record.test) for key, metric in METRICS.items()}
        | {"training rows": record.rows, "training seconds": record.seconds}
        for name, record in records.items()
    }
    board = pd.DataFrame.from_dict(rows, orient="index")
    return board.sort_values(["accuracy", "soft RMSE"], ascending=[False, True])


def results_csv(board: pd.DataFrame, estimates: pd.DataFrame, winner: str) -> str:
    """The leaderboard for programs: snake_case columns, with the intervals of the `estimates`."""
    board = board.copy()
    for metric in estimates:
        board[f"{metric} low"] = estimates[metric].map(lambda estimate: estimate.low)
        board[f"{metric} high"] = estimates[metric].map(lambda estimate: estimate.high)
    board["chosen"] = board.index == winner
    board.columns = board.columns.str.lower().str.replace(r"\W", "_", regex=True)
    return board.to_csv(index_label="model", float_format="%.6f")
