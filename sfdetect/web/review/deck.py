"""Dealing questions one at a time, so that speakers who work at once get different ones."""

import hashlib
import threading
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from sfdetect.errors import SfdetectError

Question = TypeVar("Question")
Undo = Callable[[], object]


class OutOfStepError(SfdetectError):
    """A reply to a question that the speaker no longer holds, as after a double tap."""


@dataclass(frozen=True)
class Item(Generic[Question]):
    key: str
    question: Question
    shown: dict[str, object]


@dataclass
class _Hand(Generic[Question]):
    items: list[Item[Question]] = field(default_factory=list)
    """The last one is on show. Undoing puts one on top."""
    past: list[tuple[Item[Question], Undo | None]] = field(default_factory=list)


class Deck(Generic[Question]):
    """Only the order of asking lives here. Answers are on disk, so a restart loses none."""

    def __init__(self, choose: Callable[[int], list[Item[Question]]], batch: int) -> None:
        self._choose, self._batch = choose, batch
        self._lock = threading.Lock()
        self._waiting: deque[Item[Question]] = deque()
        self._hands: defaultdict[str, _Hand[Question]] = defaultdict(_Hand)
        self._dealt: set[str] = set()
        self._answered = 0

    def current(self, speaker: str) -> Item[Question] | None:
        """The same item until the speaker settles it. None when there is nothing left to ask."""
        with self._lock:
            hand = self._hands[speaker]
            if not hand.items and not self._waiting:
                # Those skipped or held have no answer, so they are chosen again.
                chosen = self._choose(self._batch + len(self._dealt) - self._answered)
                self._waiting.extend(item for item in chosen if item.key not in self._dealt)
            if not hand.items and self._waiting:
                hand.items.append(self._waiting.popleft())
                self._dealt.add(hand.items[-1].key)
            return hand.items[-1] if hand.items else None

    def settle(self, speaker: str, key: str, save: Callable[[Question], Undo] | None) -> None:
        """Save an answer or, without `save`, skip. If saving fails, the item stays on show."""
        with self._lock:
            hand = self._in_step(speaker, key)
            if not hand.items:
                raise OutOfStepError("There is no question to answer.")
            undo = save(hand.items[-1].question) if save else None
            hand.past.append((hand.items.pop(), undo))
            self._answered += undo is not None

    def undo(self, speaker: str, key: str) -> None:
        """Take back the last answer or skip, and show its item in place of `key`."""
        with self._lock:
            hand = self._in_step(speaker, key)
            if not hand.past:
                raise OutOfStepError("There is nothing to undo.")
            item, undo = hand.past[-1]
            if undo:
                undo()
                self._answered -= 1
            hand.past.pop()
            hand.items.append(item)

    def can_undo(self, speaker: str) -> bool:
        return bool(self._hands[speaker].past)

    def drop_waiting(self) -> None:
        with self._lock:
            self._waiting.clear()

    def _in_step(self, speaker: str, key: str) -> _Hand[Question]:
        hand = self._hands[speaker]
        if key != (hand.items[-1].key if hand.items else ""):
            raise OutOfStepError("The page was out of date, so that last step was not used.")
        return hand


def key_of(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
