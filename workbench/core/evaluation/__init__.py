"""How well a fit does, and the report of it."""
