# What the notebooks import. Each is loaded on first use.
from .helpfulness import CONSTANT, LENGTH_WITH_STARS, STACK, WITH_STARS, Contest, by_votes, spearman
from .intervals import Scorer
from .metrics import METRICS, Metric, log_loss, mean_of
from .predictions import Predictions, fit, from_probabilities, predict
from .slices import SINCERE, left_open, marked, right_by_kind
from .sweeps import Features, Sweep, Trial, best_of, stop_early, sweep
from .text_metrics import ACCURACY, CHRF, F1, MACRO_F1, WEIGHTED_F1, chrf, rouge_l
from .verdicts import against_guess, beats_guess, listed, place_among_rivals
