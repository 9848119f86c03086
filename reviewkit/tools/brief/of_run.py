"""The brief that notebook 11 makes of a run's reviews."""

from contextlib import suppress

from reviewkit.data.errors import DataError
from reviewkit.data.reading.files import is_url, local
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.unrated import product_names
from reviewkit.findings.agreement import NotRatingsError
from reviewkit.findings.briefing import Brief, brief
from reviewkit.predictor.encoder.hub import PINNED
from reviewkit.study.display import say
from reviewkit.study.study import Study
from reviewkit.tools.brief.files import save_brief


def brief_of(study: Study) -> tuple[Brief, dict[str, str]]:
    """And the products' names. The runner's notebook also saves it, in the run's folder.

    Themes need the default encoders, so a run that was given another finds none.
    """
    reading, names = study.corpus.reading, {}
    fast = study.frozen not in PINNED
    try:
        found = brief(reading.reviews, scale=reading.ends, fast=fast)
    except NotRatingsError as error:
        say(str(error), lead="This brief does not use the ratings.")
        found = brief(reading.reviews.drop(columns="rating"), fast=fast)
    if "product" in reading.columns and not is_url(study.run.source):
        options = Options(text=reading.parts, product=reading.columns["product"])
        # The run's options are not known here. If the file needs them, products keep their ids.
        with suppress(DataError), local(study.run.source) as path:
            names = product_names(path, reading.name, options)
    if study.run.has_table:
        save_brief(found, reading, names, study.run.brief)
    return found, names
