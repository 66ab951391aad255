"""A pasted list of children."""
