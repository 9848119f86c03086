"""Read a recorded table, and turn its columns back into estimates."""

import pandas as pd

from reviewkit.evaluation.intervals import Estimate
from reviewkit.evaluation.metrics import Metric
from reviewkit.study.run import HOME


def table(name: str) -> pd.DataFrame:
    """Indexed by corpus."""
    return pd.read_csv(HOME / "data" / "benchmarks" / f"{name}.csv", index_col=0)


def estimates(
    rows: pd.DataFrame, metric: Metric, kind: type[Estimate] = Estimate, column: str = ""
) -> pd.Series:
    columns = [f"{column or key(metric)}{side}" for side in ("", "_low", "_high")]
    return rows[columns].apply(lambda row: kind(metric, *row), axis=1)


def key(metric: Metric) -> str:
    return metric.name.lower().replace(" ", "_")
