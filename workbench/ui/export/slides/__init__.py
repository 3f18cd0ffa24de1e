"""A lesson as PDF slides."""
