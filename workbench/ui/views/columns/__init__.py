"""The columns before any model: one by one, and in pairs."""
