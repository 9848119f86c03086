"""Checks of `reviewkit brief`: its themes, its alerts, its two lists, and its speed."""
