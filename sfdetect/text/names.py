"""Lists of names, as people type them."""

import re
from collections.abc import Iterable


def listed_names(given: str | Iterable[str]) -> tuple[str, ...]:
    """`a,b`, `a b` and `a+b` are each two names."""
    return tuple(re.findall(r"[^\s,+]+", given) if isinstance(given, str) else given)
