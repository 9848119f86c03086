"""The time and memory of everything that a user calls, on few and many, short and long reviews."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.corpora import grown
from reviewkit import load_reviews

STOPWATCH = Path(__file__).with_name("stopwatch.py")
SIZES = 1, 100, 10_000, 200_000
SOME, MANY = SIZES[1:3], SIZES[1:]
FIT = "import sys, reviewkit; r = reviewkit.load_reviews(sys.argv[1]); reviewkit.{}.fit(r.text, {})"
VOTES = "r.get('helpful_votes', r.text.str.len() % 5)"  # Any votes will do for a timing.
# Python's arguments; then the sizes that are timed with the encoder, and those with `--fast`.
CALLS: dict[str, tuple[str, tuple[int, ...], tuple[int, ...]]] = {
    "inspect": ("inspect FILE", (), MANY),
    "train": ("train FILE --out OUT", SOME, MANY),
    "predict": ("predict MODEL FILE --out OUT", SIZES[:3], SIZES),
    "evaluate": ("evaluate MODEL FILE", SOME, MANY),
    "explain": ("explain MODEL TEXT", (1,), (1,)),
    "brief": ("brief FILE --out OUT", SOME, MANY),
    "brands": ("brands FILE --out OUT", SIZES[:3], ()),
    "report --quick": ("report FILE --quick --out OUT", (10_000,), (10_000,)),
    "EncoderModel.fit": (FIT.format("EncoderModel(minutes=0)", "r.rating"), (100,), ()),
    "RatingModel.fit": (FIT.format("RatingModel()", "r.rating"), (), MANY),
    "HelpfulnessModel.fit": (FIT.format("HelpfulnessModel()", VOTES), (), MANY),
}


def calls(sources: dict[str, str], model_source: str) -> pd.DataFrame:
    """`sources` has a file of each kind of review. The saved model learns from another."""
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run(["-m", "reviewkit", "train", model_source, "--out", str(folder / "model")])
        # `brands` trains its models on first use, which is not what is timed.
        (posts := folder / "posts.txt").write_text(f"Nokia is fine\n{'Nokia is fine. ' * 99}\n")
        run(["-m", "reviewkit", "brands", str(posts), "--out", str(folder / "posts.csv")])
        for kind, source in sources.items():
            reviews = load_reviews(source).drop(columns="split", errors="ignore")
            for size in SIZES:
                # A little data would be mostly repeats if it were stretched so far.
                if size <= 10 * len(reviews):
                    rows += [{"kind": kind} | row for row in on(grown(reviews, size), folder)]
            rows += [{"kind": kind} | row for row in demo(model_source, reviews, folder / "model")]
    return pd.DataFrame(rows)


def on(reviews: pd.DataFrame, folder: Path) -> Iterator[dict[str, Any]]:
    reviews.to_csv(file := folder / "reviews.csv", index=False)
    for name, (call, *sizes) in CALLS.items():
        for fast in (False, True):
            if len(reviews) not in sizes[fast]:
                continue
            with tempfile.TemporaryDirectory() as out:
                paths = {"FILE": file, "MODEL": folder / "model", "OUT": Path(out, "out")}
                given = paths | {"TEXT": typical(reviews)}
                arguments = ["-m", "reviewkit", *(str(given.get(w, w)) for w in call.split())]
                arguments += ["--fast"] * (fast and name != "inspect")
                cost = run(["-c", call, str(file)] if name.endswith(".fit") else arguments)
            print(name, fast, len(reviews), cost, flush=True)
            yield {"call": name, "encoder": not fast, "reviews": len(reviews)} | cost


def typical(reviews: pd.DataFrame) -> str:
    return reviews["text"].iloc[reviews["text"].str.len().argsort().iloc[len(reviews) // 2]]


def run(arguments: list[str], **surroundings: Any) -> dict[str, float]:
    """Python's start is included. The memory is the peak of the largest process."""
    command = [sys.executable, str(STOPWATCH), sys.executable, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, **surroundings)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout)


def demo(source: str, reviews: pd.DataFrame, path: Path) -> Iterator[dict[str, Any]]:
    """From a change in the box to every model's answer: the median over 15 reviews."""
    from reviewkit.predictor.general import load_model
    from reviewkit.study.run import Run
    from reviewkit.study.study import Study
    from reviewkit.tools.demo.panel import Panel
    from reviewkit.tools.demo.predictors import predictors

    study = Study("10", Run(source, path.parent / "run"))
    for fast in (False, True):
        model, seconds = load_model(path, fast), []
        examples = {"First": ("It fits well.", "praise")}
        panel = Panel(predictors(study, model), model, examples, reviews[:0])
        for text in reviews["text"].sample(15, random_state=0):
            started = time.monotonic()
            panel.box.value = text
            seconds.append(time.monotonic() - started)
        panel.box.value = ""
        facts = {"call": "the demo's answer", "encoder": not fast, "reviews": 1}
        yield facts | {"seconds": pd.Series(seconds).median()}
