"""How large an input may be. Each limit lies well above what real exports hold."""

from sfdetect.errors import InputError

MESSAGE_CHARACTERS = 1_000_000
LINE_CHARACTERS = 16_000_000
COLUMNS = 16_384
NESTING = 64
"""Levels of JSON or XML."""
DOCUMENT_BYTES = 1_000_000_000
"""A JSON or XML document that has to be read whole."""
UNPACKED_BYTES = 2_000_000_000
"""A zip or a workbook."""
WORKBOOK_CELLS = 50_000_000
"""Counted over the rectangle from each sheet's first cell to its last."""


def too_deep(name: str) -> InputError:
    return InputError(
        f"{name} nests deeper than the limit of {NESTING} levels. Check that it is the right file."
    )
