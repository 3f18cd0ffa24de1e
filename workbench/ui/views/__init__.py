"""What the panes show: a file or a folder for each view."""
