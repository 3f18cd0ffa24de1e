"""A second process that does long Python work, so that it does not hold the window's GIL."""
