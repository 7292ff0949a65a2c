"""Word vectors in word2vec's text and binary formats. GloVe and fastText text files fit too."""

import gzip
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from io import BufferedReader
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sfdetect.errors import InputError
from sfdetect.files import replacing

_FORMATS = "Give vectors in word2vec's text or binary format, plain or gzipped."
_NOT_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_SAMPLE = 2048


@dataclass
class WordVectors:
    words: list[str]
    vectors: NDArray[np.float32]

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}


def read_word2vec(path: Path, limit: int | None = None) -> WordVectors:
    """The first `limit` words of a file, as they are written there, with their vectors."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            found = _read(file, path, limit)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path} is damaged or cut short. Copy or download it again.") from error
    if not found.vectors.size:
        raise InputError(f"{path} holds no word vectors. {_FORMATS}")
    finite = np.isfinite(found.vectors).all(axis=1)
    if not finite.all():
        word = found.words[finite.argmin()]
        raise InputError(f"{path}: the vector of {word!r} is not finite. Remove that word.")
    return found


def write_word2vec(path: Path, words: WordVectors) -> None:
    """Write the text format. Four decimals are plenty for vectors of about unit length."""
    count, width = words.vectors.shape
    row_format = "%s" + " %.4f" * width + "\n"
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{count} {width}\n")
        for word, vector in zip(words.words, words.vectors, strict=True):
            file.write(row_format % (word, *vector.tolist()))


def _read(file: BufferedReader | gzip.GzipFile, path: Path, limit: int | None) -> WordVectors:
    lines = ((number, line) for number, line in enumerate(file, 1) if not line.isspace())
    first = next(lines, (1, b""))
    fields = first[1].removeprefix(b"\xef\xbb\xbf").split()
    if len(fields) != 2 or not all(map(bytes.isdigit, fields)):
        width = max(len(fields) - 1, 1)
        return _read_text(islice(chain([first] if fields else [], lines), limit), width, path)

    count, width = map(int, fields)
    if ".bin" in path.suffixes or _NOT_TEXT.search(file.peek(_SAMPLE)[:_SAMPLE]):
        return _read_binary(path, limit)
    found = _read_text(islice(lines, limit), width, path)
    if len(found.words) < min(count, limit or count):
        raise InputError(
            f"{path} is cut short: its first line promises {count} words, and it has "
            f"{len(found.words)}. Copy it again, or correct that line."
        )
    return found


def _read_text(lines: Iterable[tuple[int, bytes]], width: int, path: Path) -> WordVectors:
    words = []
    rows: list[NDArray[np.float32]] = []
    for number, line in lines:
        # The numbers are taken from the right, because a word may hold spaces.
        word, *numbers = line.rsplit(None, width)
        try:
            rows.append(np.array(numbers, np.float32).reshape(width))
        except ValueError as error:
            raise InputError(
                f"{path} line {number} is not a word followed by {width} numbers. {_FORMATS}"
            ) from error
        words.append(word.decode("utf-8-sig", "replace"))
    return WordVectors(words, np.array(rows, np.float32))


def _read_binary(path: Path, limit: int | None) -> WordVectors:
    from gensim.models import KeyedVectors

    try:
        # word2vec cuts long words in the middle of a character.
        loaded = KeyedVectors.load_word2vec_format(
            str(path.resolve()), binary=True, limit=limit, unicode_errors="replace"
        )
    except ValueError as error:
        raise InputError(f"{path} cannot be read: {error}. {_FORMATS}") from error
    # gensim leaves an empty row at the end for each word that a file repeats.
    words = [word for word in loaded.index_to_key if word is not None]
    return WordVectors(words, loaded.vectors[: len(words)])
