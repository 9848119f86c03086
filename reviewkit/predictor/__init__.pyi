# What the notebooks import. Each is loaded on first use.
from .encoder import extra
from .encoder.network import use_every_core
from .general import with_encoders
from .helpfulness.estimator import fit_helpfulness, stack_guesses
from .model import FINE_TUNED, JOINED, STACKED
from .ranges import contradicted
from .stack.members import MEMBERS, thresholds
from .stack.scopes import between, opening
from .stack.training_set import moods, spellings
