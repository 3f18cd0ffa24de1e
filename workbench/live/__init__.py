"""The state behind a window, on QtCore. No widgets."""
