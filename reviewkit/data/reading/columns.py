"""Which column is which, from their names and from their values."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress

import pandas as pd

from reviewkit.data.errors import DataError, quoted
from reviewkit.data.reading import dates, ratings, votes
from reviewkit.data.reading.cells import stated, strings
from reviewkit.data.reading.names import NAMES, PARENT, is_other, rank, words
from reviewkit.data.reading.options import Options

LOOKED_AT = 2_000
SIDES = {"positive", "negative", "pros", "cons", "liked", "disliked"}
Values = Mapping[str, pd.Series]


def find_columns(rows: pd.DataFrame, options: Options, rated: bool = True) -> dict[str, str]:
    """The file's name for each role that it fills, judged from its first rows.

    Unless it must be `rated`, a rating is taken only from one column that is named like one.
    """
    rows = rows.iloc[:: -(-len(rows) // LOOKED_AT)].reset_index(drop=True)
    values = {name: strings(rows[name]).dropna() for name in rows}
    given = {role: name for role in NAMES if (name := getattr(options, role, None))}
    found = {
        role: named(name, role, rows)
        for role, name in given.items()
        if name != "none" or role in ("text", "rating")
    }

    def free() -> dict[str, pd.Series]:
        return {
            name: column
            for name, column in values.items()
            if name not in found.values() and not name.startswith(PARENT)
        }

    def optional(role: str, suits: Callable[[pd.Series], bool] = lambda _: True) -> None:
        names = [n for n, v in free().items() if rank(n, role) and len(v) and suits(v)]
        if names and role not in given:
            # One value throughout is the shop's name, or the day of the export.
            varies = {n: role.endswith("votes") or values[n].nunique() > 1 for n in names}
            found[role] = max(names, key=lambda name: (varies[name], rank(name, role)))

    optional("product")
    if "text" not in found:
        own = [name for name in values if not name.startswith(PARENT)]
        found["text"] = text_column(free(), rows) if rated or len(own) != 1 else own[0]
    if "rating" not in found:
        with nullcontext() if rated else suppress(DataError):
            name = rating_column(free(), values.get(found.get("product", "")), options, rows)
            if rated or rank(name, "rating") >= 2 or options.labels:
                found["rating"] = name
    optional("title", is_words)
    optional("date", dates.are_dates)
    optional("helpful_votes", votes.are_votes)
    if "helpful_votes" in found and "total_votes" not in given:
        optional("total_votes", votes.are_votes)
        if "total_votes" not in found:
            optional("unhelpful_votes", votes.are_votes)
    optional("release_year")
    optional("split")
    if not {"text", "title", "product"} & set(given):
        sort_out_titles(found, values)
    return {role: found[role] for role in NAMES if role in found}


def named(name: str, role: str, rows: pd.DataFrame) -> str:
    for same in (lambda c: c == name, lambda c: c.casefold() == name.strip().casefold()):
        if matches := list(filter(same, rows)):
            return matches[0]
    raise DataError(
        f"it has no column {name!r}. Give --{role.replace('_', '-')} one of {quoted(rows)}."
    )


def text_column(values: Values, rows: pd.DataFrame) -> str:
    worded = {name: column for name, column in values.items() if is_words(column)}
    prose = [name for name, column in worded.items() if is_prose(column)]
    names = best([name for name in worded if rank(name, "text") > 2 * (name not in prose)], "text")
    if "text" in worded:  # The review table's own name.
        return "text"
    blank = [name for name, column in values.items() if rank(name, "text") > 2]
    if blank and not names and not (prose and len(values[blank[0]])):
        return blank[0]  # Later rows may have texts. If none has, they are counted as such.
    names = names or [name for name in prose if not is_other(name, "text")]
    # Where nothing else could be the review, a "Response" is a survey's answer and not a reply.
    names = names or [name for name in prose if words(name) in [("response",), ("answer",)]]
    names.sort(key=lambda name: -length(worded[name]))
    # A far shorter column is a heading or a verdict, unless it is one side of the review.
    rivals = [
        name
        for name in names
        if length(worded[name]) > min(40, length(worded[names[0]]) / 3) or SIDES & set(words(name))
    ]
    return only(rivals, values, "text", "the reviews", rows)


def rating_column(
    values: Values, product: pd.Series | None, options: Options, rows: pd.DataFrame
) -> str:
    labels = options.words()
    numbers = {
        name: ratings.numbers(stated(column).dropna(), labels)[0] for name, column in values.items()
    }
    readable = {name: n.dropna() for name, n in numbers.items() if n.notna().mean() >= 0.5}
    if labelled := [n for n, v in values.items() if v.str.casefold().isin(labels).mean() >= 0.5]:
        return only(best(labelled, "rating"), values, "rating", "the ratings", rows)
    own = [name for name, column in readable.items() if not is_average(column, product)]
    if "rating" in own and "text" in rows:  # The review table's own names.
        return "rating"
    names = [name for name in own if rank(name, "rating")]
    changing = [n for n in names if not is_fixed(readable[n], product)]
    names = best(changing if any(rank(n, "rating") >= 2 for n in changing) else names, "rating")
    # Words under a rating's name are refused later, with the option that maps them.
    wordy = [n for n in values if n not in readable and rank(n, "rating") > 2]
    if not names or any(
        rank(n, "rating") > rank(names[0], "rating") and len(values[n]) for n in wordy
    ):
        names = best(wordy, "rating")
    names = names or [
        n for n in own if not is_other(n, "rating") and looks_like_ratings(readable[n], numbers[n])
    ]
    whole = [name for name in names if name in readable and ratings.on_steps(readable[name]).all()]
    return only(whole or names, values, "rating", "the ratings", rows)


def only(names: list[str], values: Values, role: str, what: str, rows: pd.DataFrame) -> str:
    if not names:
        raise DataError(
            f"no column seems to hold {what}. If one does, give --{role} one of {quoted(rows)}."
        )
    if not all(values[name].equals(values[names[0]]) for name in names):
        raise DataError(
            f"it is ambiguous which column holds {what}. Give --{role} one of {quoted(names)}."
        )
    return names[0]


def best(names: list[str], role: str) -> list[str]:
    """Those with the highest rank."""
    top = max((rank(name, role) for name in names), default=0)
    return [name for name in names if rank(name, role) == top]


def sort_out_titles(found: dict[str, str], values: Values) -> None:
    """A "title" may be the product's. Flipkart's heading is "Review", and its text "Summary"."""
    for name in (name for name in values if words(name) == ("title",) and "product" not in found):
        column = values[name]
        if len(column) >= 20 and (column == column.shift()).mean() >= 0.8 and column.nunique() > 1:
            found["product"] = name
            others = [n for n in values if n not in found.values() and rank(n, "title")]
            if found.get("title") == name:
                del found["title"]
                found.update(zip(["title"], others, strict=False))
    title, product = (values.get(found.get(role, "")) for role in ("title", "product"))
    if title is not None and title.nunique() > 1 and is_fixed(title, product):
        del found["title"]
    if words(found.get("title", "")) == ("summary",) and found["text"] != "text":
        text, title = values[found["text"]], values[found["title"]]
        if (
            length(text) < 25
            and length(title) > 1.5 * length(text)
            and title.nunique() > text.nunique()
        ):
            found["text"], found["title"] = found["title"], found["text"]


def is_words(column: pd.Series) -> bool:
    return len(column) > 0 and column.str.fullmatch(r"[\d\s.,:/+TZ-]+|https?://\S+").mean() < 0.7


def is_prose(column: pd.Series) -> bool:
    spaced = column.str.contains(r"\S\s+\S+\s+\S|[^\x00-\x7f]{6}").mean()
    names = (column.str.istitle() & (column.str.len() < 40)).mean()
    return (
        spaced >= 0.4
        and names < 0.7
        and column.nunique() >= min(50, 0.3 * len(column))
        and not dates.are_dates(column)
    )


def length(column: pd.Series) -> float:
    return float(column.str.len().mean())


def is_average(numbers: pd.Series, product: pd.Series | None) -> bool:
    """Figures such as 4.3 that never change within a product."""
    return ratings.on_steps(numbers).mean() <= 0.8 and is_fixed(numbers, product, 3)


def is_fixed(column: pd.Series, product: pd.Series | None, reviews: int = 8) -> bool:
    """Whether no product has two values, although one has so many reviews."""
    if product is None:
        return False
    groups = column.groupby(product)
    return bool(groups.nunique().max() == 1 and groups.size().max() >= reviews)


def looks_like_ratings(readable: pd.Series, everything: pd.Series) -> bool:
    usual = ratings.on_steps(readable) & readable.between(0, 10)
    return (
        usual.sum() >= 0.9 * len(everything)
        and readable.nunique() >= 3
        and readable.duplicated().any()
        and readable.max() >= 4
    )
