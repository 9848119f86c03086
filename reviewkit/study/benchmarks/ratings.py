"""Recorded results for ratings."""

import pandas as pd

from reviewkit.evaluation.intervals import Difference
from reviewkit.evaluation.lengths import SHORTEST, TITLES
from reviewkit.evaluation.metrics import HEADLINE, METRICS
from reviewkit.predictor.model import JOINED, STACKED
from reviewkit.study.benchmarks.tables import estimates, key, table

PEERS = ["fastText", "scikit-learn"]
SCORES = "{accuracy:.1%} / {soft_rmse:.3f}"


def corpora() -> pd.DataFrame:
    return table("corpora").drop(columns="sha256").rename(columns=spaced)


def machine() -> pd.DataFrame:
    return table("machine").reset_index()


def scores() -> pd.DataFrame:
    """Each system's accuracy and soft RMSE on each corpus."""
    return by_system(SCORES)


def costs() -> pd.DataFrame:
    """Seconds to train, reviews scored a second, and peak megabytes."""
    return by_system("{fit_seconds:.1f} s, {reviews_per_second:,.0f}/s, {peak_megabytes:,.0f} MB")


def leads(name: str = "ratings") -> pd.DataFrame:
    """The default model against whichever peer is better, in each metric on each corpus."""
    ratings = table(name).reset_index()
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


def lead_table(name: str = "ratings") -> pd.DataFrame:
    rows, each = leads(name), margins(name)
    rows["soft RMSE, relative"] = (-each["share"]).map("{:+.1%}".format)
    rows.loc["mean"] = f"{each['points'].mean():+.1f} points", "", f"{-each['share'].mean():+.1%}"
    return rows


def few_scores() -> pd.DataFrame:
    return by_system(SCORES, "few")


def few_lead_table() -> pd.DataFrame:
    return lead_table("few")


def by_length() -> pd.DataFrame:
    """The default model's soft RMSE, and its change from the stack's. A star marks a clear one."""
    rows = table("ratings_by_length")
    changes = estimates(rows, METRICS["soft RMSE"], Difference, "lead_soft_rmse")
    cells = worded(rows, "{soft_rmse:.3f}") + changes.map(lambda change: f" ({starred(change)})")
    return spread(rows["length"], cells.where(rows["reviews"] >= 20, "–")).fillna("–")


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
    return reliability_of(table("ratings").query(f"system == {JOINED!r}"))


def stack_reliability() -> pd.DataFrame:
    return reliability_of(table("ratings").query(f"system == {STACKED!r}"))


def reliability_of(ours: pd.DataFrame) -> pd.DataFrame:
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


def spaced(name: str) -> str:
    return name.replace("_", " ")
