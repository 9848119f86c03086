"""The commands' CPU seconds beside those of another checkout, on two kinds of processor.

python -m benchmarks.releases OTHER_CHECKOUT CORPORA [CALL ...]
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.__main__ import write
from benchmarks.calls import run
from reviewkit import load_reviews

REVIEWS = ["clothing", "amazon-phones", "amazon-marc", "amazon-books", "metacritic"]
LEARNED, SCORED, BRIEFED = 12_000, 3000, 12_000
PROCESSORS = {
    "as it is": {},
    "AVX2 alone": {"CT2_FORCE_CPU_ISA": "AVX2", "ONEDNN_MAX_CPU_ISA": "AVX2"},
}


def main(other: str, corpora: str, *only: str) -> None:
    """Each checkout has an empty cache of its own. The hub's files are already downloaded."""
    checkouts = {"other": Path(other).resolve(), "this": Path(__file__).parents[1]}
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for corpus, call, arguments, processors in calls(Path(corpora).resolve(), Path(scratch)):
            if only and call not in only:
                continue
            for processor in processors:
                for name, checkout in checkouts.items():
                    (folder := Path(scratch, name)).mkdir(exist_ok=True)
                    if call == "make":
                        shutil.rmtree(folder / "cache", ignore_errors=True)
                        shutil.rmtree(folder / "run", ignore_errors=True)
                    places = {"PYTHONPATH": str(checkout), "XDG_CACHE_HOME": str(folder / "cache")}
                    places["HF_HOME"] = os.environ.get(
                        "HF_HOME", str(Path.home() / ".cache/huggingface")
                    )
                    variables = os.environ | places | PROCESSORS[processor]
                    cost = run(["-m", "reviewkit", *arguments], cwd=folder, env=variables)
                    about = {
                        "corpus": corpus,
                        "call": call,
                        "processor": processor,
                        "checkout": name,
                    }
                    rows.append(about | cost | score(call, folder))
                    write("releases", pd.DataFrame(rows))


def calls(corpora: Path, scratch: Path) -> Iterator[tuple[str, str, list[str], list[str]]]:
    """The slowest are timed on one corpus, or on one kind of processor."""
    both, tables = (
        list(PROCESSORS),
        {name: load_reviews(corpora / f"{name}.parquet") for name in REVIEWS},
    )
    for name, table in tables.items():
        table = table.sample(frac=1, random_state=0)
        is_test, table = table["split"] == "test", table.drop(columns="split")
        table[~is_test][:LEARNED].to_parquet(known := scratch / "known.parquet")
        table[is_test][:SCORED].to_parquet(unseen := scratch / "unseen.parquet")
        yield (
            name,
            "train",
            ["train", str(known), "--out", "model"],
            both if name == REVIEWS[0] else both[:1],
        )
        yield name, "predict", ["predict", "model", str(unseen), "--out", "scores.csv"], both
        if name == REVIEWS[0]:
            yield name, "evaluate", ["evaluate", "model", str(unseen)], both
    yield REVIEWS[0], "make", ["report", "--out", "run"], both  # It leaves `general` for the brief.
    tables[REVIEWS[0]].sample(BRIEFED, random_state=0).to_parquet(some := scratch / "some.parquet")
    yield REVIEWS[0], "brief", ["brief", str(some), "--out", "brief"], both


def score(call: str, folder: Path) -> dict[str, Any]:
    if call != "predict":
        return {}
    rows = pd.read_csv(folder / "scores.csv").dropna(subset="expected_rating")
    squared_error = ((rows["rating"] - rows["expected_rating"]) ** 2).mean()
    accuracy = (rows["rating"] == rows["predicted_rating"]).mean()
    return {"reviews": len(rows), "accuracy": accuracy, "soft_rmse": squared_error**0.5}


if __name__ == "__main__":
    main(*sys.argv[1:])
