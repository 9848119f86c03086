import numpy as np
import pandas as pd
import pytest
from samples import made_up_reviews

from benchmarks import __main__ as benchmark
from benchmarks import calls, general, helpfulness, isolation, parts, ratings, scoring, speed
from benchmarks.corpora import PUBLIC
from benchmarks.fasttext_peer import FastText
from benchmarks.tables import ratings as published
from benchmarks.tables.recorded import table
from reviewkit.data.errors import DataError
from reviewkit.evaluation import intervals
from reviewkit.predictor.model import JOINED
from scripts import publish


def test_a_benchmark_of_ones_own_reviews_is_whole_and_stays_unpublished(
    parquet, tmp_path, monkeypatch, capsys, bert, trained
):
    pytest.importorskip("fasttext")
    for module in (general, helpfulness, parts, ratings, scoring, speed):
        monkeypatch.setattr(module, "apart", lambda job, calls, **_: [job(*c) for c in calls])
    monkeypatch.setattr("reviewkit.predictor.encoder.estimator.encoder_for", lambda _: bert)
    monkeypatch.setattr(general, "load_model", lambda _: trained)
    monkeypatch.setattr(intervals, "RESAMPLES", 50)
    monkeypatch.setattr(benchmark, "OUT", out := tmp_path / "out")
    monkeypatch.setattr("reviewkit.predictor.encoder.extra.is_installed", lambda: False)
    monkeypatch.setattr(scoring, "on_dask", lambda *_: {})  # Dask has its own test.
    path = parquet(made_up_reviews(400), "corpora/amazon-phones.parquet")
    benchmark.main(str(path.parent))

    for name in [
        "ratings",
        "ratings_by_length",
        "few",
        "general",
        "classics",
        "race",
        "scaling",
        "sizes",
        "scoring",
        "parts",
        "helpfulness",
    ]:
        assert set(pd.read_csv(out / f"{name}.csv", index_col=0)) == set(table(name))
    scores = pd.read_csv(out / "ratings.csv", index_col="system")
    ours = scores.loc[JOINED, "accuracy"]
    assert ours > 0.7 > 0.3 > scores.loc["Majority class", "accuracy"]
    assert scores["lead_accuracy"].values == pytest.approx(ours - scores["accuracy"], abs=1e-5)
    assert pd.read_csv(out / "corpora.csv")["origin"].tolist() == ["your own"]

    monkeypatch.setattr(publish, "TABLES", tmp_path)
    monkeypatch.setattr(publish, "BENCHMARKS_DOC", page := tmp_path / "page.md")
    page.touch()
    publish.publish_benchmarks(out)
    assert "stays in build/" in capsys.readouterr().out


@pytest.mark.transformer
def test_the_encoders_tables_have_the_published_columns(parquet, tmp_path, monkeypatch):
    from tiny_networks import tiny_encoder

    from benchmarks import encoders, nlptown_peer

    tiny, path = tiny_encoder(tmp_path / "tiny"), str(parquet(made_up_reviews(600)))
    monkeypatch.setattr(encoders, "DEFAULT_ENCODER", tiny)
    monkeypatch.setattr(nlptown_peer, "NAME", tiny)
    scores = encoders.encoders([path]).set_index("corpus")
    assert set(scores) >= set(table("encoders"))
    ours, untrained, _ = scores["accuracy"]
    assert ours > 0.6 > 0.35 > untrained
    assert scores["lead_accuracy"].iloc[1] == pytest.approx(ours - untrained)
    helpful = encoders.encoder_helpfulness(path).set_index("corpus")
    assert set(helpful) == set(table("encoder_helpfulness"))


def test_fasttexts_columns_follow_its_classes():
    pytest.importorskip("fasttext")
    model = FastText(0.5, 20).fit(
        ["awful\nthing", "fine", "great __label__0"] * 99, [0, 2, 10] * 99
    )
    assert model.predict_proba(["great", "awful", "fine"]).argmax(axis=1).tolist() == [2, 0, 1]


def test_a_jobs_peak_memory_is_its_own():
    held = np.ones(50_000_000)
    assert (
        isolation.apart(isolation.peak_megabytes, [()])[0]
        < held.nbytes / 1e6
        < isolation.peak_megabytes()
    )


def test_a_commands_peak_memory_is_its_own_and_its_failure_is_not_timed():
    held = np.ones(50_000_000)
    assert 0.1 < calls.run(["-c", "b'x' * 10**8"])["gb"] < 0.2 < held.nbytes / 1e9
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        calls.run(["-c", "1 / 0"])


def test_a_folder_without_tables_is_refused(tmp_path):
    with pytest.raises(DataError, match=r"\.parquet"):
        benchmark.main(str(tmp_path))


def test_the_doc_shows_the_published_tables_of_the_public_corpora():
    page = publish.BENCHMARKS_DOC.read_text(encoding="utf-8")
    assert publish.with_tables(page) == page, "Run make publish."
    for name in publish.shown_in_notebooks():
        assert (publish.TABLES / f"{name}.csv").read_text("utf-8") == publish.worded(name).to_csv(
            index=False
        )
    assert dict(table("corpora")["sha256"]) == {name: sha for name, (sha, _) in PUBLIC.items()}


def test_a_lead_is_over_the_better_peer_in_each_metric():
    scores = table("ratings").set_index("system", append=True)
    accuracy, error = (scores[metric].unstack() for metric in ("accuracy", "soft_rmse"))
    points = 100 * (accuracy[JOINED] - accuracy[published.PEERS].max(axis=1))
    share = 1 - error[JOINED] / error[published.PEERS].min(axis=1)
    assert published.margins().values == pytest.approx(np.c_[points, share], abs=1e-3)
