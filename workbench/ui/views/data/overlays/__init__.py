"""The layers of the data plot, a family to a file."""
