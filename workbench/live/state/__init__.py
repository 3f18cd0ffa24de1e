"""What a window holds, and the snapshot of it that the views draw."""
