"""The small language of rules and derived columns. A formula is read into terms, and never run as code."""
