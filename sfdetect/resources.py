"""Where the built-in files and the user's cache are."""

import os
from functools import cache
from importlib.resources import files
from pathlib import Path

from sfdetect.text import words


def data_path(*parts: str) -> Path:
    return Path(str(files("sfdetect._data")), *parts)


def keywords_path(*parts: str) -> Path:
    return Path(str(files("sfdetect._keywords")), *parts)


def cache_path(*parts: str) -> Path:
    """A path in the cache that all of a user's projects share. `SFDETECT_CACHE` moves it."""
    from platformdirs import user_cache_dir

    return Path(os.environ.get("SFDETECT_CACHE") or user_cache_dir("sfdetect", False), *parts)


def corpus_files() -> list[Path]:
    return sorted(data_path("corpus").glob("*.tsv"))


@cache
def common_english_words() -> frozenset[str]:
    """The words of the built-in corpus: enough to tell English from another language."""
    return frozenset(
        word for file in corpus_files() for word in words(file.read_text(encoding="utf-8"))
    )
