"""Which column is which. Each is judged once, as a `Column`, and then the roles are given out."""

import math
import re
import shlex
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from reviewkit.data.errors import DataError, quoted
from reviewkit.data.reading import dates, names, ratings
from reviewkit.data.reading.cells import is_name, stated, strings
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.typed import are_votes

LOOKED_AT = 2_000  # Rows, spread over the first batch. More take longer and tell no more.
ENOUGH_ROWS = 15  # Fewer may all differ, or all be short and alike, by chance.
FEW_VALUES = 20  # A form offers no more choices than this, and people write more.
MOST = 0.7  # The share of values that sets a column's kind, where any one value may mislead.
NEARLY_ALL = 0.9  # Leaves room for a customer who writes twice, or a product that was renamed.
HEADING_CHARACTERS = 20  # On average. Headings and verdicts, such as "Very good", are no longer.


@dataclass(frozen=True)
class Columns:
    """What a file's columns were taken for."""

    roles: dict[str, str] = field(default_factory=dict)  # The file's name for each role it fills.
    parts: list[str] = field(default_factory=list)  # The columns that make up the text.
    unread: list[str] = field(default_factory=list)  # Others that look like review text.
    possible_products: list[str] = field(default_factory=list)  # If no product was found.
    review_id: str | None = None


class NoRatingsError(DataError):
    """No column is named like a rating, and none has the values of one."""


class Column:
    """What one column's name and values say about it. `labels` are the ratings for words."""

    def __init__(self, cells: pd.Series, labels: dict[str, float] | None = None) -> None:
        self.name, self.cells, self.labels = str(cells.name), cells, labels or {}
        self.words = names.words(self.name)
        self.rank = {role: names.rank(self.name, role) for role in names.ROLES}
        self.known_as = {role for role in names.ROLES if names.is_known(self.name, role)}
        self.could_be = {role for role in names.ROLES if not names.is_other(self.name, role)}
        self.is_part, self.is_answer = names.is_part(self.name), names.is_answer(self.name)
        self.values = strings(cells).dropna()
        self.distinct = self.values.nunique()
        self.has_few_values = self.distinct <= FEW_VALUES and 2 * self.distinct < len(self.values)
        # Words are anything but numbers, times and links.
        self.is_words = self.share(r"[\d\s.,:/+TZ-]+|https?://\S+") < MOST

    def share(self, pattern: str) -> float:
        """The share of the values that match."""
        return self.values.str.fullmatch(pattern).mean()

    def is_called(self, kind: str) -> bool:
        """Whether its name fits the pattern for this kind in `names.toml`."""
        return bool(re.fullmatch(names.PATTERNS[kind], "".join(self.words)))

    @cached_property
    def stated(self) -> pd.Series:
        """The values other than "N/A" and its kin."""
        return stated(self.values).dropna()

    @cached_property
    def length(self) -> float:
        """The values' mean number of characters."""
        return self.values.str.len().mean()

    @cached_property
    def is_prose(self) -> bool:
        """Whether many values are phrases, and they are not names, dates or the same few lines."""
        if not self.is_words:
            return False
        lines = self.values.str.split("\n").explode()  # A list of questions repeats its lines.
        return (
            # Three words, or six letters of a script that needs no spaces.
            self.values.str.contains(r"\S\s+\S+\s+\S|[^\x00-\x7f]{6}").mean() >= 0.4
            and self.values.map(is_name).mean() < MOST
            and lines.nunique() >= min(50, 0.3 * len(lines))  # Short reviews do repeat.
            and not dates.are_dates(self.values)
        )

    @cached_property
    def numbers(self) -> pd.Series:
        """The values read as ratings. Empty unless half of them can be."""
        found = ratings.numbers(self.stated, self.labels)[0]
        return found.dropna() if found.notna().mean() >= 0.5 else found[:0]

    def is_label(self) -> bool:
        """Whether it holds one of a few phrases, or names such as job titles."""
        # One word with a capital, such as "Great", is as likely a review as a name.
        named = self.values.map(is_name) & self.values.str.contains(" ")
        return self.has_few_values or named.mean() >= MOST

    def is_status(self) -> bool:
        """Whether it holds a word or two from a short list, such as "not verified"."""
        is_list = self.has_few_values and self.distinct > 1 and len(self.values) >= ENOUGH_ROWS
        return is_list and self.share(r"[\w-]+(?: [\w-]+)?") == 1

    def is_listed(self) -> bool:
        """Whether most cells, as the file has them, are lists of several values."""
        cells = self.cells.dropna()
        return cells.map(lambda c: pd.api.types.is_list_like(c) and len(c) > 1).mean() >= 0.5

    def could_be_ratings(self) -> bool:
        """Whether it holds numbers that vary, repeat, and fit a scale between -2 and 10."""
        small = self.numbers.between(-2, 10).mean() >= NEARLY_ALL
        return (
            "rating" in self.could_be and small and 1 < self.numbers.nunique() < len(self.numbers)
        )

    def looks_like_ratings(self) -> bool:
        """Whether it has three steps or more of a usual scale, such as 1 to 5 or -2 to 2."""
        numbers = ratings.numbers(self.stated, {}, worded=False)[0]
        steps = numbers[ratings.on_steps(numbers)]
        is_count = steps.mode().tolist() == [0]  # There, nothing is more common than 0.
        is_scale = steps.min() == -steps.max() or (steps.max() >= 4 and not is_count)
        return is_scale and steps.nunique() >= 3 and len(steps) >= NEARLY_ALL * len(numbers)

    def looks_like_dates(self) -> bool:
        """Whether it has dates that vary, state their year, and leave no doubt about the month."""
        some = self.values[: dates.TRIED]
        sizes = some.str.len()  # From "1/2/2024" to a date with its weekday, time and zone.
        spelled = some.str.match(r"\D{0,12}(?:\d\d?\D+){0,2}(?:19|20)\d\d(?:\D|$)") & (sizes < 45)
        if spelled.mean() >= NEARLY_ALL and sizes.mean() >= 8 and some.nunique() > 1:
            with suppress(DataError):
                dates.is_day_first(self.values, "row")
                return dates.are_dates(some)
        return False

    def could_be_products(self) -> bool:
        """Whether it sorts nearly all rows into groups, by a name or an id."""
        column, count = Column(self.stated.rename(self.name)), len(self.stated)
        if count < NEARLY_ALL * len(self.cells) or not 1 < column.distinct <= count / 2:
            return False
        if "id" in self.words or column.share(r"\d{5,}|https?://\S+") == 1:
            return True
        is_yes_or_no = column.share("(?i:true|false|yes|no|y|n)") == 1
        return column.is_words and not is_yes_or_no and not dates.are_dates(column.values)


