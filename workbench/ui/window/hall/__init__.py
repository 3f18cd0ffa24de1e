"""What a lecturer uses in the hall: the list of steps, the pen, the spotlight, and the speaker's window."""
