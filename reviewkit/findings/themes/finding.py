"""Choose a file's themes, and find their mentions. The brief and `predict --themes` count alike."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.progress import stage
from reviewkit.data.table import documents
from reviewkit.findings.products import FEWEST_MENTIONS, product_alerts
from reviewkit.findings.themes.complaints import read_clauses
from reviewkit.findings.themes.discovery import discover, holds_word, is_true_to_name, word_of
from reviewkit.findings.themes.file import Theme, bundled, trades
from reviewkit.findings.themes.likeness import Encoders
from reviewkit.findings.themes.matching import SURE, candidates, match

MOST_THEMES = 25  # A longer list is not read.
STRAY_TRADE = 0.04  # Of the mentions. A trade with fewer has only drawn near misses.
FEWEST_GRAVE = 2  # Sure mentions. A single one is too often a figure of speech.


@dataclass(frozen=True)
class Themed:
    """`foreign` are the rows that are not in English. `unread` of those had no encoder."""

    themes: list[Theme]
    mentions: pd.DataFrame
    foreign: pd.Index
    unread: int


def find_themes(
    reviews: pd.DataFrame, given: list[Theme], own: pd.Index, encoders: Encoders
) -> Themed:
    """Unless themes are `given`, they are chosen for the `own` rows."""
    clauses, unread = read_clauses(reviews, encoders.model), 0
    foreign = pd.Index(clauses["row"][clauses["is_foreign"]].unique())
    if len(foreign) and not (encoders.model.multilingual and encoders.model.multilingual()):
        clauses, unread = clauses[~clauses["is_foreign"]], len(foreign)
    table = candidates(clauses)
    if given:
        return Themed(given, match(table, given, encoders), foreign, unread)
    with stage(0.9 * len(own) / len(reviews)):
        own_clauses, own_table = (each[each["row"].isin(own)] for each in (clauses, table))
        themes = choose(own_clauses, own_table, reviews.loc[own], encoders)
    while True:  # Among all the clauses, a discovered theme may turn out too wide for its name.
        mentions = match(table, themes, encoders)
        kept = [theme for theme in themes if not word_of(theme) or is_true_to_name(theme, mentions)]
        if kept == themes:
            return Themed(themes, mentions, foreign, unread)
        themes = kept


def theme_names(reviews: pd.DataFrame, themes: list[Theme], encoders: Encoders) -> pd.Series:
    """Each review's themes, the surest first, with semicolons between them."""
    written = reviews.dropna(subset="text")
    found = find_themes(
        written.assign(document=documents(written)), themes, written.index, encoders
    )
    encoders.forget()
    if found.unread:
        raise DataError("Themes in other languages need the multilingual encoder. Try again later.")
    mentions = found.mentions.drop_duplicates(["row", "theme"])
    return mentions.groupby("row")["theme"].agg("; ".join).reindex(reviews.index).astype("str")


def choose(
    clauses: pd.DataFrame, table: pd.DataFrame, reviews: pd.DataFrame, encoders: Encoders
) -> list[Theme]:
    """`table` has the `candidates` among the clauses. The unhappy reviews count most.

    Every grave fault gets a place, however rare. Three fifths of the places go to the commonest,
    and up to a fifth to those that are one product's own.
    """
    catalogue = bundled("catalogue")
    with stage(0.85):
        mentions = match(table, catalogue, encoders)
    discovered = discover(clauses, mentions, encoders)
    if discovered:
        is_left = ~table["clause"].isin(mentions["clause"])
        has_word = np.any([holds_word(table["text"], theme) for theme in discovered], axis=0)
        mentions = pd.concat([mentions, match(table[is_left & has_word], discovered, encoders)])
    named = {theme.name: theme for theme in catalogue + discovered}

    has = marks(mentions, present(mentions, named), reviews.index)
    unhappiness = has.T @ (1 - reviews["scaled_rating"])
    ranked = unhappiness.sort_values(ascending=False, kind="stable").index.tolist()
    strays = of_other_trades(has)
    usual = [name for name in ranked if name not in strays]
    common = usual[: MOST_THEMES * 3 // 5]
    spare = [name for name in ranked if name not in common]
    grave = [name for name in ranked if named[name].is_grave]
    peculiar = dict.fromkeys(product_alerts(reviews, has[spare])["theme"])
    names = dict.fromkeys(grave + common + list(peculiar)[: MOST_THEMES // 5] + usual)
    return [named[name] for name in names][:MOST_THEMES]


def of_other_trades(has: pd.DataFrame) -> set[str]:
    """Faults of a trade that has hardly any of the mentions, such as tight clothes in a lounge."""
    counts = has.sum()
    rare = (names for names in trades() if counts.filter(names).sum() < STRAY_TRADE * counts.sum())
    return {name for names in rare for name in names}


def present(mentions: pd.DataFrame, named: dict[str, Theme]) -> list[str]:
    """Those of which several reviews speak, and a quarter of them surely.

    A fault of another trade gathers only near misses.
    """
    found = []
    for name, best in mentions.groupby(["theme", "row"])["match"].max().groupby("theme"):
        sure = (best >= SURE).sum()
        if name in named and sure >= len(best) / 4:
            is_grave = named[name].is_grave and sure >= FEWEST_GRAVE
            if is_grave or len(best) >= FEWEST_MENTIONS:
                found.append(name)
    return found


def marks(mentions: pd.DataFrame, names: list[str], rows: pd.Index) -> pd.DataFrame:
    """True where a review has a theme."""
    found = {name: rows.isin(mentions["row"][mentions["theme"] == name]) for name in names}
    return pd.DataFrame(found, rows, dtype=bool)
