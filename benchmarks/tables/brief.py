"""Recorded checks of the brief."""

import pandas as pd

from benchmarks.tables.recorded import table


def labels() -> pd.DataFrame:
    rows = table("brief_labels").set_index("system")
    best = rows["mean_f1"].filter(like="NMF").max()
    shown = {
        "themes": rows["themes"],
        "mean F1": rows["mean_f1"],
        "times the better NMF": (rows["mean_f1"] / best).map("{:.2f}".format),
        "tweets given a theme": rows["covered"].map("{:.0%}".format),
    }
    return pd.DataFrame(shown)


def audit() -> pd.DataFrame:
    rows = table("brief_audit")
    rows.loc["all"] = rows.sum()
    rows.loc["all", "worst_theme"] = rows["worst_theme"].min()
    shown = {
        "mentions that fit": rows["fitting"] / rows["mentions"],
        "in the worst theme": rows["worst_theme"],
        "fixable complaints with no fitting theme": rows["missed"] / rows["fixable"],
    }
    return pd.DataFrame(shown).map("{:.0%}".format)


def planted() -> pd.DataFrame:
    rows = table("brief_planted").assign(near=lambda rows: rows["months_off"] <= 1)
    kinds = rows.groupby(["corpus", "kind"], sort=False)
    near = kinds["near"].agg(tally)
    first = kinds["months_to_first"].agg(lambda months: tally(months <= 1))
    is_change = near.index.get_level_values("kind") == "change"
    shown = {
        "median sentences planted": kinds["planted"].median().astype(int),
        "found": kinds["found"].agg(tally),
        "and dated within a month": near.where(is_change),
        "first sentence within a month": first.where(is_change),
    }
    return pd.DataFrame(shown).reset_index("kind")


def simulations() -> pd.DataFrame:
    rows = table("brief_simulations").reset_index()
    rows["case"] += rows["products"].map({1: ", alone", 12: ", among twelve"})
    shares = rows.pivot_table("right", "case", "corpus", sort=False).map("{:.0%}".format)
    return shares.rename_axis(index="share of runs judged rightly", columns=None)


def shuffled() -> pd.DataFrame:
    silent = (table("brief_shuffled")[["alerts", "blamed"]] == 0).groupby("corpus", sort=False)
    return silent.agg(tally).set_axis(["runs with no alert", "that blame no product"], axis=1)


def halves() -> pd.DataFrame:
    corpora = table("brief_halves").groupby("corpus", sort=False)
    agree = corpora["agree"].agg(lambda counts: ", ".join(map(str, counts)))
    return pd.DataFrame({"reviews": corpora["reviews"].first(), "of five, in each split": agree})


def flipped() -> pd.DataFrame:
    shares = table("brief_flipped").pivot_table("precision", "corpus", "system", sort=False)
    return shares.map("{:.0%}".format).rename_axis(columns=None)


def votes() -> pd.DataFrame:
    means = (
        table("brief_votes")
        .groupby(["system", "seen"], sort=False)[["top_five", "spearman"]]
        .mean()
    )
    cells = means.apply(lambda row: f"{row['top_five']:.3f} / {row['spearman']:.3f}", axis=1)
    return cells.unstack(sort=False).rename(columns="{:.0%} seen".format).rename_axis(columns=None)


def tally(hits: pd.Series) -> str:
    return f"{hits.sum()} of {len(hits)}"
