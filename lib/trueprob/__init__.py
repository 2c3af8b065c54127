"""Can decision trees and random forests be trusted to estimate probabilities?"""

import pkgutil

import lazy_loader

# The names are in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = sorted(set(_names) - {module.name for module in pkgutil.iter_modules(__path__)})
