"""Experiments that go past the two studies."""
