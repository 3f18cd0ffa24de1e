"""The views of a decision tree: its diagram, its choice of a split, and the importance of its columns."""
