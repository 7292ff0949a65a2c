"""Bilingual dictionaries: tables and word lists in either direction, kaikki and LIFT."""

from sfdetect.formats.dictionaries.reader import read_dictionary, split_glosses

__all__ = ["read_dictionary", "split_glosses"]
