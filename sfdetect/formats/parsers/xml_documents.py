"""Streaming XML from strangers: no entity is expanded, and no DTD is loaded."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from sfdetect.errors import InputError
from sfdetect.formats import limits
from sfdetect.formats.source import Source


def elements(source: Source, tag: str) -> Iterator[Element]:
    """Each element of this name, without namespaces. It is emptied when the next is asked for."""
    source.check_document_size()
    depth = 0
    # Expat allows nothing before the declaration, but editors leave blank lines there.
    start = len(source.head) - len(source.head.lstrip())
    try:
        for event, element in iterparse(source.bytes_from(start), ("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > limits.NESTING:
                raise limits.too_deep(source.name)
            if event == "end":
                element.tag = element.tag.rpartition("}")[2]
                if element.tag == tag:
                    yield element
                    element.clear()
    except DefusedXmlException as error:
        raise InputError(
            f"{source.name} declares XML entities, which are not expanded. "
            "Remove its <!ENTITY> lines and write their text in place."
        ) from error
    except (ParseError, LookupError, ValueError) as error:
        raise source.damaged(error) from error


def text_of(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext())
