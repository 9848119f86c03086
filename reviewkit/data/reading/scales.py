"""The scale that a file's ratings are on, and the ratings that are off it."""

import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.reading.ratings import TOPS, on_steps

Ends = tuple[float, float]
PLAIN = 0  # The top of a rating that states none.


def off_the_scale(counts: pd.DataFrame, examples: dict[float, str], ends: Ends | None) -> pd.Series:
    """Which rows of `counts` to drop. Each has a `rating`, the `top` that it states, and a `count`.

    `examples` has a rating with each top, for a refusal to quote.
    """
    top = usual_top(counts)
    foreign = counts["top"].isin(foreign_tops(counts, ends[1] if ends else top))
    if not ends and foreign.any() and not is_rare(counts["count"], foreign, 0.05):
        raise DataError(
            f"its ratings are on different scales, as in {' and '.join([*examples.values()][:2])}."
            f" Put them on one, or keep one kind with an option such as --scale 0-{top or 10:g}."
        )
    each = counts[~foreign].groupby("rating")["count"].sum()
    off = strays(each, ends or ((0, top) if top else None))
    kept = each.index.difference(off)
    if not (ends or top) and len(kept) > 2 and kept[0] == 0 and 4 < kept[-1] <= 5:
        lowest = min(1, kept[1])
        raise DataError(
            f"{each[0]:,} ratings are 0, which may mean not rated. Give --scale {lowest:g}-5 to"
            " drop them, or --scale 0-5 to keep them."
        )
    return foreign | counts["rating"].isin(off)


def usual_top(counts: pd.DataFrame) -> float:
    """The top that most ratings state."""
    return float(counts.groupby("top")["count"].sum().sort_index(ascending=False).idxmax())


def foreign_tops(counts: pd.DataFrame, top: float) -> set[float]:
    """Those of ratings on another scale than the rest, such as a "4/5" among marks out of ten."""
    tops = set(counts["top"])
    if len(tops) == 1:
        return set()
    if top:
        return tops - {top, PLAIN}
    plain = counts[counts["top"] == PLAIN].set_index("rating")["count"]
    highest = plain.index.difference(strays(plain, None)).max()
    implied = next((each for each in TOPS if each >= highest), highest)
    return {each for each in tops - {PLAIN} if not highest <= each <= implied}


def is_rare(counts: pd.Series, chosen: pd.Series, share: float, once_in: int = 5) -> bool:
    count, total = counts[chosen].sum(), counts.sum()
    return bool(count < share * total or (count == 1 and total >= once_in))


def strays(counts: pd.Series, ends: Ends | None) -> list[float]:
    """The ratings that are off the scale, from the count of each. Only a rare one can be."""
    values = counts.index.to_series()
    if ends:
        return values[~values.between(*ends)].tolist()

    def rare(chosen: pd.Series, share: float = 0.02, once_in: int = 5) -> pd.Series:
        return chosen & bool(is_rare(counts, chosen, share, once_in) and (~chosen).sum() >= 2)

    off = rare(values < 0) | rare(~on_steps(values))
    for top in TOPS:
        if (above := rare(values > top)).any() or not (values > top).any():
            off |= above
            break
    highest = values[~off].max()
    if 4 < highest <= 5:  # Five stars start at one. There, 0 is how exports say "not rated".
        off |= rare(values == 0, 0.05)
    elif highest == 10:  # Ten points start at 0 or at 1, so it takes more to call a 0 a stray.
        off |= rare(values == 0, 0.002, 200)
    return values[off].tolist()
