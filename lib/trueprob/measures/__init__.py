"""Pure functions and accumulators that score estimates."""

import lazy_loader

# Version 0.1 offered these after a plain `import trueprob`.
__getattr__ = lazy_loader.attach(
    __name__, ["calibration", "comparisons", "decomposition", "errors", "histograms", "paired", "scores"]
)[0]
