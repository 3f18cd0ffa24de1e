"""Views in three dimensions, projected into ordinary marks."""
