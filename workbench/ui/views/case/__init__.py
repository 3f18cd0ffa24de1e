"""A new case that is typed in, and what the model makes of it."""