def find_columns(rows: pd.DataFrame, options: Options, rated: bool = True) -> Columns:
    """The file's columns, judged from its first rows.

    Unless it must be `rated`, a rating is taken only from one column that is named like one.
    """
    if rated and options.rating == "none":
        raise DataError("this command needs ratings, so leave out --rating none.")
    sample = rows.iloc[:: math.ceil(len(rows) / LOOKED_AT)].reset_index(drop=True)
    every = [Column(sample[name], options.words()) for name in sample]
    given = {role: name for role in names.ROLES if (name := getattr(options, role, None))}
    taken = {
        role: named(name, role, every)
        for role, name in given.items()
        if role != "text" and name != "none"
    }
    parts = [column for typed in options.texts() for column in named_texts(typed, every)]
    own = [column for column in every if not column.name.startswith(names.PARENT)]

    def free() -> list[Column]:
        return [column for column in own if column not in (*taken.values(), *parts)]

    def take(role: str, suits: Callable[[Column], bool] = lambda _: True) -> None:
        """Give the role to the best free column that is named for it and whose values suit it."""
        found = [c for c in free() if c.rank[role] and c.distinct and suits(c)]
        if found and role not in given:
            taken[role] = max(found, key=lambda column: preference(column, role))

    unique = [c for c in every if c.rank["product"] and is_reviewers_own(c, rows[c.name])]
    take("product", lambda column: column not in unique)
    if not parts:
        parts = own if len(own) == 1 and not rated else text_columns(free(), every)
    parts = list(dict.fromkeys(parts))
    if "rating" not in given:
        with nullcontext() if rated else suppress(DataError):
            rating = only(rating_columns(free(), taken.get("product"), every), "rating", every)
            if rated or options.labels or rating.rank["rating"] >= names.ASPECT:
                taken["rating"] = rating
    take("title", lambda column: column.is_words)
    take("date", lambda column: dates.are_dates(column.values))
    if "date" not in taken | given:
        dated = [c for c in free() if "date" in c.could_be and c.looks_like_dates()]
        if len(dated) == 1:
            taken["date"] = dated[0]
    take("helpful_votes", lambda column: are_votes(column.values))
    for role in ("total_votes", "unhelpful_votes"):
        if "helpful_votes" in taken and "total_votes" not in taken | given:
            take(role, lambda column: are_votes(column.values))
    take("release_year")
    take("split")
    if not {"text", "title", "product"} & set(given):
        sort_out_titles(taken, parts, every)
    possible = []
    if "product" not in taken | given:  # In a sorted file, only all the rows show the groups.
        possible = [c for c in free() if "product" in c.could_be]
        possible = [c for c in possible if Column(rows[c.name]).could_be_products()]
    if unique and len(possible) == 1 and "name" in possible[0].words:
        taken["product"] = possible.pop()  # The file names both the reviewer and the reviewed.
    unread = [c for c in free() if (c.is_part or "text" in c.could_be) and c.is_prose]
    roles = {role: taken[role].name for role in names.ROLES if role in taken}
    return Columns(
        {"text": " + ".join(names_of(parts))} | roles,
        names_of(parts),
        names_of(unread),
        names_of(possible),
        review_id(free()),
    )


