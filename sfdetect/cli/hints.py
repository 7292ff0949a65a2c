"""Making the commands that messages suggest fit to be pasted."""

import re
from pathlib import Path

_IN_A_PROJECT = re.compile(
    r"`sfdetect (?=bootstrap|distant|embed|export|keywords|predict|report|review|score|train|types)"
)


def with_folder(message: str, folder: Path) -> str:
    """The message, with `-C` in each command that needs it."""
    if folder == Path():
        return message
    quoted = str(folder) if re.fullmatch(r"[\w./\\:-]+", str(folder)) else f'"{folder}"'
    return _IN_A_PROJECT.sub(lambda _: f"`sfdetect -C {quoted} ", message)
