"""The dialog in which a table is prepared."""