def preference(column: Column, role: str) -> tuple[bool, bool, float]:
    """A sort key. One value throughout is the shop's name, or the day of the export."""
    varies = role.endswith("votes") or column.distinct > 1
    is_full = role != "product" or len(column.stated) > NEARLY_ALL * len(column.cells)
    return varies, is_full, column.rank[role]


def is_reviewers_own(column: Column, cells: pd.Series) -> bool:
    """Whether a column that is named like the product differs in nearly all of its `cells`."""
    # The start of a large file cannot tell whether ids repeat. "product" is the table's own name.
    is_id = column.rank["product"] > names.DESCRIPTIVE
    if column.name == "product" or (is_id and len(cells) > LOOKED_AT):
        return False
    values = strings(cells).dropna()
    return len(values) >= ENOUGH_ROWS and values.nunique() >= NEARLY_ALL * len(values)


def review_id(columns: list[Column]) -> str | None:
    """The column of the reviews' own ids. A "review id" is surer than a bare "id"."""
    found = [c for kind in ("review_id", "row_id") for c in columns if c.is_called(kind)]
    return next((c.name for c in found if c.distinct >= NEARLY_ALL * len(c.cells)), None)


def text_columns(columns: list[Column], every: list[Column]) -> list[Column]:
    """The review's column; or all its parts, such as pros and cons, in the file's order."""
    prose = [c for c in columns if c.is_prose]
    columns = [c for c in columns if not is_misnamed(c, prose)]
    known = [c for c in columns if "text" in c.known_as]
    hinted = [c for c in prose if c.rank["text"]]
    found = best([c for c in columns if c.is_words and c in known + hinted], "text")
    # A part may be as short as "Pay", or blank so far. A flag says yes, no or perhaps.
    flags = [c for c in columns if c.has_few_values and c.distinct <= 3]
    parts = [
        c
        for c in columns
        if c.is_part and (c.is_prose or not c.distinct or (c.is_words and c not in flags))
    ]
    if len(parts) > 1 and set(parts) & set(prose):
        return [c for c in columns if c in parts + found]
    if ours := [c for c in columns if c.name == "text" and c.is_words]:  # The table's own name.
        return ours
    if known and not found and not (prose and known[0].distinct):
        return known[:1]  # Later rows may have texts. If none has, they are counted as such.
    answers = [c for c in prose if c.is_answer]
    # A shop replies once, so several answers in a row are the reviewer's.
    found = found or [c for c in answers if c.is_listed()]
    # One part is not the whole, and "comments_review" is one beside "dosage_review".
    aspects = [c for c in prose if len(c.words) > 1 and c.words[-1] == "review"]
    if not found or any(c.is_part for c in found) or (len(aspects) > 1 and found[0] in aspects):
        found += [c for c in prose if "text" in c.could_be and c not in found]
    # Where nothing else could be the review, a "Response" is a survey's answer and not a reply.
    found = found or answers
    # A short column with a third of another's length is a heading or a verdict.
    short = min(HEADING_CHARACTERS, max((c.length for c in found), default=0) / 3)
    return [only([c for c in found if c.length > short or c.is_part], "text", every)]


