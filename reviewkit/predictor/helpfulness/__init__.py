"""The model of helpfulness."""
