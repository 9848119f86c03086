"""Which column is which, from their names and from their values."""

import shlex
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass

import pandas as pd

from reviewkit.data.errors import DataError, quoted
from reviewkit.data.reading import dates, ratings, votes
from reviewkit.data.reading.cells import stated, strings
from reviewkit.data.reading.names import (
    NAMES,
    PARENT,
    REVIEW_ID,
    is_answer,
    is_other,
    is_part,
    is_product_id,
    rank,
    words,
)
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.products import NEARLY_ALL, could_be_products, is_unique
from reviewkit.data.reading.texts import (
    is_flag,
    is_label,
    is_listed,
    is_prose,
    is_status,
    is_words,
    length,
)

LOOKED_AT = 2_000
ITEM_FACTS = {"isbn", "publisher", "director", "directors", "genre", "genres", "pages", "artist"}
Values = Mapping[str, pd.Series]


@dataclass(frozen=True)
class Columns:
    roles: dict[str, str]  # The file's name for each role that it fills.
    parts: list[str]  # The columns that make up the text.
    unread: list[str]  # Others that look like review text.
    possible_products: list[str]  # If no product was found, those whose values could be one.
    review_id: str | None = None


class NoRatingsError(DataError):
    """No column is named like a rating, and none has the values of one."""


def find_columns(rows: pd.DataFrame, options: Options, rated: bool = True) -> Columns:
    """The file's columns, judged from its first rows.

    Unless it must be `rated`, a rating is taken only from one column that is named like one.
    """
    if rated and options.rating == "none":
        raise DataError("this command needs ratings, so leave out --rating none.")
    batch, rows = rows, rows.iloc[:: -(-len(rows) // LOOKED_AT)].reset_index(drop=True)
    values = {name: strings(rows[name]).dropna().rename(name) for name in rows}
    given = {role: name for role in NAMES if (name := getattr(options, role, None))}
    found = {
        role: named(name, role, rows)
        for role, name in given.items()
        if role != "text" and name != "none"
    }
    parts = [name for typed in options.texts() for name in named_texts(typed, rows)]

    def free() -> dict[str, pd.Series]:
        return {
            name: column
            for name, column in values.items()
            if name not in (*found.values(), *parts) and not name.startswith(PARENT)
        }

    def optional(role: str, suits: Callable[[pd.Series], bool] = lambda _: True) -> None:
        names = [n for n, v in free().items() if rank(n, role) and len(v) and suits(v)]
        if names and role not in given:
            # One value throughout is the shop's name, or the day of the export.
            varies = {n: role.endswith("votes") or values[n].nunique() > 1 for n in names}
            full = {
                n: role != "product" or stated(values[n]).count() > 0.9 * len(rows) for n in names
            }
            found[role] = max(names, key=lambda name: (varies[name], full[name], rank(name, role)))

    # Such as the reviewer's own shop. The start of a large file cannot tell whether ids repeat.
    unique = [
        name
        for name in values
        if rank(name, "product")
        and name != "product"  # The review table's own name.
        and not (len(batch) > LOOKED_AT and is_product_id(name))
        and is_unique(strings(batch[name]).dropna())
    ]
    optional("product", lambda column: column.name not in unique)
    if not parts:
        own = [name for name in values if not name.startswith(PARENT)]
        parts = text_columns(free(), rows) if rated or len(own) != 1 else own
    parts = list(dict.fromkeys(parts))
    if "rating" not in given:
        with nullcontext() if rated else suppress(DataError):
            name = rating_column(free(), values.get(found.get("product", "")), options, rows)
            if rated or rank(name, "rating") >= 2 or options.labels:
                found["rating"] = name
    optional("title", is_words)
    optional("date", dates.are_dates)
    if "date" not in found | given:
        dated = [n for n, v in free().items() if not is_other(n, "date") and looks_like_dates(v)]
        found |= {"date": dated[0]} if len(dated) == 1 else {}
    optional("helpful_votes", votes.are_votes)
    if "helpful_votes" in found and "total_votes" not in given:
        optional("total_votes", votes.are_votes)
        if "total_votes" not in found:
            optional("unhelpful_votes", votes.are_votes)
    optional("release_year")
    optional("split")
    if not {"text", "title", "product"} & set(given):
        sort_out_titles(found, parts, values)
    possible = [] if "product" in found | given else could_be_products(batch[[*free()]])
    if unique and len(possible) == 1 and "name" in words(possible[0]):
        found["product"] = possible.pop()  # The file names both the reviewer and the reviewed.
    found["text"] = " + ".join(parts)
    unread = [
        name
        for name, column in free().items()
        if (is_part(name) or not is_other(name, "text")) and is_words(column) and is_prose(column)
    ]
    roles = {role: found[role] for role in NAMES if role in found}
    return Columns(roles, parts, unread, possible, id_column(free(), len(rows)))


def id_column(values: Values, rows: int) -> str | None:
    """The column of the reviews' own ids. A "review id" is surer than a bare "id"."""
    named = {name: REVIEW_ID.fullmatch("".join(words(name))) for name in values}
    is_bare = {
        name: bool(match["bare"])
        for name, match in named.items()
        if match and values[name].nunique() >= NEARLY_ALL * rows
    }
    return min(is_bare, key=is_bare.__getitem__, default=None)


def named_texts(typed: str, rows: pd.DataFrame) -> list[str]:
    """Commas part several names, unless they are in one."""
    with suppress(DataError):
        return [named(typed, "text", rows)]
    return [named(name, "text", rows) for name in typed.split(",")]


def text_option(names: list[str]) -> str:
    typed = names if any("," in name for name in names) else [",".join(names)]
    return " ".join(f"--text {as_typed(name)}" for name in typed)


def as_typed(name: str) -> str:
    """As it is typed in a shell."""
    return shlex.quote(name) if name.isprintable() else repr(name)


def named(name: str, role: str, rows: pd.DataFrame) -> str:
    for same in (lambda c: c == name, lambda c: c.casefold() == name.strip().casefold()):
        if matches := list(filter(same, rows)):
            return matches[0]
    raise DataError(
        f"it has no column {name!r}. Give --{role.replace('_', '-')} one of {quoted(rows)}."
    )


def text_columns(values: Values, rows: pd.DataFrame) -> list[str]:
    """The review's column; or all its parts, such as pros and cons, in the file's order."""
    prose = [name for name, column in values.items() if is_words(column) and is_prose(column)]
    values = {n: v for n, v in values.items() if not is_misnamed(n, v, prose)}
    worded = {name: column for name, column in values.items() if is_words(column)}
    names = best([name for name in worded if rank(name, "text") > 2 * (name not in prose)], "text")
    # A part may be as short as "Pay", or blank so far. A flag has one of a few values.
    sides = [
        name
        for name, column in values.items()
        if is_part(name)
        and (name in prose or column.empty or (name in worded and not is_flag(column)))
    ]
    if len(sides) > 1 and set(sides) & set(prose):
        return [name for name in values if name in sides or name in names]
    if "text" in worded:  # The review table's own name.
        return ["text"]
    blank = [name for name, column in values.items() if rank(name, "text") > 2]
    if blank and not names and not (prose and len(values[blank[0]])):
        return blank[:1]  # Later rows may have texts. If none has, they are counted as such.
    unknown = [name for name in prose if not is_other(name, "text")]
    answers = list(filter(is_answer, prose))
    # A shop replies once, so several answers in a row are the reviewer's.
    names = names or [n for n in answers if is_listed(rows[n])]
    # One part is not the whole, and "comments_review" is one beside "dosage_review".
    aspects = [name for name in prose if words(name)[1:][-1:] == ("review",)]
    if not names or any(map(is_part, names)) or (len(aspects) > 1 and names[0] in aspects):
        names = list(dict.fromkeys(names + unknown))
    # Where nothing else could be the review, a "Response" is a survey's answer and not a reply.
    names = names or answers
    # A far shorter column is a heading or a verdict.
    longest = max((length(worded[name]) for name in names), default=0)
    rivals = [n for n in names if length(worded[n]) > min(20, longest / 3) or is_part(n)]
    return [only(rivals, values, "text", "the reviews", rows)]


def is_misnamed(name: str, column: pd.Series, prose: list[str]) -> bool:
    """Whether it is named like the review, and holds a status, a job title or the like."""
    # "text" is the review table's own name. Flipkart's "Review" is the heading of its "Summary".
    is_heading = any(words(other) == ("summary",) for other in prose)
    if rank(name, "text") <= 2 or name in ("text", *prose) or is_heading or not is_words(column):
        return False
    # Short reviews repeat too, and have capitals, so it takes more where nothing else would do.
    rivalled = any(not is_other(other, "text") or is_answer(other) for other in prose)
    return is_label(column) if rivalled else is_status(column)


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
    wordy = [n for n in wordy if not is_prose(values[n])] or [n for n in wordy if not names]
    if not names or any(
        rank(n, "rating") > rank(names[0], "rating") and len(values[n]) for n in wordy
    ):
        names = best(wordy, "rating")
    whole = [name for name in names if name in readable and ratings.on_steps(readable[name]).all()]
    names = whole or names
    averaged = bool(names) and names[0] in readable and not whole  # Such as 3.4.
    if not names or averaged or rank(names[0], "rating") < 5:  # No name settles it.
        rivals = [n for n in own if not is_other(n, "rating") and could_be_ratings(readable[n])]
        # A plural, such as "Nights", is how a count is named.
        sure = [n for n in rivals if looks_like_ratings(values[n]) and n[-1:].lower() != "s"]
        if not names and len(rivals) == 1 and not sure:
            raise (DataError if looks_like_ratings(values[rivals[0]]) else NoRatingsError)(
                f"no column is clearly the rating; if {quoted(rivals)} is, give --rating"
                f" {quoted(rivals)}."
            )
        # An unknown name rivals only the score for one aspect, and a yes or no rivals no name.
        lowest = 0 if names and rank(names[0], "rating") <= 2 else 2
        strong = [
            n for n in rivals if rank(n, "rating") >= lowest and looks_like_ratings(values[n])
        ]
        names = list(dict.fromkeys(names + strong)) if names else rivals
    return only(names, values, "rating", "the ratings", rows)


def only(names: list[str], values: Values, role: str, what: str, rows: pd.DataFrame) -> str:
    if not names:
        raise (NoRatingsError if role == "rating" else DataError)(
            f"no column seems to hold {what}. If one does, give --{role} one of {quoted(rows)}."
        )
    if not all(values[name].equals(values[names[0]]) for name in names):
        join = f", or join them with {text_option(names)}" if role == "text" else ""
        raise DataError(
            f"it is ambiguous which column holds {what}; give --{role} one of"
            f" {quoted(names)}{join}."
        )
    return names[0]


def best(names: list[str], role: str) -> list[str]:
    """Those with the highest rank."""
    top = max((rank(name, role) for name in names), default=0)
    return [name for name in names if rank(name, role) == top]


def sort_out_titles(found: dict[str, str], parts: list[str], values: Values) -> None:
    """A "title" may be the product's. Flipkart's heading is "Review", and its text "Summary"."""
    for name in [n for n in values if rank(n, "title") == 6 and words(n)[0].startswith("tit")]:
        if names_the_item(values[name], values.get(found.get("product", "")), values):
            found.setdefault("product", name)
            if found.get("title") == name:
                del found["title"]
                others = [n for n in values if n not in (name, *parts) and rank(n, "title")]
                found.update(zip(["title"], others, strict=False))
    title, product = (values.get(found.get(role, "")) for role in ("title", "product"))
    if title is not None and title.nunique() > 1 and is_fixed(title, product):
        del found["title"]
    if words(found.get("title", "")) == ("summary",) and len(parts) == 1 and parts != ["text"]:
        text, title = values[parts[0]], values[found["title"]]
        if (
            length(text) < 25
            and length(title) > 1.5 * length(text)
            and title.nunique() > text.nunique()
        ):
            parts[0], found["title"] = found["title"], parts[0]


def names_the_item(titles: pd.Series, product: pd.Series | None, values: Values) -> bool:
    """Whether titles are those of books or films: one to a product, and written as names."""
    if titles.nunique() < 2 or (product is not None and not is_fixed(titles, product, 1)):
        return False
    as_names = (
        len(titles) >= 5
        and titles.str.contains(r"(?:^|\s)[a-z]{5}|[!.]$").mean() <= 0.1
        and titles.str.contains(r"\s[A-Z][a-z]").mean() >= 0.4
    )
    runs = len(titles) >= 20 and (titles == titles.shift()).mean() >= 0.8
    grouped = product is not None or titles.nunique() <= len(titles) / 2
    return runs or (as_names and grouped) or any(ITEM_FACTS & set(words(n)) for n in values)


def is_average(numbers: pd.Series, product: pd.Series | None) -> bool:
    """Figures such as 4.3 that never change within a product."""
    return ratings.on_steps(numbers).mean() <= 0.8 and is_fixed(numbers, product, 3)


def is_fixed(column: pd.Series, product: pd.Series | None, reviews: int = 8) -> bool:
    """Whether no product has two values, although one has so many reviews."""
    if product is None:
        return False
    groups = column.groupby(product)
    return bool(groups.nunique().max() == 1 and groups.size().max() >= reviews)


def could_be_ratings(numbers: pd.Series) -> bool:
    small = numbers.between(-2, 10).mean() >= 0.9
    return small and numbers.nunique() > 1 and numbers.duplicated().any()


def looks_like_ratings(column: pd.Series) -> bool:
    """Three steps or more of a usual scale. In a count, nothing is more common than 0."""
    numbers = ratings.numbers(stated(column).dropna(), {}, worded=False)[0]
    steps = numbers[ratings.on_steps(numbers)]
    return (
        len(steps) >= 0.9 * len(numbers)
        and steps.nunique() >= 3
        and (steps.min() == -steps.max() or (steps.max() >= 4 and steps.mode().tolist() != [0]))
    )


def looks_like_dates(column: pd.Series) -> bool:
    """Dates that vary, are spelled as dates, and leave no doubt about day and month."""
    some = column[:200]
    spelled = some.str.match(r"\D{0,12}(?:\d\d?\D+){0,2}(?:19|20)\d\d(?:\D|$)") & (
        some.str.len() < 45
    )
    with suppress(DataError):
        dates.is_day_first(column, "row")
        return (
            spelled.mean() >= 0.9
            and length(some) >= 8
            and some.nunique() > 1
            and dates.are_dates(some)
        )
    return False