def is_misnamed(column: Column, prose: list[Column]) -> bool:
    """Whether it is named like the review, and holds a status, a job title or the like."""
    if "text" not in column.known_as or column.is_prose or not column.is_words:
        return False
    # "text" is the review table's own name. Flipkart's "Review" is the heading of its "Summary".
    if column.name == "text" or any(other.words == ("summary",) for other in prose):
        return False
    # Short reviews repeat too, and have capitals, so it takes more where nothing else would do.
    has_rival = any("text" in other.could_be or other.is_answer for other in prose)
    return column.is_label() if has_rival else column.is_status()


def rating_columns(
    columns: list[Column], product: Column | None, every: list[Column]
) -> list[Column]:
    """The columns with the best claim to hold the ratings."""
    if labelled := [c for c in columns if c.values.str.casefold().isin(c.labels).mean() >= 0.5]:
        return best(labelled, "rating")
    numeric = [c for c in columns if len(c.numbers) and not is_average(c, product)]
    if "text" in names_of(every) and (ours := [c for c in numeric if c.name == "rating"]):
        return ours  # The review table's own names.
    found = named_ratings(columns, numeric, product)
    whole = [c for c in found if c in numeric and ratings.on_steps(c.numbers).all()]
    found = whole or found
    rivals = [c for c in numeric if c.could_be_ratings()]
    if not found:
        # A plural, such as "Nights", is how a count is named.
        if len(rivals) == 1 and (rivals[0].name[-1] in "sS" or not rivals[0].looks_like_ratings()):
            name = quoted(names_of(rivals))
            raise (DataError if rivals[0].looks_like_ratings() else NoRatingsError)(
                f"no column is clearly the rating; if {name} is, give --rating {name}."
            )
        return rivals
    may_be_average = found[0] in numeric and not whole  # Such as 3.4.
    if found[0].rank["rating"] >= names.OVERALL and not may_be_average:
        return found
    # An unknown name rivals only the score for one aspect, and a yes or no rivals no name.
    if "rating" in found[0].known_as:
        rivals = [c for c in rivals if c.rank["rating"] >= names.ASPECT]
    return found + [c for c in rivals if c not in found and c.looks_like_ratings()]


def named_ratings(
    columns: list[Column], numeric: list[Column], product: Column | None
) -> list[Column]:
    """The columns whose names suit a rating best. One that is fixed for a product gives way."""
    found = [c for c in numeric if c.rank["rating"]]
    changing = [c for c in found if not is_fixed(c.numbers, product)]
    found = best(changing if top_rank(changing, "rating") >= names.ASPECT else found, "rating")
    # Words under a rating's name are refused later, with the option that maps them.
    worded = [c for c in columns if "rating" in c.known_as and c.numbers.empty]
    brief = [c for c in worded if not c.is_prose]
    if not found or top_rank([c for c in brief if c.distinct], "rating") > top_rank(
        found, "rating"
    ):
        return best(brief or worded, "rating")
    return found


def is_average(column: Column, product: Column | None) -> bool:
    """Whether a fifth of it is figures such as 4.3, and it never changes within a product."""
    return ratings.on_steps(column.numbers).mean() <= 0.8 and is_fixed(column.numbers, product, 3)


def is_fixed(values: pd.Series, product: Column | None, reviews: int = 8) -> bool:
    """Whether no product has two values, although one has too many `reviews` for chance."""
    if product is None:
        return False
    groups = values.groupby(product.values)
    return groups.nunique().max() == 1 and groups.size().max() >= reviews


