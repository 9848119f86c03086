# What the notebooks import. Each is loaded on first use.
from .costs import stars_lost
from .themes.file import bundled
from .themes.likeness import Encoders, Likeness
from .themes.matching import scores
