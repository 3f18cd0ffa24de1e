"""Results out of the window: pictures, animations, tables and scripts."""
