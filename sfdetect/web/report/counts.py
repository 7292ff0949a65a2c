"""The report's counts. They hold no word of any message."""

from collections import Counter
from dataclasses import dataclass, field

from sfdetect.formats.results import Result

_HOUR_LENGTH = len("2024-03-04T09")


@dataclass
class Tally:
    """Messages, counted by their combination of types."""

    combinations: Counter[tuple[str, ...]] = field(default_factory=Counter)

    @property
    def messages(self) -> int:
        return self.combinations.total()

    @property
    def typed(self) -> int:
        return self.messages - self.combinations[()]

    def by_type(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for types, count in self.combinations.items():
            counts.update(dict.fromkeys(types, count))
        return counts


@dataclass(kw_only=True)
class PlaceTally(Tally):
    name: str
    latitude: float | None
    longitude: float | None
    urgent: int = 0


@dataclass
class Counts(Tally):
    urgent: Tally = field(default_factory=Tally)
    """Counts only the types whose frames are urgent."""
    judges_urgency: bool = False
    unread: int = 0
    judges_unread: bool = False
    empty: int = 0
    """Rows without text, such as a table's footer. They are in no other count."""
    answered: int = 0
    placed: int = 0
    places: dict[str, PlaceTally] = field(default_factory=dict)
    hours: dict[str, Tally] = field(default_factory=dict)
    """Keyed by the start of each date as written, up to the hour."""

    def add(self, result: Result) -> None:
        if result.text is not None and not result.text.strip():
            self.empty += 1
            return
        self.combinations[result.types] += 1
        self.answered += result.answered
        if result.unread is not None:
            self.judges_unread = True
            self.unread += result.unread
        if result.date:
            hour = result.date[:_HOUR_LENGTH]
            if hour not in self.hours:
                self.hours[hour] = Tally()
            self.hours[hour].combinations[result.types] += 1
        if result.frames:
            self._add_frames(result)

    def _add_frames(self, result: Result) -> None:
        urgent: tuple[str, ...] = ()
        at_place: dict[str, tuple[str, ...]] = {}
        urgent_at = set()
        for frame in result.frames:
            self.judges_urgency |= frame.urgent is not None
            if frame.urgent:
                urgent += (frame.type,)
            if place := frame.place:
                at_place[place.id] = (*at_place.get(place.id, ()), frame.type)
                if frame.urgent:
                    urgent_at.add(place.id)
                if place.id not in self.places:
                    self.places[place.id] = PlaceTally(
                        name=place.name, latitude=place.latitude, longitude=place.longitude
                    )
        if urgent:
            self.urgent.combinations[urgent] += 1
        self.placed += bool(at_place)
        for id, types in at_place.items():
            self.places[id].combinations[types] += 1
            self.places[id].urgent += id in urgent_at
