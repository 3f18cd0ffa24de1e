"""Following a lesson, and answering its questions."""
