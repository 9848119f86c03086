"""The stacked model of ratings, which counts words and phrases."""
