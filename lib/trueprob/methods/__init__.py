"""Methods that take probabilities as their input, as pure functions of arrays."""