def sort_out_titles(taken: dict[str, Column], parts: list[Column], every: list[Column]) -> None:
    """Change what is `taken` where the title is really the product's name, or the text."""
    for column in every:
        is_title = column.rank["title"] == names.FIRST_TIER and column.words[0].startswith("tit")
        if is_title and names_the_work(column, taken.get("product"), every):
            taken.setdefault("product", column)
            if taken.get("title") is column:
                del taken["title"]
                if others := [c for c in every if c.rank["title"] and c not in (column, *parts)]:
                    taken["title"] = others[0]
    if not (title := taken.get("title")):
        return
    if title.distinct > 1 and is_fixed(title.values, taken.get("product")):
        del taken["title"]
    elif len(parts) == 1 and are_swapped(title, parts[0]):
        parts[0], taken["title"] = title, parts[0]


def are_swapped(title: Column, text: Column) -> bool:
    """Flipkart's "Review" is one of a few short headings, and its "Summary" is the text."""
    is_heading = text.name != "text" and text.length < 25 and text.distinct < title.distinct
    return title.words == ("summary",) and is_heading and title.length > 1.5 * text.length


def names_the_work(column: Column, product: Column | None, every: list[Column]) -> bool:
    """Whether titles are those of books or films: one to a product, and written as names."""
    titles = column.values
    if column.distinct < 2 or (product and not is_fixed(titles, product, 1)):
        return False
    # Hardly any has a long word in lower case or a sentence's end, and many have a second capital.
    are_names = (
        len(titles) >= 5
        and titles.str.contains(r"(?:^|\s)[a-z]{5}|[!.]$").mean() <= 0.1
        and titles.str.contains(r"\s[A-Z][a-z]").mean() >= 0.4
    )
    are_grouped = product is not None or column.distinct <= len(titles) / 2
    come_in_runs = len(titles) >= 20 and (titles == titles.shift()).mean() >= 0.8
    has_credits = any(names.mentions(other.name, names.WORDS.credits) for other in every)
    return (are_names and are_grouped) or come_in_runs or has_credits


def best(columns: list[Column], role: str) -> list[Column]:
    """Those with the highest rank."""
    top = top_rank(columns, role)
    return [column for column in columns if column.rank[role] == top]


def top_rank(columns: list[Column], role: str) -> float:
    return max((column.rank[role] for column in columns), default=0)


def only(found: list[Column], role: str, every: list[Column]) -> Column:
    """The one column that was found for the text or the rating. Copies of it do not count."""
    what = "the reviews" if role == "text" else "the ratings"
    if not found:
        raise (NoRatingsError if role == "rating" else DataError)(
            f"no column seems to hold {what}. If one does, give --{role} one of"
            f" {quoted(names_of(every))}."
        )
    if not all(column.values.equals(found[0].values) for column in found):
        join = f", or join them with {text_option(names_of(found))}" if role == "text" else ""
        raise DataError(
            f"it is ambiguous which column holds {what}; give --{role} one of"
            f" {quoted(names_of(found))}{join}."
        )
    return found[0]


def named(name: str, role: str, every: list[Column]) -> Column:
    """The column that the user named for a role, in any case if none has the exact name."""
    exact = [c for c in every if c.name == name]
    if found := exact or [c for c in every if c.name.casefold() == name.strip().casefold()]:
        return found[0]
    raise DataError(
        f"it has no column {name!r}. Give --{role.replace('_', '-')} one of"
        f" {quoted(names_of(every))}."
    )


def named_texts(typed: str, every: list[Column]) -> list[Column]:
    """The columns in one `--text`. Commas part several names, unless they are in one."""
    with suppress(DataError):
        return [named(typed, "text", every)]
    return [named(name, "text", every) for name in typed.split(",")]


def names_of(columns: Iterable[Column]) -> list[str]:
    return [column.name for column in columns]


def text_option(parts: list[str]) -> str:
    """The option that joins these columns."""
    typed = parts if any("," in name for name in parts) else [",".join(parts)]
    return " ".join(f"--text {as_typed(name)}" for name in typed)


def as_typed(name: str) -> str:
    """As it is typed in a shell."""
    return shlex.quote(name) if name.isprintable() else repr(name)
