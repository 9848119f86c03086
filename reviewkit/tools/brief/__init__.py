"""The brief: a page for a manager, and the tables behind it."""
