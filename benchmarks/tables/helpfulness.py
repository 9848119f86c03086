"""Recorded results for helpfulness."""

import pandas as pd

from benchmarks.tables.recorded import estimates, table
from reviewkit.evaluation.helpfulness import CEILING, LENGTH_WITH_STARS, STACK, WITH_STARS, metrics

LEVELS = {0: ", counts", 1: ", any vote", 5: ", five or more votes"}


def correlations() -> pd.DataFrame:
    """Pearson's, beside the baseline and the ceiling, on each corpus at each number of votes."""
    rows = table("helpfulness").query("least_votes <= 5")
    rows = rows.set_axis(rows.index + rows["least_votes"].map(LEVELS))
    scores = scored(rows)["Pearson"]
    names = [LENGTH_WITH_STARS, STACK, WITH_STARS, CEILING]
    columns = {name: scores[rows["system"] == name] for name in names}
    return pd.DataFrame(columns, rows.index.unique()).rename_axis("reviews")


def scored(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {m.name: estimates(rows, m, column=m.name.split()[0].lower()) for m in metrics("points")}
    )
