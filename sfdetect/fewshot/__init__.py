"""ProAcT, its baselines, and new types from a few examples."""
