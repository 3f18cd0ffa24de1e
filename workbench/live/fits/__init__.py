"""A result for each setup, the playhead on them, and a student's code file."""
