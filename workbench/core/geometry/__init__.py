"""What the plots draw, as arrays."""
