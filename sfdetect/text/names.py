"""Lists of names, as people type them."""

from collections.abc import Iterable


def listed_names(given: str | Iterable[str]) -> tuple[str, ...]:
    """`a,b` and `a b` are each two names."""
    return tuple(given.replace(",", " ").split() if isinstance(given, str) else given)
