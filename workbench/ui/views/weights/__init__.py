"""Weight space, with the loss surface and the optimizers' paths."""
