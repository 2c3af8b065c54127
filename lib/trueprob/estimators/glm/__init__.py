"""The numerical side of `Logistic` and `StepwiseLogistic`: terms, design, fitting and search."""
