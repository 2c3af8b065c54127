"""scikit-learn classifiers that behave as the programs used in the two studies do."""
