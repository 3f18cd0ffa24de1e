"""Work away from the GUI thread, and values that come from it."""
