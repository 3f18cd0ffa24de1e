"""Work that outlives the window: copies of unsaved edits, and remembered answers."""
