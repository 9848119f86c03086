"""Which check runs on which corpus. Each gives the table `brief_<check>`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.brief import alerts, lists, simulations, speed, themes
from reviewkit import load_reviews

PHONES, BOOKS, CLOTHING, MARC = "amazon-phones", "amazon-books", "clothing", "amazon-marc"
Check = Callable[[str, pd.DataFrame], list[dict[str, Any]]]
CHECKS: dict[str, tuple[Check, list[str]]] = {
    "brief_planted": (alerts.planted, [PHONES, BOOKS]),
    "brief_shuffled": (alerts.shuffled, [PHONES, BOOKS]),
    "brief_halves": (themes.halves, [PHONES, CLOTHING]),
    "brief_flipped": (lists.flipped, [PHONES, CLOTHING]),
    "brief_votes": (lists.from_some_votes, [BOOKS]),
}


def brief_tables(files: list[str]) -> dict[str, Callable[[], pd.DataFrame]]:
    """Those that these corpora allow. The airline tweets are sought beside them."""
    paths, tables = (
        {Path(file).stem: file for file in files},
        dict[str, Callable[[], pd.DataFrame]](),
    )
    for table, (check, names) in CHECKS.items():
        if set(names) <= set(paths):
            tables[table] = partial(on_each, check, {name: paths[name] for name in names})
    tables["brief_simulations"] = simulations.simulations
    if {CLOTHING, MARC} <= set(paths):
        tables["brief_speed"] = partial(timings, paths)
    for tweets in Path(files[0]).parent.parent.glob("downloads/airline_tweets.csv"):
        tables["brief_labels"] = partial(labelled, tweets)
    return tables


def on_each(check: Check, paths: dict[str, str]) -> pd.DataFrame:
    with threadpool_limits(1):
        return pd.DataFrame([row for n in paths for row in check(n, load_reviews(paths[n]))])


def labelled(tweets: Path) -> pd.DataFrame:
    with threadpool_limits(1):
        return themes.against_labels(pd.read_csv(tweets))


def timings(paths: dict[str, str]) -> pd.DataFrame:
    clothing, marc = (load_reviews(paths[name]).drop(columns="split") for name in (CLOTHING, MARC))
    everything = pd.concat([marc, clothing, load_reviews(paths.get(BOOKS, paths[CLOTHING]))])
    mixed = everything.drop(columns="split").sample(200_000, random_state=0)
    small = speed.timed(CLOTHING, clothing.sample(20_000, random_state=0))
    return pd.DataFrame([small, speed.timed("marc, clothing and books", mixed)])
