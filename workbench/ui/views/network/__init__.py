"""The pictures of a network: its diagram, and its hidden space."""
