"""From a file or a data set's name to one review table, without copies, split three ways."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
