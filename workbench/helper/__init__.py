"""Further processes, for long Python work that would hold the window's GIL, and for a student's file."""
