"""The built-in types, English corpus and demo, installed as `sfdetect._data`."""
