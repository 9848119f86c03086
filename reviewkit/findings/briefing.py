"""What to fix: the tables behind a brief."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from reviewkit.data.copies import originals
from reviewkit.data.errors import DataError, quoted
from reviewkit.data.progress import stage, tell
from reviewkit.data.reading.dates import AHEAD
from reviewkit.data.table import MOST_RATINGS, Ends, documents, ends_of
from reviewkit.data.writing import typed_path
from reviewkit.findings import mismatches
from reviewkit.findings.changes import History, alerts
from reviewkit.findings.costs import stars_lost
from reviewkit.findings.mismatches import check_ratings
from reviewkit.findings.periods import Comparison, compare, dividing_days, on_one_scale
from reviewkit.findings.products import products_table
from reviewkit.findings.show_first import lists_to_show
from reviewkit.findings.themes.complaints import AT_EACH_END
from reviewkit.findings.themes.file import Theme, read_themes, themes_of
from reviewkit.findings.themes.finding import Themed, find_themes, marks
from reviewkit.findings.themes.likeness import Encoders
from reviewkit.findings.themes.matching import AND, MENTIONS
from reviewkit.findings.themes.phrases import commonest
from reviewkit.predictor.encoder.hub import HubError
from reviewkit.predictor.general import general, with_encoders
from reviewkit.predictor.model import Model

MOST_REVIEWS, MOST_CHARACTERS = 60_000, 22_000_000  # For the encoders: a few minutes.
CHARACTERS_A_CLAUSE = 60
SHORTEST_QUOTE = 30  # Characters. A shorter one only repeats the theme's name.
SHOWN = ["product", "place", "row", "rating", "helpful_votes", "total_votes"]
SHOWN += ["merit", "title", "text"]
# Why a section could not be made.
NO_ENCODER = "No themes were sought, because that needs the encoder, and this run had none."
NO_THEMES = "Too few reviews make the same complaint to name a theme."
NO_PRODUCTS = "The reviews do not name two or more products."
NO_DATES, FEW_DATES = "The reviews have no dates.", "Too few reviews have dates to tell."
NO_RATINGS = "The reviews have no ratings."
FEW_RATINGS = "There are too few happy and unhappy reviews, on too few steps of the scale, to tell."
NO_VOTES = "The reviews have no helpful votes, or too few to learn from."


@dataclass(frozen=True)
class Brief:
    """Six tables, in which `row` is a review's position in the table that was given.

    `missing` says, by a section's name, why it could not be made. `reviews` has each review once.
    `has` marks the themes of those that were read for them, which in a large file are a sample.
    `own` are the rows that the brief is about: those of the `focus`, or all. `chosen` are the
    themes with their wordings. `tested` are the products that were searched for changes. `foreign`
    are the rows that are not in English, and `unread` counts those that no encoder was at hand for.
    """

    themes: pd.DataFrame
    mentions: pd.DataFrame
    alerts: pd.DataFrame
    products: pd.DataFrame
    mismatches: pd.DataFrame
    show_first: pd.DataFrame
    comparison: Comparison | None
    chosen: list[Theme]
    missing: dict[str, str]
    reviews: pd.DataFrame
    has: pd.DataFrame
    focus: str | None
    own: pd.Index
    tested: list[str]
    ends: Ends
    scale_change: str
    is_rated: bool
    has_encoder: bool
    foreign: pd.Index
    unread: int


def brief(
    reviews: pd.DataFrame,
    themes: Mapping[str, Sequence[str]] | str | Path | None = None,
    scale: Ends | None = None,
    fast: bool = False,
    since: str | date | None = None,
    focus: str | None = None,
) -> Brief:
    """What the reviews complain of, what that costs in stars, on which product, and since when.

    `reviews` is a table like `load_reviews`' own, of which only `text` is needed. `themes` are your
    own: a themes file, or example phrases by name. With `fast` there is no encoder, so no themes.
    `since` is the day on which the latest period starts. `focus` is one product, held against the
    others as its rivals.
    """
    if "text" not in reviews or reviews.empty:
        raise DataError("Give a table of reviews with a column `text`, as `load_reviews` does.")
    model = None if fast and is_rated(reviews) else general_model(fast, is_rated(reviews))
    # On one thread, sums add up in one order, so a file always gives one brief.
    with threadpool_limits(1), stage():
        return brief_with(model, reviews, own_themes(themes), scale, as_day(since), focus)


def as_day(since: str | date | None) -> pd.Timestamp | None:
    try:
        return None if since is None else pd.to_datetime(str(since)[:10], format="ISO8601")
    except ValueError:
        raise DataError(f"--since is a day such as 2024-03-01, not {since!r}.") from None


def product_named(typed: str, names: Mapping[str, str]) -> str:
    """The product with this id or name, in any case. `names` has each product's name by its id."""
    known = {str(text).casefold(): id_ for id_, name in names.items() for text in (name, id_)}
    if typed in names or typed.casefold() in known:
        return typed if typed in names else known[typed.casefold()]
    if not known:
        raise DataError("--focus needs products, and these reviews name none. Give --product.")
    near = get_close_matches(typed.casefold(), known, 3, cutoff=0)
    raise DataError(f"No product is called {typed!r}. Give --focus one such as {quoted(near)}.")


