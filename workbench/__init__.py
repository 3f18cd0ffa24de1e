"""Classifier Workbench."""
