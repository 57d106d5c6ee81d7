"""Finds the passages that may replace or contradict each other. Judging them is left to others."""
