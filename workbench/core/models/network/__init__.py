"""A network with one hidden layer."""
