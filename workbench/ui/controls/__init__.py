"""Small widgets and actions that the rest of the window is built from."""
