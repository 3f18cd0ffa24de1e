"""A check of an installation, through the real window."""
