"""The window's actions, a menu to a file."""
