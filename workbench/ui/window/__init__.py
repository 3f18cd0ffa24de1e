"""The main window, and when it draws."""
