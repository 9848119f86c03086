"""What to fix: the tables behind a brief."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from reviewkit.data.arrays import in_parts
from reviewkit.data.copies import originals
from reviewkit.data.errors import DataError
from reviewkit.data.progress import tell
from reviewkit.data.reading.dates import AHEAD
from reviewkit.data.scale import MOST_RATINGS, Ends, ends_of
from reviewkit.data.table import documents
from reviewkit.data.writing import typed_path
from reviewkit.findings import mismatches
from reviewkit.findings.agreement import check_ratings
from reviewkit.findings.alerts import alerts, dated_products
from reviewkit.findings.costs import stars_lost
from reviewkit.findings.merit import lists_to_show
from reviewkit.findings.themes.choosing import choose, marks
from reviewkit.findings.themes.complaints import AT_EACH_END, read_clauses, tones_of
from reviewkit.findings.themes.file import Theme, read_themes, themes_of
from reviewkit.findings.themes.likeness import SentenceEncoders
from reviewkit.findings.themes.matching import AND, MENTIONS, match
from reviewkit.findings.themes.phrases import commonest
from reviewkit.predictor.encoder.hub import HubError
from reviewkit.predictor.general import general, with_encoders
from reviewkit.predictor.model import Model

MOST_REVIEWS, MOST_CHARACTERS = 60_000, 22_000_000  # For the encoder.
SHORTEST_QUOTE = 30  # Characters. A shorter one only repeats the theme's name.
SHOWN = [
    "product",
    "place",
    "row",
    "rating",
    "helpful_votes",
    "total_votes",
    "merit",
    "title",
    "text",
]
NO_THEMES = {
    "encoder": "No themes were sought, because that needs the encoder, and this run had none.",
    "few": "Too few reviews make the same complaint to name a theme.",
}


@dataclass(frozen=True)
class Brief:
    """Five tables, in which `row` is a review's position in the table that was given.

    `missing` says, by a table's name, why it could not be made. `reviews` are those that the
    themes and alerts rest on: each once, and a sample if `is_sampled`. `chosen` are the themes
    with their wordings. `foreign` are the rows that are not in English, and `unread` counts those
    of them that no encoder was at hand for.
    """

    themes: pd.DataFrame
    mentions: pd.DataFrame
    alerts: pd.DataFrame
    mismatches: pd.DataFrame
    show_first: pd.DataFrame
    chosen: list[Theme]
    missing: dict[str, str]
    reviews: pd.DataFrame
    total: int
    mean_rating: float
    ends: Ends
    is_rated: bool
    is_sampled: bool
    has_encoder: bool
    foreign: pd.Index
    unread: int


def brief(
    reviews: pd.DataFrame,
    themes: Mapping[str, Sequence[str]] | str | Path | None = None,
    scale: Ends | None = None,
    fast: bool = False,
) -> Brief:
    """What the reviews complain of, what that costs in stars, on which product, and since when.

    `reviews` is a table like `load_reviews`' own, of which only `text` is needed. `themes` are your
    own: a themes file, or example phrases by name. With `fast` there is no encoder, so no themes.
    """
    if "text" not in reviews or reviews.empty:
        raise DataError("Give a table of reviews with a column `text`, as `load_reviews` does.")
    model = None if fast and is_rated(reviews) else general_model(fast, is_rated(reviews))
    with threadpool_limits(1):  # Sums then add up in one order, so a file always gives one brief.
        return brief_with(model, reviews, own_themes(themes), scale)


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
) -> Brief:
    """The same, where `model` is the general model."""
    rated, everyone = is_rated(table), tidied(table)
    reviews = affordable(everyone)
    sampled = len(reviews) < len(everyone)
    ends = ends_of(everyone["rating"], scale) if rated else (1, 5)
    if rated:
        check_ratings(with_heights(everyone, ends), model)
    clauses = read_clauses(reviews, model) if model and model.encoder else None
    tones = None if clauses is None else tones_of(clauses)
    if not rated:
        assert model
        estimates = counted_stars(model, reviews) if tones is None else tones["mean"]
        everyone = reviews = reviews.assign(rating=estimates).fillna({"rating": 3})
    everyone = with_heights(everyone, ends)
    reviews = everyone.loc[reviews.index]

    found = None if clauses is None else themed(clauses, reviews, list(given))
    chosen, mentions = found or ([], MENTIONS)
    missing = {} if chosen else {"themes": NO_THEMES["few" if found else "encoder"]}
    has = marks(mentions, [theme.name for theme in chosen], reviews.index)
    themes = summary(chosen, mentions, len(reviews))
    themes = themes.join(stars_lost(has, reviews["rating"]), on="theme")
    themes = themes.sort_values("stars_lost", ascending=False, kind="stable", ignore_index=True)
    first = ["theme", "reviews", "stars_lost", "stars_lost_low", "stars_lost_high"]
    if model and tones is not None:
        tones = tones[tones.index.isin(model.unseen(reviews).index)]

    if "product" not in reviews or reviews["product"].nunique() < 2:
        missing["products"] = "The reviews do not name two or more products."
    if not dated_products(reviews):
        missing["changes"] = (
            "No product has enough dated reviews to tell."
            if "date" in reviews
            else "The reviews have no dates."
        )
    can_check = rated and everyone["rating"].nunique() <= MOST_RATINGS
    if (odd := mismatches.mismatches(everyone, tones, ends) if can_check else None) is None:
        odd = pd.DataFrame(columns=mismatches.COLUMNS)
        missing["mismatches"] = (
            "There are too few happy and unhappy reviews, on too few steps of the scale, to tell."
            if rated
            else "The reviews have no ratings."
        )
    if (shown := lists_to_show(everyone)) is None:
        shown = pd.DataFrame(columns=SHOWN)
        missing["show_first"] = "The reviews have no helpful votes, or too few to learn from."
    return Brief(
        themes[[*first, *themes.columns.drop(first)]],
        mentions,
        alerts(reviews, has),
        odd.join(everyone.reindex(columns=["product", "title", "text"])).reset_index(drop=True),
        shown.reindex(columns=SHOWN).reset_index(drop=True),
        sorted(chosen, key=lambda theme: themes["theme"].tolist().index(theme.name)),
        missing,
        reviews,
        len(table),
        everyone["rating"].mean(),
        ends,
        rated,
        sampled,
        found is not None,
        pd.Index([] if clauses is None else clauses["row"][clauses["is_foreign"]].unique()),
        0 if clauses is None else clauses["row"][clauses["stars"].isna()].nunique(),
    )


def themed(
    clauses: pd.DataFrame, reviews: pd.DataFrame, given: list[Theme]
) -> tuple[list[Theme], pd.DataFrame] | None:
    """The themes and their mentions, or None if an encoder cannot be had."""
    encoders = SentenceEncoders()
    try:
        themes = given or choose(clauses, reviews, encoders)
        return themes, match(clauses[clauses["is_complaint"]], themes, encoders)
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


def with_heights(reviews: pd.DataFrame, ends: Ends) -> pd.DataFrame:
    """A review's `height` is its rating, from 0 at the bottom of the scale to 1 at the top."""
    return reviews.assign(height=(reviews["rating"] - ends[0]) / ((ends[1] - ends[0]) or 1))


