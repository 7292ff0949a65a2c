"""Remembering what a function gave for each string."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")

_MOST_KEYS, _LONGEST_KEY = 2**18, 80


class Memo(dict[str, Value]):
    """A bounded cache that is quicker than `lru_cache`, as it keeps no order of use."""

    def __init__(self, work_out: Callable[[str], Value]) -> None:
        self._work_out = work_out

    def __missing__(self, key: str) -> Value:
        if len(self) >= _MOST_KEYS:
            self.clear()
        value = self._work_out(key)
        if len(key) <= _LONGEST_KEY:
            self[key] = value
        return value
