"""Models whose score is linear in their weights."""
