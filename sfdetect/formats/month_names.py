"""Month names in other languages than English, from the Unicode CLDR."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

_LOCALES = (
    *("fr", "es", "pt", "ar", "ar_SY", "ar_DZ", "ar_MA", "ru", "uk", "tr", "fa", "fa_AF", "ur"),
    *("hi", "bn", "ne", "id", "sw", "so", "ha", "am", "de", "it", "nl"),
)


def split_at_month(text: str) -> tuple[str, int, str] | None:
    """What comes before a month's name, the month's number, and what follows."""
    months, pattern = _months()
    text = _plain(text)
    # The longest, as the `mar` of `mar. 19 janvier` is a Tuesday.
    match = max(reversed(list(pattern.finditer(text))), key=lambda m: len(m[0]), default=None)
    return (text[: match.start()], months[match[0]], text[match.end() :]) if match else None


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def _months() -> tuple[dict[str, int], re.Pattern[str]]:
    from babel import Locale

    meanings = defaultdict(set)
    for locale in _LOCALES:
        for widths in Locale.parse(locale).months.values():
            for number, name in (*widths["wide"].items(), *widths["abbreviated"].items()):
                meanings[_plain(name).rstrip(".")].add(number)
    months = {name: min(numbers) for name, numbers in meanings.items() if len(numbers) == 1}
    names = "|".join(map(re.escape, sorted(months, key=len, reverse=True)))
    return months, re.compile(rf"(?<![^\W\d])(?:{names})(?![^\W\d])")
