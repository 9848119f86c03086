"""The live demo: notebook 10's panel, and the command that opens it."""
