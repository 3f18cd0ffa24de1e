"""What all windows of a process share."""
