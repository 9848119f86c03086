"""The ladder and the stacked model of helpfulness, on each corpus that has votes."""

from functools import partial
from typing import Any

import pandas as pd

from benchmarks.corpora import corpus_named
from benchmarks.isolation import apart
from benchmarks.ratings import columns
from reviewkit.data.votes import helpfulness_target
from reviewkit.evaluation.helpfulness import CEILING, STACK, Contest
from reviewkit.evaluation.intervals import Scorer
from reviewkit.models.helpfulness_ladder import Ladder, baseline_rungs, reading_rungs
from reviewkit.predictor.helpfulness.estimator import fit_helpfulness, stack_guesses


def helpfulness(sources: list[str]) -> dict[str, pd.DataFrame]:
    """Several tables, by name."""
    found: dict[str, list[pd.DataFrame]] = {}
    for tables in apart(measure, [(source,) for source in sources], at_once=2):
        for name, table in tables.items():
            found.setdefault(name, []).append(table)
    return {name: pd.concat(tables) for name, tables in found.items()}


def measure(source: str) -> dict[str, pd.DataFrame]:
    corpus = corpus_named(source)
    target = helpfulness_target(corpus.reviews)
    if target is None:
        return {}
    corpus.reviews["document"] = corpus.reviews["text"]
    known, test = corpus.known, corpus.rows("test")
    rungs = baseline_rungs() | reading_rungs(target)
    models, _ = Ladder(target, corpus.rows("train"), corpus.rows("validation")).choose(rungs)
    guesses = Ladder(target, known, test).guesses(models) | stack_guesses(
        fit_helpfulness(target, known), test
    )
    contests = {
        n: Contest.of(target, test, guesses, partial(Scorer.of, corpus), n)
        for n in target.levels(test)
    }
    print(f"{corpus.reading.name}: {contests[target.least].verdict()}", flush=True)
    tables = {
        "helpfulness": pd.concat(scores(contest, least) for least, contest in contests.items()),
        "helpfulness_tenths": contests[target.least].tenths(),
    }
    return {name: labelled(corpus.reading.name, table) for name, table in tables.items()}


def scores(contest: Contest, least: int) -> pd.DataFrame:
    def short(values: Any) -> dict[str, Any]:
        return {name.split()[0].lower(): value for name, value in values.items()}

    rows: dict[str, dict[str, Any]] = {
        name: columns(short(estimates)) for name, estimates in contest.table().iterrows()
    }
    rows[STACK] |= {"verdict": contest.verdict()}
    if contest.target.is_share:
        rows[CEILING] = short(contest.ceiling())
    facts = {"unit": contest.target.unit, "least_votes": least, "reviews": len(contest.rows)}
    return pd.DataFrame(rows.values(), pd.Index(rows, name="system")).assign(**facts)


def labelled(corpus: str, table: pd.DataFrame) -> pd.DataFrame:
    table = table.reset_index(drop=table.index.name is None)
    return table.assign(corpus=corpus)[["corpus", *table]]
