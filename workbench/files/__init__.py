"""Everything read from or written to disk. No Qt."""
