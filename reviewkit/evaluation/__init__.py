"""Predictions, their scores, the doubt around those, and their records."""
