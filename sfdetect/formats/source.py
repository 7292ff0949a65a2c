"""An input as bytes or lines, whether it is a file, standard input or a member of a zip."""

import io
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO

from sfdetect.errors import InputError
from sfdetect.formats import limits

HEAD_BYTES = 1 << 20
# Unicode, and what Excel's plain "CSV" means on Western, Cyrillic and Arabic Windows.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp1256")
_SAVE_AS_UTF8 = 'Save it as UTF-8 (in Excel, "CSV UTF-8") or as .xlsx.'


class _BorrowedText(io.TextIOWrapper):
    def close(self) -> None:
        """Leave the stream open for the next pass."""


class Source:
    """A seekable stream. Each pass starts from the top, so only one may be under way."""

    def __init__(self, name: str, stream: IO[bytes]) -> None:
        self.name = name
        self.suffix = PurePath(name).suffix.lower()
        self._stream = stream
        self.head = stream.read(HEAD_BYTES)

    def bytes_from(self, offset: int = 0) -> IO[bytes]:
        self._stream.seek(offset)
        return self._stream

    @cached_property
    def encoding(self) -> str:
        import chardet

        found = chardet.detect(self.head, max_bytes=HEAD_BYTES, include_encodings=_ENCODINGS)
        if found["encoding"] is None:
            raise InputError(f"{self.name} is neither text nor a workbook. {_SAVE_AS_UTF8}")
        return found["encoding"].lower().replace("ascii", "utf-8")

    @cached_property
    def opening(self) -> str:
        """The head as text, for telling formats apart."""
        return self.head.decode(self.encoding, "ignore")

    @contextmanager
    def text(self, offset: int = 0) -> Iterator[IO[str]]:
        try:
            yield _BorrowedText(self.bytes_from(offset), self.encoding, newline="")
        except UnicodeError as error:
            raise InputError(
                f"{self.name} starts as {self.encoding} text but does not go on so. {_SAVE_AS_UTF8}"
            ) from error

    def lines(self, offset: int = 0) -> Iterator[str]:
        """Lines with their endings. Only CR and LF end one."""
        with self.text(offset) as file:
            while line := file.readline(limits.LINE_CHARACTERS + 1):
                if len(line) > limits.LINE_CHARACTERS:
                    raise InputError(
                        f"{self.name} has a line of more than {limits.LINE_CHARACTERS:,} "
                        "characters, which is the limit. Put each message on a line of its own."
                    )
                yield line

    def check_document_size(self) -> None:
        if self._stream.seek(0, io.SEEK_END) > limits.DOCUMENT_BYTES:
            raise InputError(
                f"{self.name} is over the limit of {limits.DOCUMENT_BYTES:,} bytes for one "
                "document. Export it in parts, or as CSV or JSON Lines."
            )

    @contextmanager
    def archive(self) -> Iterator[zipfile.ZipFile]:
        try:
            with zipfile.ZipFile(self.bytes_from()) as archive:
                members = archive.infolist()
                if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
                    raise InputError(
                        f"{self.name} unpacks to more than the limit of {limits.UNPACKED_BYTES:,} "
                        "bytes. Unpack it yourself, or save its table as CSV."
                    )
                if any(member.flag_bits & 1 for member in members):
                    raise InputError(f"{self.name} has a password. Unpack it first.")
                yield archive
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise self.damaged(error) from error

    def damaged(self, cause: object) -> InputError:
        return InputError(f"{self.name} is damaged or cut short ({cause}). Save or copy it again.")


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    """Open a file, or standard input for `-`."""
    with ExitStack() as stack:
        if str(path) == "-":
            name, stream = "standard input", sys.stdin.buffer
        elif path.is_dir() or not path.exists():
            raise InputError(f"There is no file {path}. Check the path.")
        else:
            name, stream = str(path), stack.enter_context(path.open("rb"))
        if stream is getattr(sys.stdin, "buffer", None) or not stream.seekable():
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            stream = copy
        yield Source(name, stream)
