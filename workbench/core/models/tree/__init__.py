"""The decision tree."""
