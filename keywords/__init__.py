"""The curated English keywords, installed as `sfdetect._keywords`."""
