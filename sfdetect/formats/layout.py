"""Which columns of a sheet hold the message, its id and its date."""

import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass

from sfdetect.errors import InputError
from sfdetect.formats.cells import count_words, find_column, listed, name_key, texts_of, values_of
from sfdetect.formats.dates import is_ambiguous, settle_day_order
from sfdetect.formats.serials import serial_column
from sfdetect.formats.sheets import Sheet

TEXT_NAMES = (
    *("text", "message", "message text", "message body", "sms text", "body", "content"),
    *("full text", "tweet", "tweet text", "sentence", "msg", "mesaj", "mensaje", "mensagem"),
    *("texte", "texto"),
)
ID_NAMES = (
    *("_id", "id", "message id", "msg id", "sms id", "post id", "tweet id", "doc id"),
    *("document id", "uuid", "_uuid"),
)
DATE_NAMES = (
    *("date", "datetime", "timestamp", "_submission_time", "_submission__submission_time"),
    *("post date (UTC)", "created at", "created on", "created", "received at", "received"),
    *("date received", "sent at", "sent on", "date sent", "date/time", "dat", "fecha"),
    *("submission time", "time"),
)
KOBO_PARENT = "_submission__id"
_USHAHIDI_TEXT = "Unstructured Description"
_USHAHIDI_LABELS = ("title", "categories", "survey", "contact", "source")
DATE_SAMPLE_ROWS = 1_000
_SAMPLE_ROWS = 2_000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Layout:
    text: tuple[int, ...]
    """Usually one column; Ushahidi has one for each survey."""
    id: int | None
    date: int | None
    direction: int | None = None
    """RapidPro's column that tells the team's own prompts from the answers."""
    parent: int | None = None
    """On a KoboToolbox repeat sheet, the id of the submission that each row belongs to."""
    has_serials: bool = False
    """The id column was taken for its values, under a name such as `Ref No`."""


def choose_sheets(
    sheets: list[Sheet], text_column: str | None, id_column: str | None, strict: bool
) -> list[Layout | None]:
    """The layout of each sheet, or None for one that holds something other than messages."""
    texts = [_asked_for(sheet, text_column) for sheet in sheets]
    if text_column and strict and not any(texts):
        raise _missing(sheets[0], text_column, "--text-column")
    if not any(texts):
        texts = [_named_text(sheet) for sheet in sheets]
    is_settled = any(texts)
    for position, sheet in enumerate(sheets):
        if not texts[position] and (not is_settled or KOBO_PARENT in sheet.header):
            candidates = _prose_columns(sheet)
            if len(candidates) > 1 and not is_settled:
                raise _unclear(sheet, candidates)
            texts[position] = candidates
            if candidates:
                names = listed(sheet.header[column] for column in candidates)
                logger.info("Reading the messages of %s from its column %s.", sheet.name, names)
    if not any(texts):
        # With nothing that reads like a sentence, the only column of words will do.
        sheet = sheets[0]
        texts[0] = tuple(column for column, words in _mean_words(sheet).items() if words)
        texts[0] = (0,) if len(sheet.header) == 1 else texts[0]
        if len(texts[0]) != 1 and len(sheet.sample):
            raise _unclear(sheet, texts[0] or range(len(sheet.header)))
    return [
        _layout(sheet, text, id_column) if text else None
        for sheet, text in zip(sheets, texts, strict=True)
    ]


def date_column(sheet: Sheet) -> int | None:
    named = find_column(sheet.header, DATE_NAMES)
    return next(iter(_tagged(sheet, "#date")), named)


def day_order(sheet: Sheet, column: int) -> bool | None:
    """Whether the day comes first. The whole column is read only if its top leaves doubt."""
    values: Iterable[object] = values_of(sheet.sample.columns[column][:DATE_SAMPLE_ROWS])
    if any(map(is_ambiguous, values)):
        values = (value for block in sheet.blocks() for value in values_of(block.columns[column]))
    return settle_day_order(values)


