"""The algorithms that the lessons build, one to a file."""
