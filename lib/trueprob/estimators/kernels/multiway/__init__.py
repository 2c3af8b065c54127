"""Trees with multiway splits and fractional missing values: growth, pruning and leaf estimates."""
