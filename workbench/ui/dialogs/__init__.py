"""Windows that open beside the main one. None is modal."""
