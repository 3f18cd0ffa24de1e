"""The data plot, and the mouse on it."""
