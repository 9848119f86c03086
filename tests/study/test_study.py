import numpy as np
import pandas as pd
import pytest
from samples import made_up_reviews

from reviewkit.data.table import documents
from reviewkit.evaluation.intervals import Difference
from reviewkit.evaluation.metrics import METRICS
from reviewkit.evaluation.sweeps import sweep
from reviewkit.models.naive_bayes import NaiveBayes
from reviewkit.study.display import meaning
from reviewkit.study.records import rating_records
from reviewkit.study.results import by_log_loss
from reviewkit.study.run import Run
from reviewkit.study.study import Study
from reviewkit.text.bag_of_words import BagOfWords
from reviewkit.text.cleaning import Cleaner

REVIEWS = made_up_reviews(300).assign(split=["train", "validation", "test"] * 100)


@pytest.fixture
def open_study(parquet, tmp_path):
    return lambda rows: Study("03", Run.of(str(parquet(rows)), tmp_path / "run"))


def recorded(study, limit=None):
    features = study.features(Cleaner(), BagOfWords(), limit=limit)
    study.record("Naive Bayes", sweep(NaiveBayes(), features, alpha=[1]))
    return rating_records(study.run.records)["Naive Bayes"]


def test_a_document_is_the_title_as_a_sentence_and_then_the_text():
    rows = pd.DataFrame({"title": ["Nice", "Wow!", None], "text": ["a", "b", "c"]})
    assert documents(rows).tolist() == ["Nice. a", "Wow! b", "c"]


@pytest.mark.parametrize("by", ["log loss", "accuracy"])
def test_a_sweep_keeps_the_best_setting_whichever_way_the_metric_points(open_study, by):
    features = open_study(REVIEWS).features(Cleaner(), BagOfWords())
    result = sweep(NaiveBayes(), features, by=by, alpha=[1e6, 1, 1e7])
    assert result.best["alpha"] == result.model.alpha == 1


def test_a_recorded_model_is_refitted_on_train_and_validation(open_study):
    study = open_study(REVIEWS)
    study.record("Majority class", study.baseline)
    record = rating_records(study.run.records)["Majority class"]
    for predictions, rows in [(record.validation, study.train), (record.test, study.known)]:
        shares = rows["rating"].value_counts(normalize=True).sort_index()
        assert predictions.probabilities[0] == pytest.approx(shares.to_numpy())
    assert record.rows == 200


def test_the_test_ratings_change_no_prediction(open_study):
    before = recorded(open_study(REVIEWS))
    flipped = REVIEWS["rating"].mask(REVIEWS["split"] == "test", 6 - REVIEWS["rating"])
    after = recorded(open_study(REVIEWS.assign(rating=flipped)))
    assert np.array_equal(before.test.probabilities, after.test.probabilities)


def test_a_model_tuned_on_a_sample_competes_with_all_the_training_rows(open_study):
    study = open_study(REVIEWS)
    assert recorded(study, limit=20).validation.expected == pytest.approx(
        recorded(study).validation.expected
    )


def test_the_winner_is_chosen_on_validation(open_study):
    study = open_study(REVIEWS)
    study.record("Majority class", study.baseline)
    recorded(study)
    records, truth = rating_records(study.run.records), study.validation["rating"].to_numpy()
    assert by_log_loss(records, truth).index[0] == "Naive Bayes"
    assert by_log_loss(records, 6 - truth).index[0] == "Majority class"


@pytest.mark.parametrize(
    ("low", "high", "said"), [(-2, -1, "gain"), (1, 2, "loss"), (-1, 1, "?"), (np.nan, np.nan, "?")]
)
def test_a_meaning_is_claimed_only_when_the_whole_interval_supports_it(low, high, said):
    assert meaning(Difference(METRICS["soft RMSE"], 0, low, high), "gain", "loss", "?") == said


def test_two_files_of_one_name_get_two_folders():
    assert Run.of("a/reviews.parquet").folder != Run.of("b/reviews.parquet").folder
    assert Run.of("http://a/x.csv?page=1").folder != Run.of("http://a/x.csv?page=2").folder
    assert Run.of("a/clothing.parquet").folder != Run.of("clothing").folder
    assert Run.of("clothing").folder.parts[-2:] == ("build", "clothing")
