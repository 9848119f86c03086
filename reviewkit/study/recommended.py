"""Put the recommended models on the leaderboard."""

from reviewkit.evaluation.sweeps import Sweep, sweep
from reviewkit.models.helpfulness_ladder import Ladder
from reviewkit.predictor.encoder import extra
from reviewkit.predictor.encoder.estimator import EncoderModel
from reviewkit.predictor.file import save_model
from reviewkit.predictor.helpfulness.estimator import fit_helpfulness, stack_guesses
from reviewkit.predictor.stack.estimator import RatingModel
from reviewkit.predictor.train import tested
from reviewkit.study.records import save_helpfulness
from reviewkit.study.study import ENCODER, RECOMMENDED, Study


def record_encoder(study: Study) -> Sweep:
    """Fit it twice, like every model: on train, and then on train + validation."""
    extra.require("An encoder")
    from reviewkit.predictor.encoder.device import use_every_core

    use_every_core()
    assert study.run.encoder
    chosen = sweep(EncoderModel(study.run.encoder, study.run.minutes), study.features())
    study.record(ENCODER, chosen)
    refitted = study.refitted.encoder_
    save_model(tested(study.corpus, refitted.on_scale(study.scale)), study.run.encoder_model)
    return chosen


def record_recommended(study: Study) -> None:
    """What the lessons would have recorded of the recommended models, for a quick run."""
    study.record(RECOMMENDED, sweep(RatingModel(), study.features()))
    if study.run.encoder:
        record_encoder(study)
    if target := study.target:
        ours = stack_guesses(fit_helpfulness(target, study.known), study.test)
        save_helpfulness(study.folder, Ladder(target, study.known, study.test).baselines() | ours)
