"""What `reviewkit brands` calls: opinions without stars, in English, Hindi and Hinglish."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
