"""Hiding the ways to reach a person."""

import regex

MASK = "•"
MIN_PHONE_DIGITS = 7

# Digits with whatever people put between them: 3712 34 56, (509) 3712-3456, ٠٩١١/٢٣٤٥٦٧.
_GAP = r"[\s\p{Pd}\p{Cf}\p{M}()\[\].,/\\_*:·−．（）٫٬፡]"
_NUMBER = regex.compile(rf"[+＋]?\(?\d(?:{_GAP}*+\d){{{MIN_PHONE_DIGITS - 1},}}+")
_DAY, _MONTH, _YEAR = r"(?:[0-2]?\d|3[01])", r"(?:0?\d|1[0-2])", r"20[0-4]\d"
# Only forms that no one writes a phone number in. 12 01 2010 could be either, so it is masked.
_NOT_A_PHONE = regex.compile(
    rf"\(?(?:(?:{_DAY}/{_MONTH}|{_MONTH}/{_DAY})/{_YEAR}|{_YEAR}-{_MONTH}-{_DAY})"
    r"(?:,? [0-2]?\d(?::[0-5]\d){0,2})?"
    r"|\(?[1-9]\d{0,2}(?:,\d00,000)"
)
_NAME = r"[\w\p{M}\p{Cf}.%+'’\-]"
_LABEL = r"[\w\p{M}\p{Cf}\-]"
_AT = r"(?:[@＠]|[(\[](?i:at)[)\]])"
_DOT = r"(?:[.,．。]|\s{0,3}[(\[](?i:dot)[)\]]\s{0,3}|\s{1,3}\.\s{0,3}|\.\s(?=\p{Ll}{2,3}\b))"
# Each may start only where a name starts, which keeps the search linear.
_ADDRESS = regex.compile(
    rf"(?<!{_NAME}){_NAME}++"
    rf"(?:\s{{0,3}}{_AT}\s{{0,3}}{_LABEL}++(?:{_DOT}{_LABEL}++)++|{_AT}{_LABEL}++)"
)
_HAS_AT = regex.compile(_AT)


def mask_contacts(text: str) -> str:
    """`text` with phone numbers and e-mail addresses masked. Its length and offsets hold."""
    if _HAS_AT.search(text):
        text = _ADDRESS.sub(_masked, text)
    return _NUMBER.sub(_masked_number, text)


def _masked(match: regex.Match[str]) -> str:
    return MASK * len(match[0])


def _masked_number(match: regex.Match[str]) -> str:
    return match[0] if _NOT_A_PHONE.fullmatch(match[0]) else _masked(match)
