"""Methods that take probabilities as their input, as pure functions of arrays."""

import lazy_loader

# Version 0.1 offered these after a plain `import trueprob`.
__getattr__ = lazy_loader.attach(__name__, ["decisions", "propensity", "ranking"])[0]
