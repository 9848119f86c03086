"""Estimators with scikit-learn's conventions, one to a file."""
