"""One file a family of optimizers, and the loop that drives them."""