def own_themes(themes: Mapping[str, Sequence[str]] | str | Path | None) -> list[Theme]:
    if isinstance(themes, str | Path):
        return read_themes(typed_path(themes))
    if not all(phrases and not isinstance(phrases, str) for phrases in (themes or {}).values()):
        raise DataError("Give each theme a list of example phrases.")
    return themes_of(themes or {})


def general_model(fast: bool, can_do_without: bool) -> Model | None:
    try:
        return with_encoders() if can_do_without else general(fast)
    except DataError as error:
        if not can_do_without:
            raise
        tell(f"{error} Going on without themes.")
        return None


def brief_with(
    model: Model | None,
    table: pd.DataFrame,
    given: Sequence[Theme] = (),
    scale: Ends | None = None,
    since: pd.Timestamp | None = None,
    focus: str | None = None,
) -> Brief:
    """The same, where `model` is the general model."""
    rated, reviews, scale_change = is_rated(table), tidied(table), ""
    if rated and "date" in reviews:
        reviews, scale_change = on_one_scale(reviews)
    own = reviews.index
    if focus is not None:
        focus = product_named(
            str(focus), {id_: id_ for id_ in reviews.get("product", own[:0]).dropna()}
        )
        own = own[reviews["product"] == focus]
    days = dividing_days(pd.to_datetime(reviews.reindex(own, columns=["date"])["date"]), since)
    ends = ends_of(reviews["rating"], None if scale_change else scale) if rated else (1, 5)
    read = affordable(reviews)
    with stage(0.02 if rated else 0.6):
        if rated:
            check_ratings(with_scaled_ratings(reviews, ends), model)
        else:
            assert model
            estimates = model.predict(read["document"])["expected_rating"]
            reviews = read.assign(rating=estimates.fillna(sum(ends) / 2))
    reviews = with_scaled_ratings(reviews, ends)
    own, own_read = own.intersection(reviews.index), own.intersection(read.index)

    with stage(0.88 if rated else 0.39):
        found = themed(model, reviews.loc[read.index], list(given), own_read)
    chosen, mentions = (found.themes, found.mentions) if found else ([], MENTIONS)
    has = marks(mentions, [theme.name for theme in chosen], read.index)
    themes = summary(chosen, mentions[mentions["row"].isin(own)], has.loc[own_read], reviews)
    has, tested = has[themes["theme"]], list(History(reviews, has[[]]).groups)
    can_check = rated and reviews["rating"].nunique() <= MOST_RATINGS
    odd = mismatches.mismatches(reviews, model, ends) if can_check else None
    shown, products = lists_to_show(reviews), products_table(reviews, has)

    missing = {}
    if not chosen:
        missing["themes"] = NO_THEMES if found else NO_ENCODER
    if len(products) < 2:
        missing["products"] = NO_PRODUCTS
    if not tested:
        missing["changes"] = FEW_DATES if "date" in reviews else NO_DATES
    if odd is None:
        missing["mismatches"] = FEW_RATINGS if rated else NO_RATINGS
        odd = pd.DataFrame(columns=mismatches.COLUMNS)
    if shown is None:
        missing["show_first"] = NO_VOTES
    odd = odd.join(reviews.reindex(columns=["product", "title", "text"]))
    return Brief(
        themes=themes,
        mentions=mentions.join(reviews.reindex(columns=["rating", "product", "date"]), on="row"),
        alerts=alerts(reviews, has, focus),
        products=products,
        mismatches=odd.reset_index(drop=True),
        show_first=pd.DataFrame(shown, columns=SHOWN).reset_index(drop=True),
        comparison=compare(reviews.loc[own], has.loc[own_read], days) if days else None,
        chosen=sorted(chosen, key=lambda theme: has.columns.get_loc(theme.name)),
        missing=missing,
        reviews=reviews,
        has=has,
        focus=focus,
        own=own,
        tested=[product for product in tested if product is not None],
        ends=ends,
        scale_change=scale_change,
        is_rated=rated,
        has_encoder=found is not None,
        foreign=found.foreign if found else own[:0],
        unread=found.unread if found else 0,
    )


