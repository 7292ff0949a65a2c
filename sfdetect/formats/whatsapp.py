"""WhatsApp's "Export chat", from Android and iOS, in any locale."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from sfdetect.formats.sheets import Row
from sfdetect.formats.source import Source

HEADER = ["date", "sender", "text"]
_MARKS = "\u200e\u200f"
_DATE = rf"\d{{1,4}}[{_MARKS}]?[./-] ?\d{{1,2}}[{_MARKS}]?[./-] ?\d{{1,4}}\.?"
_HALF_DAY = r"[^\W\d][^\d\]\n:-]{0,14}?"
_STAMP = rf"{_DATE}[,،]?\s(?:{_HALF_DAY}\s?)?\d{{1,2}}[:.]\d\d(?:[:.]\d\d)?(?:\s?{_HALF_DAY})?"
_RECORD = re.compile(rf"[\ufeff{_MARKS}]*(?:\[({_STAMP})\]\s|({_STAMP})\s[-–]\s)")
_INVISIBLE = re.compile(rf"[{_MARKS}\u202a-\u202e\u2066-\u2069]")
_ATTACHED_FILE = re.compile(
    rf"\A[{_MARKS}]?[^\n]{{1,200}}\.\w{{2,5}} \([^()\d\n]{{3,40}}\)(?:\n|\Z)"
)
_ATTACHMENT = re.compile(rf"[{_MARKS}]<[^<>\n]{{1,300}}>|\u200e\w+ omitted\Z")
_EDITED = re.compile(rf"\s[{_MARKS}]?<[^<>\n]*(?:edit|modifi|bearbeitet|изменен|تعديل)[^<>\n]*>\Z")
_PLACEHOLDER = re.compile(r"<[^<>\n]{1,60}>|null|\w+ omitted")
_DELETED = re.compile(
    r"(?:This message was deleted|You deleted this message"
    r"|Ce message a été supprimé|Vous avez supprimé ce message"
    r"|Se eliminó este mensaje|Eliminaste este mensaje"
    r"|Mensagem apagada|Esta mensagem foi apagada|تم حذف هذه الرسالة)\.?"
)


def is_whatsapp(source: Source) -> bool:
    return bool(_RECORD.match(source.opening.lstrip()))


def whatsapp_rows(source: Source, skipped: Counter[str]) -> Iterator[Row]:
    for line, stamp, body in _records(source.lines()):
        sender, colon, written = body.partition(": ")
        # A notice has no sender, though it may quote a group name that holds a colon.
        if (
            not colon
            or "\n" in sender
            or sender.count('"') % 2
            or ("“" in sender and "”" not in sender)
        ):
            skipped["system notice"] += 1
            continue
        text = _ATTACHMENT.sub("", _ATTACHED_FILE.sub("", _EDITED.sub("", written))).strip()
        plain = _INVISIBLE.sub("", text)
        if _DELETED.fullmatch(plain):
            skipped["deleted message"] += 1
        elif not plain or _PLACEHOLDER.fullmatch(plain):
            skipped["attachment without text"] += 1
        elif (
            stamp.startswith("[")
            and written.startswith("\u200e")
            and text[0] == "\u200e"
            and "\n" not in text
        ):
            skipped["system notice"] += 1
        else:
            sender = _INVISIBLE.sub("", sender).lstrip("~").strip()
            yield Row(line, [_INVISIBLE.sub("", stamp.lstrip("[")), sender, text])


def _records(lines: Iterable[str]) -> Iterator[tuple[int, str, str]]:
    """The line, time stamp (after a bracket on iOS) and the rest of each record."""
    start, stamp = 0, ""
    body: list[str] = []
    for number, line in enumerate(lines, 1):
        if match := _RECORD.match(line):
            if stamp:
                yield start, stamp, "\n".join(body).rstrip("\n")
            start, stamp, body = number, match[2] or f"[{match[1]}", []
            line = line[match.end() :]
        body.append(line.rstrip("\r\n"))
    if stamp:
        yield start, stamp, "\n".join(body).rstrip("\n")
