"""Compiled loops. They see only arrays and numbers; the estimators convert and check the input."""
