"""python -m benchmarks [FOLDER [TABLE ...]] writes small tables to build/benchmarks/."""

import os
import platform
import sys
from collections.abc import Callable
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.brief.tables import brief_tables
from benchmarks.calls import calls
from benchmarks.corpora import describe, sources
from benchmarks.general import general
from benchmarks.helpfulness import helpfulness
from benchmarks.parts import parts
from benchmarks.ratings import classics, ratings
from benchmarks.scoring import scoring
from benchmarks.sizes import sizes
from benchmarks.speed import race, scaling
from reviewkit.data.errors import DataError
from reviewkit.data.writing import write_text
from reviewkit.predictor.encoder import extra

OUT = Path("build/benchmarks")


def main(folder: str = "", *only: str) -> None:
    files = sources(folder)
    corpora = pd.DataFrame(map(describe, files))
    largest = files[corpora["reviews"].argmax()]
    tables: dict[str, Callable[[], pd.DataFrame | dict[str, pd.DataFrame]]] = {
        "ratings": partial(ratings, files),
        "few": partial(ratings, files, few=True),
        "general": partial(general, files),
        "race": partial(race, files),
        "scaling": partial(scaling, largest),
        "scoring": partial(scoring, largest),
        "sizes": partial(sizes, largest),
        "helpfulness": partial(helpfulness, files),
        "parts": partial(parts, files),
    }
    tables |= brief_tables(files)
    named = {Path(file).stem: file for file in files}
    if "amazon-phones" in named:
        tables["classics"] = partial(classics, named["amazon-phones"])
    if {"amazon-marc", "amazon-books", "clothing"} <= set(named):
        kinds = {"short": named["amazon-marc"], "long": named["amazon-books"]}
        tables["calls"] = partial(
            calls, kinds | {"untuned": "amazon-instruments"}, named["clothing"]
        )
    if extra.is_installed():
        tables = with_encoders(files) | tables  # First, while this process may use every core.
    elif any(name.startswith(("encoder", "languages")) for name in only):
        extra.require("That table")
    elif not only:
        print("The encoders are left out, because the extra `transformer` is not installed.")
    if unknown := set(only) - set(tables):
        raise DataError(f"There is no table {min(unknown)}. There are: {', '.join(tables)}.")

    # Tables of other corpora must not pass for these ones'.
    listing = OUT / "corpora.csv"
    if not only or not listing.exists() or listing.read_text() != corpora.to_csv(index=False):
        for old in OUT.glob("*.csv"):
            old.unlink()
    write("corpora", corpora)
    write("machine", machine())
    for name in only or tables:
        made = tables[name]()
        for each, table in made.items() if isinstance(made, dict) else [(name, made)]:
            write(each, table)


def with_encoders(files: list[str]) -> dict[str, Any]:
    from benchmarks.encoders import encoder_helpfulness, encoders, frozen_against_nlptown
    from benchmarks.languages import languages

    tables = {
        "encoders": partial(encoders, files),
        "encoder_race": partial(frozen_against_nlptown, files),
    }
    if exports := os.environ.get("EXPORTS_FOLDER"):
        tables["languages"] = partial(languages, exports)
    for file in files:
        if Path(file).stem == "amazon-books":
            tables["encoder_helpfulness"] = partial(encoder_helpfulness, file)
    return tables


def machine() -> pd.DataFrame:
    libraries = ["numpy", "scipy", "scikit-learn", "pyarrow", "fasttext-community"]
    facts = {"cores": os.cpu_count(), "architecture": platform.machine()}
    versions = {"python": platform.python_version()} | {n: metadata.version(n) for n in libraries}
    return pd.DataFrame([facts | versions])


def write(name: str, table: pd.DataFrame) -> None:
    write_text(path := OUT / f"{name}.csv", table.to_csv(index=False, float_format="%.6g"))
    print(f"Wrote {path}", flush=True)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except DataError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
