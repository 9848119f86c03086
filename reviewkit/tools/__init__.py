"""What people run: the command line, the notebook runner and the demo."""
