"""Finding the message that a returned row is about, after a spreadsheet has been at it."""

from collections.abc import Iterable

from rapidfuzz import fuzz

from sfdetect.errors import InputError
from sfdetect.speaker.records import Message, text_key

_RETYPED = 90
_COMPARED_CHARACTERS = 2000
_LOST = "?\ufffd"


class MessageLookup:
    def __init__(self, messages: Iterable[tuple[str, str]]) -> None:
        self._by_text: dict[str, Message] = {}
        self._by_id: dict[str, dict[str, Message]] = {}
        self._by_number: dict[str, dict[str, Message]] = {}
        for message in map(Message._make, messages):
            self._by_text.setdefault(key := text_key(message.text), message)
            self._by_id.setdefault(message.id.strip(), {})[key] = message
            self._by_number.setdefault(_as_number(message.id), {})[key] = message

    def find(self, id: str, text: str, where: str) -> Message:
        """The text decides, as ids change between exports. A text may be new to the project."""
        id, key = id.strip(), text_key(text)
        if key in self._by_text:
            return self._by_text[key]
        named = self._by_id.get(id) or self._by_number.get(_as_number(id), {}) if id else {}
        if key:
            originals = (message for own, message in named.items() if _is_copy(key, own))
            found = next(originals, Message(id, text))
            if not found.text.strip(_LOST + " "):
                raise InputError(f"{where} has lost its text. Save the sheet as .xlsx.")
            return found
        if len(named) == 1:
            return next(iter(named.values()))
        if not id:
            raise InputError(f"{where} has no id and no text. Fill one in, or delete the row.")
        owner = "several of the project's messages have" if named else "no message has"
        raise InputError(f'{where}: {owner} the id "{id}". Correct it, or add a column "text".')


def _as_number(id: str) -> str:
    """A spreadsheet turns 007 into 7."""
    digits = id.strip().removesuffix(".0")
    return digits.lstrip("0") or "0" if digits.isdecimal() else id.strip()


def _is_copy(returned: str, original: str) -> bool:
    """Saved in a code page that lacks its letters, cut short by Excel, or touched by a typist."""
    returned, original = returned[:_COMPARED_CHARACTERS], original[:_COMPARED_CHARACTERS]
    if len(returned) == len(original):
        pairs = zip(returned, original, strict=True)
        returned = "".join(own if letter in _LOST else letter for letter, own in pairs)
    return fuzz.ratio(returned, original) >= _RETYPED
