"""From reviews to their themes. The brief and `predict --themes` both count by this."""

from dataclasses import dataclass

import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.progress import stage
from reviewkit.data.table import documents
from reviewkit.findings.themes.choosing import choose
from reviewkit.findings.themes.complaints import read_clauses
from reviewkit.findings.themes.discovery import is_true_to_name, word_of
from reviewkit.findings.themes.file import Theme
from reviewkit.findings.themes.likeness import Encoders
from reviewkit.findings.themes.matching import match
from reviewkit.findings.themes.screening import candidates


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
