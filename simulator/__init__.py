"""A football betting simulator. `__init__.pyi` lists the whole public API; each name is imported on first use."""

import lazy_loader

from .cache.imports import record_imports

record_imports()
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
