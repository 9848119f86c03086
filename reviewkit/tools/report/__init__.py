"""Run the notebooks with nbconvert, and turn them into pages."""
