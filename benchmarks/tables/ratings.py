"""Recorded results for ratings."""

import pandas as pd

from benchmarks.tables.recorded import estimates, key, table
from reviewkit.evaluation.intervals import Difference
from reviewkit.evaluation.metrics import HEADLINE, METRICS
from reviewkit.evaluation.slices import SHORTEST, TITLES
from reviewkit.predictor.model import JOINED, STACKED

PEERS = ["fastText", "scikit-learn"]
SCORES = "{accuracy:.1%} / {soft_rmse:.3f}"


def chooser() -> pd.DataFrame:
    """The accuracy and soft RMSE of our two models and their peers, and each one's median rate."""
    rates = table("ratings").groupby("system")["reviews_per_second"].median()
    rows = by_system(SCORES).loc[[JOINED, STACKED, *PEERS]]
    return rows.assign(
        **{"reviews a CPU second": rates.map(lambda rate: f"{float(f'{rate:.2g}'):,.0f}")}
    )


def leads() -> pd.DataFrame:
    """The default model against whichever peer is better, in each metric on each corpus."""
    ratings = table("ratings").reset_index()
    peers, columns = ratings[ratings["system"].isin(PEERS)], {}
    for metric in HEADLINE:
        ranked = peers.sort_values(key(metric), ascending=not metric.higher_is_better)
        best = ranked.drop_duplicates("corpus").set_index("corpus").sort_index()
        columns[metric.name] = estimates(best, metric, Difference, f"lead_{key(metric)}")
    return pd.DataFrame(columns)


def margins(name: str = "ratings") -> pd.DataFrame:
    """The same leads, in points of accuracy and as a share of the better peer's soft RMSE."""
    ratings = table(name)
    peers = ratings[ratings["system"].isin(PEERS)].groupby("corpus")
    points, less = peers["lead_accuracy"].min(), -peers["lead_soft_rmse"].max()
    return pd.DataFrame({"points": 100 * points, "share": less / peers["soft_rmse"].min()})


def lead_table() -> pd.DataFrame:
    rows, each, few = leads(), margins(), margins("few")
    few.loc["mean"] = few.mean()
    rows.loc["mean"] = f"{each['points'].mean():+.1f} points", f"{-each['share'].mean():+.1%}"
    few["share"] *= -1
    return rows.assign(**{"from 1,000 reviews": worded(few, "{points:+.1f} points, {share:+.1%}")})


def shortest() -> pd.DataFrame:
    """Praise and complaint in texts of up to four words, where ten or more are complaints."""
    rows = table("ratings_by_length")
    rows = rows[rows["length"].isin([SHORTEST, TITLES]) & (rows["complaints"] >= 10)]
    shown = {
        "texts": rows["length"].map({SHORTEST: "reviews", TITLES: "titles"}),
        "complaints": rows["complaints"],
        "right side": worded(rows, "{right_side:.0%} ({stack_right_side:.0%})"),
        "complaints given the top rating": worded(
            rows, "{complaints_given_top:.0%} ({stack_complaints_given_top:.0%})"
        ),
    }
    return pd.DataFrame(shown)


def languages() -> pd.DataFrame:
    return by_system(f"{SCORES} / {{right_side:.0%}}", "languages")


def starred(change: Difference) -> str:
    return f"{change.value:+.3f}{'*' if change.low > 0 or change.high < 0 else ''}"


def general() -> pd.DataFrame:
    return by_system("{pearson:.2f} / {right_side:.1%}", "general")


def reliability() -> pd.DataFrame:
    ours = table("ratings").query(f"system == {JOINED!r}")
    shown = {
        "calibration error": "{calibration_error:.3f}",
        "range covers": "{range_coverage:.1%}",
        "least covered rating": "{range_lowest_coverage:.1%}",
        "ratings in the range": "{range_width:.2f}",
    }
    return pd.DataFrame({name: worded(ours, form) for name, form in shown.items()})


def parts() -> pd.DataFrame:
    rows = table("parts")
    changes = estimates(rows, METRICS["log loss"], Difference)
    return spread(rows["without"], changes.map(starred))


def classics() -> pd.DataFrame:
    rows, accuracy = table("classics").set_index("system"), METRICS["accuracy"]
    lead = estimates(rows, accuracy, Difference, "lead_accuracy")
    return pd.DataFrame(
        {
            "published": rows["published_accuracy"].map("{:.2%}".format),
            "ours": estimates(rows, accuracy),
            "ours, minus the next row": lead,
            "verdict": lead[:-1].map(lambda difference: difference.verdict),
        },
        rows.index,
    )


def by_system(form: str, name: str = "ratings") -> pd.DataFrame:
    ratings = table(name)
    return spread(ratings["system"], worded(ratings, form))


def spread(labels: pd.Series, cells: pd.Series) -> pd.DataFrame:
    """A row for each label, in their order, and a column for each corpus."""
    return (
        cells.to_frame("cell")
        .set_index(labels, append=True)["cell"]
        .unstack(0)
        .loc[labels.unique()]
    )


def worded(rows: pd.DataFrame, form: str) -> pd.Series:
    return rows.apply(form.format_map, axis=1)
