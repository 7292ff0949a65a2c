"""Gazetteers, and finding their places in text."""
