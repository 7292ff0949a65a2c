"""Find needs and incidents in disaster messages written in a language with no labelled data."""

__version__ = "0.1.0"
