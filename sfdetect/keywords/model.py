"""The keyword model: a text has the types whose keywords it contains."""

from collections.abc import Iterable, Sequence

import numpy as np

from sfdetect.keywords.bootstrap import ensure_learned_keywords
from sfdetect.keywords.build import load_keywords
from sfdetect.keywords.lists import LEARNED_KEYWORDS, Keyword, read_keywords
from sfdetect.keywords.spotting import Match, Spotter
from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.project import Project
from sfdetect.project.inputs import load_dictionary
from sfdetect.records import SCORE_DECIMALS, Evidence, Frame, Predictions
from sfdetect.resources import common_english_words
from sfdetect.situations import describe
from sfdetect.text import symbols, tokens

# With a smaller share of known words, finding no keyword says nothing about a text.
_READABLE_SHARE = 0.2
# Types where delay costs lives come first at equal scores.
_WITHOUT_DANGER = 0.8


class KeywordModel:
    """One keyword of a type scores 0.5, and each further one halves the rest."""

    def __init__(
        self,
        type_names: Sequence[str],
        english: Iterable[Keyword],
        target: Iterable[Keyword],
        dictionary: Dictionary,
    ) -> None:
        self.type_names = tuple(type_names)
        english = [keyword._replace(gloss=keyword.phrase) for keyword in english]
        target = list(target)
        self._english, self._target = Spotter(english), Spotter(target)
        self._english_words = common_english_words() | _words_of(k.phrase for k in english)
        # Crowd-made dictionaries often copy the English, which says nothing about the language.
        self._target_words = _words_of(
            [entry for meaning, entry in dictionary.pairs if entry != meaning]
            + [keyword.phrase for keyword in target if keyword.phrase != keyword.gloss]
        )

    def predict(self, texts: Iterable[str]) -> Predictions:
        texts = list(texts)
        column_of = {name: column for column, name in enumerate(self.type_names)}
        hits = np.zeros((len(texts), len(self.type_names)), np.float32)
        unread = np.zeros(len(texts), np.bool_)
        for row, text in enumerate(texts):
            matches, unread[row] = self._read(symbols(text))
            for keyword in {match.keyword for match in matches}:
                hits[row, column_of[keyword.type]] += 1
        scores = (1 - 0.5**hits).astype(np.float32)
        weights = [1 if describe(name).danger else _WITHOUT_DANGER for name in self.type_names]
        priority = (scores * np.array(weights, np.float32)).max(axis=1, initial=0)
        answered = np.zeros(len(texts), np.bool_)
        return Predictions(
            texts, self.type_names, scores, hits > 0, priority, unread, answered, self._explain
        )

    def _read(self, symbols: list[str]) -> tuple[list[Match], bool]:
        """A text's matches in the language that most of it is in, and whether it is unread."""
        words = [symbol for symbol in symbols if symbol and not symbol.isdigit()]
        in_english = sum(map(self._english_words.__contains__, words))
        in_target = sum(map(self._target_words.__contains__, words))
        matches = (self._english if in_english > in_target else self._target).find(symbols)
        if not matches and in_english == in_target:
            matches = self._english.find(symbols)
        return matches, not matches and max(in_english, in_target) < _READABLE_SHARE * len(words)

    def _explain(self, predictions: Predictions) -> list[tuple[Frame, ...]]:
        rows = zip(predictions.texts, predictions.chosen, predictions.scores, strict=True)
        return [
            self._frames(text, chosen, scores) if chosen.any() else ()
            for text, chosen, scores in rows
        ]

    def _frames(self, text: str, chosen: np.ndarray, scores: np.ndarray) -> tuple[Frame, ...]:
        spans = list(tokens(text))
        evidence: dict[str, list[Evidence]] = {name: [] for name in self.type_names}
        for match in self._read([span.symbol for span in spans])[0]:
            start, end = spans[match.start].start, spans[match.end - 1].end
            found = Evidence(start, end, text[start:end], match.keyword.gloss)
            evidence[match.keyword.type].append(found)
        return tuple(
            Frame(name, round(float(score), SCORE_DECIMALS), tuple(evidence[name]))
            for name, is_chosen, score in zip(self.type_names, chosen, scores, strict=True)
            if is_chosen
        )


def _words_of(phrases: Iterable[str]) -> set[str]:
    return {word for phrase in phrases for word in phrase.split()}


def load_keyword_model(project: Project, bootstrapped: bool | None = None) -> KeywordModel:
    """The project's keyword model. By default it has bootstrapping's keywords once that has run."""
    type_names, english, target = load_keywords(project)
    if project.path(LEARNED_KEYWORDS).exists() if bootstrapped is None else bootstrapped:
        target += read_keywords(ensure_learned_keywords(project), type_names)
    return KeywordModel(type_names, english, target, load_dictionary(project))
