"""LORELEI's LTF documents."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from sfdetect.errors import InputError
from sfdetect.formats import limits
from sfdetect.formats.sheets import Row
from sfdetect.formats.source import Source

SEGMENTS = "ltf_segments"
"""A column that lists where each segment starts, as in `segment-0:1 segment-1:26`."""
HEADER = ["id", "text", SEGMENTS]


def ltf_rows(source: Source) -> Iterator[Row]:
    """A row for each document, whose text has every segment at its original offset."""
    from sfdetect.formats.parsers.xml_documents import elements

    for number, document in enumerate(elements(source, "DOC"), 1):
        yield Row(number, [document.get("id", ""), *_rebuilt(source.name, document)])


def _rebuilt(name: str, document: Element) -> tuple[str, str]:
    pieces, starts, length = [], [], 0
    for number, segment in enumerate(document.iter("SEG")):
        offset = segment.get("start_char", "").strip()
        start = max(int(offset[:12]), length) if offset.isdecimal() else length + bool(length)
        if start > limits.MESSAGE_CHARACTERS:
            raise InputError(
                f"{name} has a document of more than {limits.MESSAGE_CHARACTERS:,} characters, "
                "which is the limit. Split it."
            )
        text = segment.findtext("ORIGINAL_TEXT", "")
        pieces += ["\n" * (start - length), text]
        starts.append(f"{segment.get('id', f'segment-{number}')}:{start}")
        length = start + len(text)
    return "".join(pieces), " ".join(starts)


def segment_at(segments: str, offset: int) -> str:
    """The id of the segment that holds an offset, given a cell of the `SEGMENTS` column."""
    listing = [item.rpartition(":") for item in segments.split()]
    earlier = [id for id, _, start in listing if start.isdecimal() and int(start) <= offset]
    return earlier[-1] if earlier else "segment-0"
