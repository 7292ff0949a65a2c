"""Whether unlabelled text uses a form as it uses the names of places."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from sfdetect.places.finder import PlaceFinder
from sfdetect.places.spelling import letters
from sfdetect.places.table import Site
from sfdetect.text import SENTENCE_END, symbols

MIN_SAFE_MENTIONS = 20
MIN_COUNT = 3
MIN_LEAD_LIFT = 3
MIN_BOUND_SHARE = 0.3


class Usage:
    """Compares the words before each form with those before the names that are beyond doubt."""

    def __init__(
        self, finder: PlaceFinder, texts: Sequence[str], is_safe: Callable[[str], bool]
    ) -> None:
        self._before: dict[str, Counter[str]] = defaultdict(Counter)
        self._after: dict[str, Counter[str]] = defaultdict(Counter)
        self._variants: dict[str, set[str]] = defaultdict(set)
        self._everywhere: Counter[str] = Counter()
        safe: dict[Site, Counter[str]] = defaultdict(Counter)
        for text in texts:
            found = symbols(text)
            self._everywhere.update(found)
            padded = [*found, SENTENCE_END]
            for reading, first, last in finder.mentions(text):
                written = letters(found[first : last + 1])
                self._before[written][padded[first - 1]] += 1
                self._after[written][padded[last + 1]] += 1
                if not reading.exact:
                    for name in reading.names:
                        self._variants[name.letters].add(written)
                if reading.site and not reading.doubtful and is_safe(written):
                    safe[reading.site][padded[first - 1]] += 1
        self._learn_leads(list(safe.values()))

    def _learn_leads(self, contexts: Sequence[Counter[str]]) -> None:
        """Find the words, such as "in" or "live", that lead up to places.

        Each must lead to two of them, or a word mistaken for a name would vouch for itself.
        """
        before_safe, places = Counter[str](), Counter[str]()
        for context in contexts:
            before_safe.update(context)
            places.update(context.keys())
        mentions, size = before_safe.total(), self._everywhere.total()
        self._leads = {
            word
            for word, count in before_safe.items()
            if word != SENTENCE_END
            and count >= MIN_COUNT
            and places[word] > 1
            and count * size >= MIN_LEAD_LIFT * mentions * self._everywhere[word]
        }
        self._if_led = self._if_not_led = 0.0
        if mentions >= MIN_SAFE_MENTIONS and self._leads:
            for_places = sum(before_safe[word] for word in self._leads) / (mentions + 1)
            for_others = sum(self._everywhere[word] for word in self._leads) / size
            self._if_led = math.log(for_places / for_others)
            self._if_not_led = math.log((1 - for_places) / (1 - for_others))

    def evidence(self, written: str) -> float:
        """The log likelihood ratio of a place against any other word."""
        return sum(
            count * (self._if_led if word in self._leads else self._if_not_led)
            for word, count in self._before.get(written, {}).items()
        )

    def variants(self, written: str) -> set[str]:
        """The other forms in the text that were taken for this name."""
        return self._variants.get(written, set())

    def bound_followers(self, written: str) -> list[str]:
        """Words that so often come after this form that the two make one name."""
        return [
            word
            for word, count in self._after.get(written, {}).items()
            if count >= max(MIN_COUNT, MIN_BOUND_SHARE * self._everywhere[word])
        ]
