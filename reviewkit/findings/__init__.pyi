# What the notebooks import. Each is loaded on first use.
from . import ranking, vote_bias
