"""Put the run's encoder on the leaderboard, and keep it."""

from reviewkit import transformer
from reviewkit.commands.train import tested
from reviewkit.evaluation.sweeps import Sweep, sweep
from reviewkit.models.encoder import EncoderModel
from reviewkit.scoring.file import save_model
from reviewkit.study import ENCODER, Study


def record_encoder(study: Study) -> Sweep:
    """Fit it twice, like every model: on train, and then on train + validation."""
    transformer.require("An encoder")
    from reviewkit.transformer.device import use_every_core

    use_every_core()
    assert study.run.encoder
    chosen = sweep(EncoderModel(study.run.encoder, study.run.minutes), study.features())
    study.record(ENCODER, chosen)
    refitted = study.refitted.encoder_
    save_model(tested(study.corpus, refitted.on_scale(study.scale)), study.run.encoder_model)
    return chosen
