"""The numerical side of the logistic models. `additive` and `penalised` serve the penalised ones."""
