"""Pure functions and accumulators that score estimates."""
