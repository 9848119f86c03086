"""Recorded results for helpfulness."""

import pandas as pd

from reviewkit.evaluation.helpfulness import CEILING, STACK, metrics
from reviewkit.evaluation.intervals import Difference
from reviewkit.findings import ranking
from reviewkit.study.benchmarks.tables import estimates, table

BOOKS = "amazon-books"


def books(name: str) -> pd.DataFrame:
    """One of the tables `helpfulness_<name>`, for the corpus with the most informative votes."""
    rows = table(f"helpfulness_{name}").loc[BOOKS]
    return rows if name == "tenths" else rows.set_index(rows.columns[0])


def ladder() -> pd.DataFrame:
    """Every model's scores on the books' test reviews with five or more votes."""
    rows = table("helpfulness").loc[BOOKS].query("least_votes == 5").set_index("system")
    return scored(rows.drop(CEILING))


def ceilings() -> pd.DataFrame:
    """The stacked model above its ceiling, on the books at each number of votes."""
    rows = table("helpfulness").loc[BOOKS].query(f"system in {[STACK, CEILING]}")
    return scored(rows.set_axis(rows.apply(level, axis=1))).rename_axis(BOOKS)


def verdicts() -> pd.DataFrame:
    """The stacked model on every corpus with votes."""
    rows = table("helpfulness").query(f"system == {STACK!r} and least_votes in [0, 5]")
    tenths = table("helpfulness_tenths")
    gaps = (tenths["predicted"] - tenths["observed"]).abs().groupby("corpus").max()
    shown = scored(rows).rename(columns=lambda name: name.split()[0])
    shown.insert(0, "unit", rows["unit"])
    return shown.assign(**{"worst tenth": gaps.map("{:.1f}".format), "verdict": rows["verdict"]})


def order() -> pd.DataFrame:
    rows = books("order")
    lead = estimates(rows, ranking.ORDER, Difference, column="lead")
    return (
        estimates(rows, ranking.ORDER)
        .to_frame(ranking.ORDER.name)
        .assign(lead=lead, products=rows["products"])
    )


def criticism() -> pd.DataFrame:
    rows = books("criticism")
    shares = {m.name: estimates(rows, m) for m in (ranking.CRITICAL, ranking.SILENCED)}
    return pd.DataFrame(shares).assign(products=rows["products"])


def scored(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {m.name: estimates(rows, m, column=m.name.split()[0].lower()) for m in metrics("points")}
    )


def level(row: pd.Series) -> str:
    if row["system"] == CEILING:
        return f"ceiling at {row['least_votes']} or more"
    return f"{row['least_votes']} or more votes: {row['reviews']:,} reviews"
