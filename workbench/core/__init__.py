"""Data, models and optimizers on numpy and scipy. No Qt, no files."""
