"""Answering and marking the questions of a lesson."""
