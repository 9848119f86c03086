"""The tables that `make benchmark` recorded on public corpora, made ready to show.

The notebooks and `docs/benchmarks.md` both show these, so a figure is formatted in one place.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
