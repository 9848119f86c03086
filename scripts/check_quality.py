"""Fail if the default run's recommended model is clearly worse than the published one."""

import sys
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).resolve().parents[1]
PUBLISHED, RUN = ROOT / "data" / "results.csv", ROOT / "build" / "clothing" / "results.csv"
# On the same reviews, other machines and library versions move the scores by far less than this.
ACCURACY_SLACK, RMSE_SLACK = 0.01, 0.01


def shortfalls(run: pd.DataFrame, published: pd.DataFrame) -> list[str]:
    [(name, was)] = published[published["chosen"]].iterrows()
    if name not in run.index:
        return [f"The run has no model “{name}”."]
    now = run.loc[name]
    worse = {
        "accuracy": now["accuracy"] < was["accuracy"] - ACCURACY_SLACK,
        "soft_rmse": now["soft_rmse"] > was["soft_rmse"] + RMSE_SLACK,
    }
    return [f"{name}: {m} is {now[m]:.3f}, against {was[m]:.3f}." for m in worse if worse[m]]


if __name__ == "__main__":
    found = shortfalls(*(pd.read_csv(path, index_col="model") for path in (RUN, PUBLISHED)))
    sys.exit("\n".join(found) or None)
