"""Tables and figures of the experiments that go past the two studies."""
