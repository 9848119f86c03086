"""From reviews to their themes. The brief and `predict --themes` both count by this."""

from dataclasses import dataclass, field

import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.progress import stage
from reviewkit.data.table import documents
from reviewkit.findings.themes.choosing import choose
from reviewkit.findings.themes.complaints import judged, read_clauses
from reviewkit.findings.themes.discovery import is_true_to_name, word_of
from reviewkit.findings.themes.file import Theme
from reviewkit.findings.themes.likeness import SentenceEncoders
from reviewkit.findings.themes.matching import match
from reviewkit.findings.themes.screening import screened, worth_reading
from reviewkit.predictor.model import Model

# Clauses that sound like no known fault, and are read all the same, to discover new faults in.
EXPLORED = 3000


@dataclass(frozen=True)
class Themed:
    """`foreign` are the rows that are not in English. `unread` of those had no encoder."""

    themes: list[Theme]
    mentions: pd.DataFrame
    foreign: pd.Index
    unread: int


@dataclass(frozen=True)
class Finder:
    """`model` is the general one."""

    model: Model
    encoders: SentenceEncoders = field(default_factory=SentenceEncoders)

    def find(self, reviews: pd.DataFrame, given: list[Theme], own: pd.Index) -> Themed:
        """Unless themes are `given`, they are chosen for the `own` rows."""
        clauses, themes = screened(read_clauses(reviews, self.model)), given
        with stage():
            if not given:
                wanted = worth_reading(clauses)
                others = clauses.index[~wanted & clauses["stars"].isna() & clauses["row"].isin(own)]
                wanted[others.to_series().sample(min(EXPLORED, len(others)), random_state=0)] = True
                with stage(0.5):
                    clauses = judged(clauses, wanted, self.model)
                with stage(0.42):
                    read = clauses[clauses["row"].isin(own)].dropna(subset="stars")
                    themes = choose(read, reviews.loc[own], self.encoders)
            while True:
                wanted = worth_reading(clauses, themes)
                with stage(0.6 if given else 0.02):
                    clauses = judged(clauses, wanted, self.model)
                mentions = match(clauses[wanted & clauses["is_complaint"]], themes, self.encoders)
                # With fewer rivals than it was chosen among, a discovered theme may grow too wide.
                kept = [
                    t for t in themes if given or not word_of(t) or is_true_to_name(t, mentions)
                ]
                if kept == themes:
                    break
                themes = kept
        foreign = clauses[clauses["is_foreign"]]
        unread = foreign["row"][foreign["stars"].isna()].nunique()
        return Themed(themes, mentions, pd.Index(foreign["row"].unique()), unread)

    def names(self, reviews: pd.DataFrame, themes: list[Theme]) -> pd.Series:
        """Each review's themes, the surest first, with semicolons between them."""
        written = reviews.dropna(subset="text")
        found = self.find(written.assign(document=documents(written)), themes, written.index)
        self.encoders.forget()
        if found.unread:
            raise DataError("Themes in other languages need the multilingual encoder. Try later.")
        mentions = found.mentions.drop_duplicates(["row", "theme"])
        return mentions.groupby("row")["theme"].agg("; ".join).reindex(reviews.index).astype("str")
