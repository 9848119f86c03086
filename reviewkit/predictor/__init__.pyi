# What the notebooks import. Each is loaded on first use.
from .encoder import extra
from .encoder.network import use_every_core
from .helpfulness.estimator import fit_helpfulness, stack_guesses
from .model import FINE_TUNED, JOINED, STACKED
from .stack.linear import fit_logistic
from .stack.members import MEMBERS, Problem, bayes, log_ratios, middle, thresholds
from .stack.scopes import between, opening
from .stack.training_set import moods, spellings
