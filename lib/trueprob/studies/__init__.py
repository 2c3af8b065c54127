"""The true probabilities, and each experiment as a description of its work and its summary."""
