"""Telegram Desktop's result.json, for one chat or a whole account."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from sfdetect.formats.cells import as_text
from sfdetect.formats.sheets import Row

HEADER = ["id", "date", "chat", "sender", "text"]


def telegram_chats(document: Any) -> list[dict]:
    """The chats of an export; none if the document is something else."""
    if not isinstance(document, dict):
        return []
    if _is_chat(document):
        return [document]
    groups = [document.get("chats"), document.get("left_chats")]
    lists = [group.get("list") for group in groups if isinstance(group, dict)]
    return [chat for chats in lists if isinstance(chats, list) for chat in chats if _is_chat(chat)]


def _is_chat(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and "type" in value
        and isinstance(value.get("messages"), list)
        and all(isinstance(message, dict) and "type" in message for message in value["messages"])
    )


def telegram_rows(document: dict, skipped: Counter[str]) -> Iterator[Row]:
    for chat in telegram_chats(document):
        # Each chat numbers its messages from 1.
        prefix = "" if chat is document else f"{chat.get('id')}/"
        for number, message in enumerate(chat["messages"], 1):
            text = _flattened(message.get("text") or message.get("rich_message"))
            if message["type"] == "service":
                skipped["system notice"] += 1
            elif message["type"] != "message":
                skipped["message that Telegram could not export"] += 1
            elif not text.strip():
                skipped["attachment without text"] += 1
            else:
                id = prefix + as_text(message.get("id"))
                yield Row(
                    number, [id, message.get("date"), chat.get("name"), message.get("from"), text]
                )


def _flattened(text: Any) -> str:
    if isinstance(text, dict):
        if "text" in text:
            return _flattened(text["text"])
        parts = (_flattened(part) for part in text.values() if isinstance(part, dict | list))
        return "".join(f"{part}\n" for part in parts if part)
    return "".join(map(_flattened, text)) if isinstance(text, list) else as_text(text)
