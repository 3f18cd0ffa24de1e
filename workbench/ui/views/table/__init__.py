"""The rows as a table that can be edited."""
