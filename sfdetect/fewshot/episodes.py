"""Drawing N+1-way K-shot episodes from any list of labels."""

import random
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from sfdetect.errors import InputError


@dataclass(frozen=True)
class Episode:
    """`rows[c]` holds positions labelled `types[c]`: `shots` supports, then the queries."""

    types: tuple[Hashable, ...]
    rows: Tensor
    shots: int

    @property
    def support(self) -> Tensor:
        return self.rows[:, : self.shots]

    @property
    def query(self) -> Tensor:
        return self.rows[:, self.shots :]


class EpisodeSampler:
    """Draws `ways` types uniformly, then instances of each.

    If some label equals `null`, it is an extra type and comes first in every episode.
    `rows` limits the draw to those positions in `labels`.
    """

    def __init__(
        self,
        labels: Sequence[Hashable],
        ways: int,
        shots: int,
        queries: int = 4,
        *,
        null: Hashable = None,
        rows: Sequence[int] | None = None,
        seed: int = 0,
    ) -> None:
        self.pools: dict[Hashable, list[int]] = {}
        for row in range(len(labels)) if rows is None else rows:
            self.pools.setdefault(labels[row], []).append(row)
        self.has_null = null in self.pools
        self.event_types = [label for label in self.pools if label != null]
        if ways > len(self.event_types):
            raise InputError(
                f"An episode of {ways} types cannot be drawn from {len(self.event_types)}. "
                "Ask for fewer ways."
            )
        self.ways, self.shots, self.queries = ways, shots, queries
        self._always = (null,) if self.has_null else ()
        self._random = random.Random(seed)
        self._latest: dict[Hashable, list[int]] = {}

    def draw(self) -> Episode:
        types = self._draw_types()
        return self._episode(types, [self._sample(label, 1) for label in types])

    def draw_pair(self, memory: bool = True) -> tuple[Episode, Episode]:
        """Two tasks over the same types.

        With `memory`, the second holds each type's samples from the last first task that had
        it. Without, and for a type's first appearance, a double draw is halved.
        """
        types = self._draw_types()
        size = self.shots + self.queries
        first, second = [], []
        for label in types:
            if memory and label in self._latest:
                drawn = self._sample(label, 1) + self._latest[label]
            else:
                drawn = self._sample(label, 2)
            self._latest[label] = drawn[:size]
            first.append(drawn[:size])
            second.append(drawn[size:])
        return self._episode(types, first), self._episode(types, second)

    def _draw_types(self) -> tuple[Hashable, ...]:
        return (*self._always, *self._random.sample(self.event_types, self.ways))

    def _sample(self, label: Hashable, tasks: int) -> list[int]:
        """Without replacement while the type's instances last, and with it after that."""
        pool, count = self.pools[label], tasks * (self.shots + self.queries)
        drawn = self._random.sample(pool, min(count, len(pool)))
        return drawn + self._random.choices(pool, k=count - len(drawn))

    def _episode(self, types: tuple[Hashable, ...], rows: list[list[int]]) -> Episode:
        return Episode(types, torch.tensor(rows), self.shots)
