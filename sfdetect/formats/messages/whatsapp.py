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
_SENDER = re.compile(r"([^\n]{1,200}?):(?:\s|\Z)")
_ATTACHED_FILE = re.compile(
    r"\A[^\n]{1,200}\.(?:jpe?g|png|webp|gif|mp[34]|3gp|opus|ogg|m4a|aac|pdf|vcf|docx?|xlsx?|pptx?)"
    r"\s\([^()\d\n]{3,40}\)[^\S\n]*(?:\n|\Z)"
)
_ATTACHMENT = re.compile(rf"[{_MARKS}]<[^<>\n]{{1,300}}>|\u200e\w+ omitted\Z")
_EDITED = re.compile(rf"\s[{_MARKS}]?<[^<>]{{0,40}}(?:edit|modifi|изменен|تعديل)[^<>]{{0,40}}>\Z")
# One in a language that is not listed here stays a message, which loses nothing.
_PLACEHOLDER = re.compile(
    r"<[^<>]{0,30}(?:m[eéí]di|omit|omis|медиа|وسائط)[^<>]{0,30}>|null"
    r"|(?:image|video|audio|sticker|GIF|document) omitted",
    re.IGNORECASE,
)
_DELETED = re.compile(
    r"(?:This message was deleted|You deleted this message"
    r"|Ce message a été supprimé|Vous avez supprimé ce message"
    r"|Se eliminó este mensaje|Eliminaste este mensaje"
    r"|Mensagem apagada|Esta mensagem foi apagada|تم حذف هذه الرسالة)\.?"
)


def is_whatsapp(source: Source) -> bool:
    lines = source.opening.lstrip().splitlines()[:1000]
    is_stamped = bool(lines and _RECORD.match(lines[0]))
    return is_stamped and any(_SENDER.match(body) for _, _, body in _records(lines))


def whatsapp_rows(source: Source, skipped: Counter[str]) -> Iterator[Row]:
    for line, stamp, body in _records(source.lines()):
        sender = _SENDER.match(body)
        # A notice has no sender, though it may quote a group name that holds a colon.
        if not sender or sum(map(sender[1].count, '"“”«»')) % 2:
            skipped["system notice"] += 1
            continue
        written = _EDITED.sub("", body[sender.end() :].rstrip())
        text = _ATTACHMENT.sub("", _ATTACHED_FILE.sub("", written)).strip()
        plain = " ".join(_INVISIBLE.sub("", text).split())
        if _DELETED.fullmatch(plain):
            skipped["deleted message"] += 1
        elif not plain or _PLACEHOLDER.fullmatch(plain):
            skipped["attachment without text"] += 1
        elif stamp.startswith("[") and text.startswith("\u200e") and "\n" not in text:
            skipped["system notice"] += 1  # iOS gives notices a sender, and this mark.
        else:
            name = _INVISIBLE.sub("", sender[1]).lstrip("~").strip()
            yield Row(line, [_INVISIBLE.sub("", stamp.lstrip("[")), name, text])


def _records(lines: Iterable[str]) -> Iterator[tuple[int, str, str]]:
    """The line, time stamp (after a bracket on iOS) and the rest of each record."""
    start, stamp = 0, ""
    body: list[str] = []
    for number, line in enumerate(lines, 1):
        if match := _RECORD.match(line):
            if stamp:
                yield start, stamp, "\n".join(body)
            start, stamp, body = number, match[2] or f"[{match[1]}", []
            line = line[match.end() :]
        body.append(line.rstrip("\r\n"))
    if stamp:
        yield start, stamp, "\n".join(body)
