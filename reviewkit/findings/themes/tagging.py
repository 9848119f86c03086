"""Give each review its themes, by the rule that the brief counts by."""

from pathlib import Path

import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.table import documents
from reviewkit.findings.themes.complaints import read_clauses
from reviewkit.findings.themes.file import read_themes
from reviewkit.findings.themes.likeness import SentenceEncoders
from reviewkit.findings.themes.matching import match
from reviewkit.predictor.general import with_encoders


class Tagger:
    def __init__(self, path: Path) -> None:
        self.themes, self.model, self.encoders = (
            read_themes(path),
            with_encoders(),
            SentenceEncoders(),
        )

    def __call__(self, reviews: pd.DataFrame) -> pd.Series:
        """Each review's themes, the surest first, with semicolons between them."""
        written = reviews.dropna(subset="text")
        clauses = read_clauses(written.assign(document=documents(written)), self.model)
        if clauses["stars"].isna().any():
            raise DataError(
                "Themes in other languages need the multilingual encoder. Try again later."
            )
        mentions = match(clauses[clauses["is_complaint"]], self.themes, self.encoders)
        names = mentions.drop_duplicates(["row", "theme"]).groupby("row")["theme"].agg("; ".join)
        return names.reindex(reviews.index).astype("str")
