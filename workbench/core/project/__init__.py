"""The data with its setups, edits of them, undo, the view and lessons."""
