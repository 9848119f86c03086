"""How fast a saved model scores: `reviewkit predict` on a large file, Dask, and one review."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.corpora import corpus_named
from benchmarks.isolation import apart, peak_megabytes
from reviewkit.data.reading.options import Options
from reviewkit.predictor.file import load_model, save_model

TIMES, DASK_TIMES = 31, 6  # Five million reviews, and one million, from amazon-marc.


def scoring(source: str) -> pd.DataFrame:
    """The corpus's texts, over and over. Dask reads Parquet, on a cluster that is already up."""
    from reviewkit.data.corpus import prepare
    from reviewkit.predictor.train import train

    corpus = corpus_named(source)
    texts = corpus.reviews[["text"]].rename_axis("id")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).absolute()
        save_model(train(prepare(source)), folder / "model")
        header, _, rows = texts.to_csv().partition("\n")
        with (folder / "reviews.csv").open("w", encoding="utf-8") as file:
            file.writelines([f"{header}\n", *[rows] * TIMES])
        for number in range(DASK_TIMES):
            texts.to_parquet(folder / f"{number}.parquet")
        results = [*apart(streamed, [(folder,)]), *apart(on_dask, [(folder, 1), (folder, 2)])]
    return pd.DataFrame([{"corpus": corpus.reading.name, **result} for result in results])


def streamed(folder: Path) -> dict[str, object]:
    from reviewkit.tools.commands.predict import predict

    started, marks = time.perf_counter(), []
    model, path = load_model(folder / "model"), folder / "reviews.csv"
    predict(
        model,
        path,
        path.name,
        folder / "out.csv",
        Options(),
        lambda rows: marks.append((rows, time.perf_counter())),
    )
    rows, seconds = np.array(marks).T
    rates = [
        np.ptp(rows[half]) / max(np.ptp(seconds[half]), 1e-9)
        for half in np.array_split(np.arange(len(rows)), 2)
        if len(half)
    ]
    return {
        "way": "reviewkit predict, CSV to CSV",
        "reviews": int(rows[-1]),
        "reviews_per_second": rows[-1] / (time.perf_counter() - started),
        "second_half_over_first": rates[-1] / max(rates[0], 1e-9),
        "peak_megabytes": peak_megabytes(),
    }


def on_dask(folder: Path, workers: int) -> dict[str, object]:
    import dask.dataframe as dd
    from dask.delayed import delayed
    from dask.distributed import Client

    model = load_model(folder / "model")
    with Client(n_workers=workers, threads_per_worker=1, dashboard_address=None):
        started = time.perf_counter()
        texts = dd.read_parquet(str(folder / "*.parquet"))["text"]
        scores = texts.map_partitions(
            lambda part, m: m.predict(part), delayed(model), meta=model.predict([])
        )
        count = int(scores["expected_rating"].count().compute())
        seconds = time.perf_counter() - started
    return {
        "way": f"Dask, {workers} worker{'s' * (workers > 1)}",
        "reviews": count,
        "reviews_per_second": count / seconds,
    }
