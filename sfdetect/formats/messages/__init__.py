"""Messages, from whatever export a team has."""

from sfdetect.formats.batches import MessageBatch
from sfdetect.formats.messages.reader import Messages, read_messages

__all__ = ["MessageBatch", "Messages", "read_messages"]
