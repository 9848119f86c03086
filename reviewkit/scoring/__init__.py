"""Fitted models, and the file that holds them. Nothing here imports scikit-learn, which is slow."""
