"""The one experiment: take real predictors, plant a truth, draw outcomes, fit models, measure the distance."""
