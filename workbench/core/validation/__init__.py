"""Choosing a model without the held-out rows: folds, sweeps, learning curves and comparisons."""
