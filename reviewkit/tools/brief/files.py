"""The brief's folder. It replaces only its own files, and never a themes file that was edited."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.progress import tell
from reviewkit.data.reading.files import is_url, local, name_of
from reviewkit.data.reading.inspection import statement
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.unrated import product_names, read_any
from reviewkit.data.table import Reading
from reviewkit.data.writing import check_target, whole_or_nothing, write_text
from reviewkit.findings.briefing import Brief, brief, product_named
from reviewkit.findings.mismatches import NotRatingsError
from reviewkit.findings.themes.file import read_themes, themes_text
from reviewkit.predictor.encoder.hub import PINNED
from reviewkit.study.display import say
from reviewkit.study.run import BRIEF_FILES, BRIEF_TABLES
from reviewkit.study.study import Study
from reviewkit.tools.brief.page import page
from reviewkit.tools.commands.spreadsheet import write_rows
from reviewkit.tools.report.folder import check_names, own_files, redrafting

PAGE, THEMES = BRIEF_FILES[:2]


def make_brief(
    source: str,
    out: Path,
    themes: Path | None,
    fast: bool,
    since: str | None,
    focus: str | None,
    options: Options,
) -> Brief:
    if themes and fast:
        raise DataError("--fast uses no encoder and finds no themes, so leave out --themes or it.")
    if themes:
        read_themes(themes)  # A refusal comes before the work.
    is_inside = themes is not None and themes.resolve() == (out / THEMES).resolve()
    with local(source) as path:
        check_folder(
            out, [name for name in BRIEF_FILES if name != THEMES or not is_inside], path, themes
        )
        reading = read_any(path, name_of(source), options)
        tell(statement(reading))
        names = product_names(path, reading.name, options) if "product" in reading.reviews else {}
        if focus and names:
            focus = product_named(
                focus, {id_: id_ for id_ in reading.reviews["product"].dropna()} | names
            )
        with redrafting(out, False, out / THEMES if is_inside else path) as draft:
            found = brief(reading.reviews, themes, reading.ends, fast, since, focus)
            if not fast and (found.unread or not found.has_encoder) and has_themes(out):
                raise DataError(
                    f"Without an encoder this brief lacks themes, and the one in {out} has some:"
                    " try again later, or give --out another folder."
                )
            save_brief(found, reading, names, draft)
            if is_inside:
                (draft / THEMES).unlink()
    return found


def has_themes(out: Path) -> bool:
    table = out / "themes.csv"
    return table.is_file() and len(table.read_bytes().splitlines()) > 1


def check_folder(out: Path, names: list[str], source: Path, themes: Path | None) -> None:
    for name in names:
        check_target(out / name, source, *filter(None, [themes]))
    if own_files(out, source) - set(BRIEF_FILES):
        raise DataError(f"{out} holds the files of a report. Give --out another folder.")
    if THEMES in names and (out / THEMES).is_file() and THEMES not in own_files(out, source):
        raise DataError(
            f"{out / THEMES} is not as reviewkit wrote it, and would be lost. Give it to --themes,"
            " or give --out another folder."
        )
    check_names(out, names, source)


def save_brief(found: Brief, reading: Reading, names: Mapping[str, str], folder: Path) -> None:
    """`names` are the products' names by their ids."""
    write_text(folder / PAGE, page(found, reading, names))
    write_text(folder / THEMES, themes_text(found.chosen))
    for name in BRIEF_TABLES:
        table = getattr(found, name)
        if name == "mentions":
            table = one_for_each_review(table)
        if "row" in table and name != "products":
            table = table.join(reading.origins, on="row")
        for column in table.select_dtypes("datetime"):
            table = table.assign(**{column: table[column].dt.strftime("%Y-%m-%d")})
        if names and "product" in table:
            table = table.assign(product_name=table["product"].map(names))
        with whole_or_nothing(folder / f"{name}.csv") as stream:
            write_rows(stream, table.apply(cells), pd.DataFrame(), header=True)


def one_for_each_review(mentions: pd.DataFrame) -> pd.DataFrame:
    """With a review's surest clause for each theme, so that a filter counts as the page does."""
    return mentions.drop_duplicates(["row", "theme"]).sort_values("row", kind="stable")


def cells(column: pd.Series) -> pd.Series:
    if pd.api.types.is_float_dtype(column):
        column = column.map(lambda number: f"{number:.6g}", na_action="ignore")
    return column.astype(object).where(column.notna(), "")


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
