"""Put the models that `reviewkit train` gives on the leaderboard, and keep them."""

from collections.abc import Collection
from pathlib import Path

from reviewkit.data.progress import stage
from reviewkit.evaluation.sweeps import Sweep, sweep
from reviewkit.models.helpfulness_ladder import Ladder
from reviewkit.predictor.encoder.checkpoints import frozen_network
from reviewkit.predictor.encoder.estimator import EncoderModel
from reviewkit.predictor.file import save_model
from reviewkit.predictor.helpfulness.estimator import fit_helpfulness, stack_guesses
from reviewkit.predictor.model import FINE_TUNED, JOINED, STACKED
from reviewkit.predictor.stack.estimator import RatingModel
from reviewkit.predictor.train import tested
from reviewkit.study.records import save_helpfulness
from reviewkit.study.study import Study

QUICK_TOKENS = 100_000  # For the frozen encoder's head: about 1,300 reviews of 60 words.


def recommended_among(names: Collection[str]) -> str | None:
    """The one that `reviewkit train` would give, with the run's options."""
    return next((name for name in (FINE_TUNED, JOINED, STACKED) if name in names), None)


def record_joined(study: Study) -> Sweep | None:
    """The stack with the frozen encoder, unless the run has none. Each text is embedded once."""
    if not study.frozen:
        return None
    frozen_network(study.frozen).memo = {}
    return record(study, JOINED, EncoderModel(study.frozen, minutes=0), study.run.model)


def record_fine_tuned(study: Study) -> Sweep:
    from reviewkit.predictor.encoder.network import use_every_core

    use_every_core()
    model = EncoderModel(study.run.encoder, study.run.minutes)
    return record(study, FINE_TUNED, model, study.run.encoder_model)


def record(study: Study, name: str, model: EncoderModel, path: Path) -> Sweep:
    """Fit it twice, like every model: on train, and then on train + validation."""
    with stage():
        with stage(0.55):
            chosen = sweep(model, study.features())
        with stage(0.4):
            study.record(name, chosen)
        save_refitted(study, path)
    return chosen


def save_refitted(study: Study, path: Path) -> None:
    if study.run.has_table:
        save_model(tested(study.corpus, study.refitted.encoder_.on_scale(study.scale)), path)


def record_recommended(study: Study) -> None:
    """What the lessons would have recorded of these rating models, for a run without them."""
    if study.run.quick:
        record_quickly(study)
    else:
        study.record(STACKED, sweep(RatingModel(), study.features()))
        record_joined(study)
    if study.run.encoder:
        record_fine_tuned(study)


def record_quickly(study: Study) -> None:
    """Each is fitted only once, and the encoder reads fewer reviews."""
    study.refit(STACKED, RatingModel())
    if study.frozen:
        frozen_network(study.frozen).memo = {}
        study.refit(JOINED, EncoderModel(study.frozen, minutes=0, head_tokens=QUICK_TOKENS))
        save_refitted(study, study.run.model)


def record_helpfulness(study: Study) -> None:
    """Fit the stacked model and the baselines on train + validation, if the data has votes."""
    if target := study.target:
        ours = stack_guesses(fit_helpfulness(target, study.known), study.test)
        save_helpfulness(study.folder, Ladder(target, study.known, study.test).baselines() | ours)
