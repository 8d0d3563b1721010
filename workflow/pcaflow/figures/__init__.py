"""The figures: one module for each, found by `registry`."""
