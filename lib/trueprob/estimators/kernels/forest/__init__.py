"""The kernels of `Forest`. docs/forest.md explains how they fit together."""
