"""The learning-curve study of Zhang et al. (2006)."""
