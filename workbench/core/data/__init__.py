"""Tables of labelled rows, and the features that a model sees of them."""
