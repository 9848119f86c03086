"""Copy results over the tracked ones.

This is the only code that writes to tracked files. It reads the default run, and public data
that it knows by checksum, so that nobody publishes their own reviews by accident.
"""

import re
import shutil
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import nbformat
import pandas as pd

from benchmarks.corpora import PUBLIC
from reviewkit.data.datasets import BOOKS
from reviewkit.data.downloads import sha256
from reviewkit.predictor.encoder import extra
from reviewkit.predictor.model import JOINED
from reviewkit.study.display import cell
from reviewkit.study.run import Run
from reviewkit.tools.report.execution import execute
from reviewkit.tools.report.notebooks import DEMO, notebooks
from reviewkit.tools.report.runner import build
from scripts.report_markdown import report_markdown

ROOT = Path(__file__).resolve().parents[1]
PATTERNS = {"figures": "[01][1-9]_*.png", "notebooks": "[01][1-9]_*.ipynb"}
BENCHMARKS_DOC = ROOT / "docs" / "benchmarks.md"
TABLES = ROOT / "data" / "benchmarks"
BOOKS_NOTEBOOK = ROOT / "notebooks" / "08_helpfulness_amazon_books.ipynb"


def publish_default(folder: str) -> None:
    run = ROOT / "build" / "clothing"
    if not (run / "report.html").exists():
        sys.exit("The default run is not finished. Run make first.")
    if JOINED not in (run / "results.csv").read_text("utf-8"):
        return print(f"This run had no encoder, so the tracked {folder} stay as they are.")
    mirror(run / folder, ROOT / folder, PATTERNS[folder])
    if folder == "notebooks":
        mirror(run, ROOT / "data", "results.csv")
        report = nbformat.read(run / "notebooks" / "09_evaluation_report.ipynb", as_version=4)
        (ROOT / "REPORT.md").write_text(report_markdown(report, run / "figures"), "utf-8")


def publish_books() -> None:
    """Run notebook 08 on the reviews of novels. It quotes reviews only of the default data."""
    build(run := replace(Run.of(BOOKS), fast=True), only="08")
    shutil.copyfile(run.folder / "notebooks" / "08_helpfulness.ipynb", BOOKS_NOTEBOOK)


def publish_demo() -> None:
    """Run the demo on the default data, all but its live panel."""
    execute(node := DEMO.read(), DEMO.name, Run.of("clothing", ROOT / "build" / "clothing"))
    nbformat.write(node, ROOT / "notebooks" / f"{DEMO.name}.ipynb")


def publish_appendix() -> None:
    extra.require("Publishing the whole appendix")
    mirror(ROOT / "build" / "appendix", ROOT / "notebooks" / "appendix", "A*.ipynb")


def publish_corpora(folder: str) -> None:
    """Run notebook 05 on Metacritic, and keep its figures of a tree that learns film names."""
    path = Path(folder, "metacritic.parquet")
    if not path.is_file() or sha256(path) != PUBLIC["metacritic"][0]:
        sys.exit(f"{path} is missing, or is not the corpus that data/README.md describes.")
    run = replace(Run.of(str(path)), fast=True)
    build(run, only="05")
    mirror(run.figures, ROOT / "figures" / "metacritic", "05_product_*.png")


def publish_benchmarks(source: Path = Path("build", "benchmarks")) -> None:
    """Copy the tables of a benchmark on all the public corpora, and put them into their doc."""
    if (source / "corpora.csv").exists():
        digests = dict(pd.read_csv(source / "corpora.csv", index_col=0)["sha256"])
        if digests != {name: digest for name, (digest, _) in PUBLIC.items()}:
            print("The last benchmark was not on the six public corpora, so it stays in build/.")
        else:
            for table in source.glob("*.csv"):
                shutil.copyfile(table, TABLES / table.name)
    BENCHMARKS_DOC.write_text(with_tables(BENCHMARKS_DOC.read_text("utf-8")), "utf-8")
    for name in shown_in_notebooks():
        (TABLES / f"{name}.csv").write_text(worded(name).to_csv(index=False), "utf-8")


def shown_in_notebooks() -> set[str]:
    return {name for notebook in notebooks() for name in notebook.recorded if "." in name}


def worded(name: str) -> pd.DataFrame:
    """The table from this `module.function` of `benchmarks.tables`, with every cell as text."""
    module, function = name.split(".")
    table = getattr(import_module(f"benchmarks.tables.{module}"), function)()
    return table.astype(object).reset_index(names=table.index.name or " ").map(cell, spec=None)


def with_tables(page: str) -> str:
    """Under each `<!-- module.function -->`, that table."""

    def markdown(match: re.Match[str]) -> str:
        table = worded(match[1])
        lines = [list(table), ["---"] * table.shape[1], *table.to_numpy()]
        body = "".join(f"| {' | '.join(line)} |\n" for line in lines).replace("*", r"\*")
        return f"<!-- {match[1]} -->\n{body}"

    return re.sub(r"<!-- (\w+\.\w+) -->\n(?:\|.*\n)*", markdown, page)


def mirror(source: Path, target: Path, pattern: str) -> None:
    """Make the target's matching files equal the source's, and leave alone those that are."""
    target.mkdir(exist_ok=True)
    for old in target.glob(pattern):
        if not (source / old.name).exists() and old != BOOKS_NOTEBOOK:
            old.unlink()
    for new in source.glob(pattern):
        copy = target / new.name
        if not copy.exists() or copy.read_bytes() != new.read_bytes():
            copy.write_bytes(new.read_bytes())


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["corpora", folder]:
            publish_corpora(folder)
        case ["books"]:
            publish_books()
        case ["appendix"]:
            publish_appendix()
        case ["benchmarks"]:
            publish_benchmarks()
        case folders:
            for folder in folders:
                publish_demo() if folder == "demo" else publish_default(folder)