def themed(
    model: Model | None, reviews: pd.DataFrame, given: list[Theme], own: pd.Index
) -> Themed | None:
    """None if an encoder cannot be had."""
    try:
        return (
            find_themes(reviews, given, own, Encoders(model)) if model and model.encoder else None
        )
    except HubError as error:
        tell(f"{error} Going on without themes.")
        return None


def is_rated(reviews: pd.DataFrame) -> bool:
    return "rating" in reviews and bool(reviews["rating"].notna().any())


def tidied(table: pd.DataFrame) -> pd.DataFrame:
    """Indexed by position, with a review that was exported twice kept once."""
    reviews = table.reset_index(drop=True).dropna(axis=1, how="all")
    reviews = reviews.dropna(subset=reviews.columns.intersection(["text", "rating"]))
    if "date" in reviews:
        dates = pd.to_datetime(reviews["date"], utc=True).dt.tz_localize(None)
        reviews["date"] = dates.mask(dates >= pd.Timestamp.now().normalize() + AHEAD)
    keys = reviews.filter(["product", "date", "rating"]).assign(text=originals(reviews["text"]))
    return reviews.assign(document=documents(reviews))[~keys.duplicated()]


def with_scaled_ratings(reviews: pd.DataFrame, ends: Ends) -> pd.DataFrame:
    """`scaled_rating` runs from 0 at the bottom of the scale to 1 at the top."""
    return reviews.assign(scaled_rating=(reviews["rating"] - ends[0]) / ((ends[1] - ends[0]) or 1))


def affordable(reviews: pd.DataFrame) -> pd.DataFrame:
    sizes = (
        reviews["document"]
        .str.len()
        .clip(upper=2 * AT_EACH_END * CHARACTERS_A_CLAUSE)
        .sample(frac=1, random_state=0)
    )
    return reviews.loc[sizes[sizes.cumsum() <= MOST_CHARACTERS].index[:MOST_REVIEWS].sort_values()]


def summary(
    themes: list[Theme], mentions: pd.DataFrame, has: pd.DataFrame, reviews: pd.DataFrame
) -> pd.DataFrame:
    """The costliest first, with the commonest things said, and two quotes that say one thing."""
    rows = []
    for theme in themes:
        own = mentions[mentions["theme"] == theme.name]
        words = ", ".join(f"“{phrase}” in {count:,}" for phrase, count in commonest(own))
        said = own.drop_duplicates("row")["clause"]
        count, said = len(said), said[~said.str.lower().duplicated()]
        is_poor = (said.str.len() < SHORTEST_QUOTE) | said.str.contains(AND)
        quotes = [*said[~is_poor], *said[is_poor], "", ""]
        rows.append([theme.name, count, count / len(has), words, *quotes[:2], theme.is_grave])
    columns = ["theme", "reviews", "share", "words", "quote_1", "quote_2", "grave"]
    table = pd.DataFrame(rows, columns=columns)
    costs = stars_lost(has, reviews["rating"][has.index])
    table = table.join(costs, on="theme")[[*columns[:2], *costs, *columns[2:]]]
    return table.sort_values("stars_lost", ascending=False, kind="stable", ignore_index=True)
