"""Pure functions and accumulators that score estimates."""

from pkgutil import iter_modules

import lazy_loader

# Every module is there after a plain `import trueprob`.
__getattr__ = lazy_loader.attach(__name__, [module.name for module in iter_modules(__path__)])[0]