def affordable(reviews: pd.DataFrame) -> pd.DataFrame:
    sizes = (
        reviews["document"].str.len().clip(upper=120 * AT_EACH_END).sample(frac=1, random_state=0)
    )
    return reviews.loc[sizes[sizes.cumsum() <= MOST_CHARACTERS].index[:MOST_REVIEWS].sort_values()]


def counted_stars(model: Model, reviews: pd.DataFrame) -> pd.Series:
    parts = in_parts(reviews["document"], 10_000)
    return pd.concat(model.predict(part)["expected_rating"] for part in parts)


def summary(themes: list[Theme], mentions: pd.DataFrame, reviews: int) -> pd.DataFrame:
    """Each theme's reviews, the commonest things said, and two sure quotes that say one thing."""
    rows = []
    for theme in themes:
        own = mentions[mentions["theme"] == theme.name]
        words = ", ".join(f"{phrase} ({count:,})" for phrase, count in commonest(own))
        said = own.drop_duplicates("row")["clause"]
        count, said = len(said), said[~said.str.lower().duplicated()]
        is_poor = (said.str.len() < SHORTEST_QUOTE) | said.str.contains(AND)
        quotes = [*said[~is_poor], *said[is_poor], "", ""]
        rows.append([theme.name, count, count / reviews, words, *quotes[:2], theme.is_grave])
    columns = ["theme", "reviews", "share", "words", "quote_1", "quote_2", "grave"]
    return pd.DataFrame(rows, columns=columns)
