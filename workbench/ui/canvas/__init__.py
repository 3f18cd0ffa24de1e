"""Axes, and the marks that are painted between them."""
