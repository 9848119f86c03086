"""What a user trains and keeps. Opening a model and scoring need no scikit-learn or PyTorch."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
