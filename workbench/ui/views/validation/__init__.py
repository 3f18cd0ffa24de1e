"""Folds, sweeps, learning curves and comparisons."""
