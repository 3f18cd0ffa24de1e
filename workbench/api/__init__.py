"""The public classes, and turning keywords, arrays and files into a project."""
