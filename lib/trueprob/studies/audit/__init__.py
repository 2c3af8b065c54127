"""The audit: which model's probabilities to trust on one table."""
