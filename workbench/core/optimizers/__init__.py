"""A file for each family of optimizers, the one loop that drives them, and their registry."""
