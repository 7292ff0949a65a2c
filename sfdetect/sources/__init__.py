"""The kinds of supervision that the trainer can mix."""
