"""Scores, significance and co-occurrence."""
