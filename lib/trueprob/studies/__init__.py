"""The true probabilities, and each experiment as a description of its work and its summary."""

import lazy_loader

DEFAULT_SEED = 1
AUDIT_REPLICATES = 5

# Version 0.1 offered these after a plain `import trueprob`.
__getattr__ = lazy_loader.attach(__name__, ["models", "pets", "study", "thesis", "truths"])[0]
