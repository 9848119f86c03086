"""Recorded times and memory."""

import pandas as pd

from benchmarks.tables.ratings import worded
from benchmarks.tables.recorded import table
from reviewkit.predictor.model import STACKED


def race() -> pd.DataFrame:
    """The stacked model's figures, and each as a multiple of fastText's."""
    ours, theirs = (table("race").query(f"system == {name!r}") for name in (STACKED, "fastText"))
    shown = {
        "seconds to train": ours["fit_seconds"],
        "times fastText's time": ours["fit_seconds"] / theirs["fit_seconds"],
        "reviews scored a second": ours["reviews_per_second"],
        "times fastText's rate": ours["reviews_per_second"] / theirs["reviews_per_second"],
    }
    rows = pd.DataFrame(shown)
    rows.loc["mean"] = rows.filter(like="times").mean()
    return rounded(rows)


def releases() -> pd.DataFrame:
    """How many times as fast as the other checkout each call is, in CPU seconds."""
    rows = table("releases").reset_index()
    seconds = rows.pivot_table(
        "cpu_seconds", ["call", "processor", "corpus"], "checkout", sort=False
    )
    ratios = (seconds["other"] / seconds["this"]).groupby(["call", "processor"], sort=False).mean()
    return ratios.map("{:.1f}".format).unstack(sort=False).rename_axis(columns=None)


def calls() -> pd.DataFrame:
    """Seconds and peak memory on 10,000 reviews, with the encoder and without."""
    rows = table("calls").loc["untuned"].query("reviews == 10_000 or call == 'explain'")
    rows = rows[~rows["call"].str.endswith(".fit")]
    cells = rows.assign(cell=worded(rows, "{seconds:.1f} s, {gb:.1f} GB"))
    cells = (
        cells.set_index(["call", "reviews", "encoder"])["cell"]
        .unstack()
        .sort_index(axis=1, ascending=False)
    )
    return cells.set_axis(["the default", "with --fast"], axis=1).reset_index("reviews")


def rounded(rows: pd.DataFrame) -> pd.DataFrame:
    cells = rows.map(lambda x: f"{x:,.{0 if x >= 100 else 2}f}", na_action="ignore")
    return cells.rename(columns=lambda name: name.replace("_", " "))
