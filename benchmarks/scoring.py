"""How fast a saved model scores: `reviewkit predict` on a large file, Dask, and one review."""

import tempfile
import time
from pathlib import Path

import pandas as pd

from benchmarks.corpora import corpus_named
from benchmarks.isolation import apart, peak_megabytes
from reviewkit.data.reading.options import Options
from reviewkit.predictor.file import save_model
from reviewkit.predictor.general import load_model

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
        results = [
            *apart(streamed, [(folder, TIMES * len(texts))]),
            *apart(on_dask, [(folder, 1), (folder, 2)]),
        ]
    return pd.DataFrame([{"corpus": corpus.reading.name, **result} for result in results])


def streamed(folder: Path, reviews: int) -> dict[str, object]:
    from reviewkit.tools.commands.predict import predict

    started = time.perf_counter()
    model, path = load_model(folder / "model"), folder / "reviews.csv"
    predict(model, path, path.name, Options(), folder / "out.csv")
    return {
        "way": "reviewkit predict --fast, CSV to CSV",
        "reviews": reviews,
        "reviews_per_second": reviews / (time.perf_counter() - started),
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
