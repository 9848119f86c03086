"""Recorded results for the fine-tuned encoder."""

import pandas as pd

from benchmarks.tables.ratings import spread, worded
from benchmarks.tables.recorded import estimates, key, table
from reviewkit.evaluation.helpfulness import metrics
from reviewkit.evaluation.intervals import Difference
from reviewkit.evaluation.metrics import HEADLINE, Metric
from reviewkit.predictor.model import FINE_TUNED, JOINED, STACKED


def scores() -> pd.DataFrame:
    """Each system's accuracy and soft RMSE on each corpus."""
    rows = table("encoders").query(f"system != {STACKED!r}")
    return spread(rows["system"], worded(rows, "{accuracy:.1%} / {soft_rmse:.3f}"))


def leads() -> pd.DataFrame:
    """The encoder minus each other system."""
    rows = table("encoders").query(f"system != {FINE_TUNED!r}").sort_values("system", kind="stable")
    rows.index = (rows.index + ", over " + rows["system"]).rename("lead")
    return pd.DataFrame(
        {m.name: estimates(rows, m, Difference, f"lead_{key(m)}") for m in HEADLINE}
    )


def race() -> pd.DataFrame:
    """The default model against nlptown."""
    rows = table("encoder_race")
    ours, theirs = (rows[rows["system"] == name] for name in (JOINED, "nlptown"))
    leads = {
        f"lead in {m.name}": estimates(theirs, m, Difference, f"lead_{key(m)}") for m in HEADLINE
    }
    return pd.DataFrame(leads | rates(ours, theirs))


def rates(ours: pd.DataFrame, theirs: pd.DataFrame) -> dict[str, pd.Series]:
    return {
        "reviews a second": worded(ours, "{reviews_per_second:.0f}"),
        "nlptown's": worded(theirs, "{reviews_per_second:.0f}"),
        "ratio": (ours["reviews_per_second"] / theirs["reviews_per_second"]).map("{:.1f}".format),
    }


def costs() -> pd.DataFrame:
    rows = table("encoders")
    ours, theirs = (rows[rows["system"] == name] for name in (FINE_TUNED, "nlptown"))
    columns = {
        "minutes to fit": (ours["fit_seconds"] / 60).map("{:.1f}".format),
        "threads": worded(ours, "{threads:.0f}"),
        "passes": worded(ours, "{passes:.2f}"),
    }
    return pd.DataFrame(columns | rates(ours, theirs))


def helpfulness() -> pd.DataFrame:
    """On amazon-books, with each model's change from the stacked one."""
    rows = table("encoder_helpfulness").set_index("system")
    named: dict[str, Metric] = dict(zip(["rmse", "pearson"], metrics("points"), strict=False))
    return pd.DataFrame(
        {m.name: estimates(rows, m, column=column) for column, m in named.items()}
        | {
            f"change in {m.name}": estimates(rows[1:], m, Difference, f"lead_{column}")
            for column, m in named.items()
        },
        rows.index,
    )