def _layout(sheet: Sheet, text: tuple[int, ...], id_column: str | None) -> Layout:
    header = sheet.header
    parent = find_column(header, [KOBO_PARENT])
    id = find_column(header, [id_column]) if id_column else _id_column(sheet)
    if id_column and id is None and parent is None:
        raise _missing(sheet, id_column, "--id-column")
    is_rapidpro = find_column(header, ["Contact UUID"]) is not None
    direction = find_column(header, ["Direction"]) if is_rapidpro else None
    if id is None and parent is None and (serial := serial_column(sheet, text)) is not None:
        return Layout(text, serial, date_column(sheet), direction, has_serials=True)
    return Layout(text, id if parent is None else None, date_column(sheet), direction, parent)


def _id_column(sheet: Sheet) -> int | None:
    return next(iter(_tagged(sheet, "#meta", "+id")), find_column(sheet.header, ID_NAMES))


def _tagged(sheet: Sheet, hashtag: str, *attributes: str) -> list[int]:
    tags = [re.findall(r"[#+]\w+", tag.lower()) for tag in sheet.tags or ()]
    return [column for column, parts in enumerate(tags) if {hashtag, *attributes} <= set(parts)]


def _asked_for(sheet: Sheet, name: str | None) -> tuple[int, ...]:
    column = find_column(sheet.header, [name]) if name else None
    return () if column is None else (column,)


def _named_text(sheet: Sheet) -> tuple[int, ...]:
    keys = list(map(name_key, sheet.header))
    if name_key(_USHAHIDI_TEXT) in keys:
        return _ushahidi_text(sheet, keys)
    known = set(map(name_key, TEXT_NAMES))
    named = (
        [column for column, key in enumerate(keys) if key == "text"]
        or _tagged(sheet, "#description")
        or [column for column, key in enumerate(keys) if key in known]
    )
    if len(named) > 1:
        words = _mean_words(sheet)
        named = [column for column in named if words.get(column)] or named[:1]
    if len(named) > 1:
        raise _unclear(sheet, named)
    return tuple(named)


def _ushahidi_text(sheet: Sheet, keys: list[str]) -> tuple[int, ...]:
    """The raw message and each survey's written answers; last, the titles."""
    words = _mean_words(sheet)
    answers = [
        column
        for column, key in enumerate(keys)
        if key.endswith("description")
        or (key not in _USHAHIDI_LABELS and words.get(column, 0) >= 3)
    ]
    return (*answers, *(column for column, key in enumerate(keys) if key == "title"))


def _prose_columns(sheet: Sheet) -> tuple[int, ...]:
    """Columns of sentences, but not those of names or places beside much longer texts."""
    words = _mean_words(sheet)
    enough = max(3, min(5, max(words.values(), default=0) / 2))
    return tuple(column for column, mean in words.items() if mean >= enough)


def _mean_words(sheet: Sheet) -> dict[int, float]:
    """How many words the distinct values of each column have, leaving out ids and metadata."""
    means = {}
    excluded = (_id_column(sheet), date_column(sheet))
    for column, (name, cells) in enumerate(zip(sheet.header, sheet.sample.columns, strict=True)):
        if column not in excluded and not name.startswith("_"):
            values = {text[:300] for text in texts_of(cells[:_SAMPLE_ROWS]) if text.strip()}
            means[column] = sum(map(count_words, values)) / max(len(values), 1)
    return means


def _unclear(sheet: Sheet, columns: Iterable[int]) -> InputError:
    return InputError(
        f"{sheet.name}: it is not clear which column holds the messages. It could be "
        f"{listed(sheet.header[column] for column in columns)}. Name one with --text-column."
    )


def _missing(sheet: Sheet, name: str, option: str) -> InputError:
    return InputError(
        f'{sheet.name} has no column "{name}". Its columns are {listed(sheet.header)}. '
        f"Name one of them with {option}."
    )
