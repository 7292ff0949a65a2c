"""Learning a new type from its name, a few examples, and the unlabelled text as NULL."""

import logging
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc

from sfdetect.errors import InputError, ProjectError
from sfdetect.fewshot.new_types.bags import Bags, read_bags
from sfdetect.fewshot.new_types.tagging import Detector, Floats, Space
from sfdetect.lexicon.english import encode_english, unit_rows
from sfdetect.lexicon.learning import count_texts_with, shareable
from sfdetect.model.cnn import Cnn
from sfdetect.project.type_definitions import Definition, marked_phrases
from sfdetect.situations import describe
from sfdetect.text import words
from sfdetect.text.passages import sample_passages

logger = logging.getLogger(__name__)

_MOST_PASSAGES = 20_000
_COMPARED_PASSAGES = 200
_NAME_WEIGHT = 0.5
_SHARPNESS = 10
_COMMONNESS_PENALTY = 0.5
_CLEAREST = 0.998
_EXAMPLES_SAY = 0.25
_LOWEST_THRESHOLD = 0.35
_CUE_CHANCE = 1e-5
_COMMONEST_CUE = 0.03
_CUE_SHARE = 0.4


class TypeLearner:
    """Holds what all of a project's new types share."""

    def __init__(self, model: Cnn, unlabelled: Sequence[str], metric: Floats) -> None:
        self._model = model
        self._passages = sample_passages(unlabelled, _MOST_PASSAGES)
        if not self._passages:
            raise ProjectError("A new type needs unlabelled text. Add some to the settings.")
        members, vocabulary, vectors = read_bags(model, self._passages)
        counts = np.bincount(np.concatenate(members), minlength=len(vocabulary))
        origin = np.average(unit_rows(vectors), axis=0, weights=counts).astype(np.float32)
        english = model.arrays["vectors"][len(model.lexicon.glosses) :]
        full_length = np.median(np.linalg.norm(english, axis=1))[None]
        space = Space(origin, metric, full_length, rivals=np.empty(0, np.float32))
        labels = read_bags(
            model, [" ".join(describe(name).labels) for name in model.card.type_names]
        )
        rivals = [space.place(labels.vectors[own]).sum(axis=0) for own in labels.members]
        self._space = space._replace(rivals=unit_rows(np.array(rivals)))
        self._null = Bags(members, vocabulary, self._space.place(vectors))
        self._counts = count_texts_with(self._passages)

    def learn(self, name: str, definition: Definition) -> Detector:
        examples = read_bags(self._model, definition.examples)
        examples = examples._replace(vectors=self._space.place(examples.vectors))
        meanings = [self._meaning(text) for text in (describe(name).title, definition.description)]
        named = unit_rows(meanings[0] + meanings[1])
        finder = _TriggerFinder(examples, definition.examples, named, self._usual(examples.vectors))
        everyone = np.arange(len(examples.members))
        prototype, cues = finder.prototype(everyone), self._cues(definition.examples)
        if not (examples.vectors.any() or named.any() or cues):
            raise InputError(
                f"The dictionary knows no word of {name} or its examples. "
                "Add examples in English, or a --description."
            )
        left_out = [
            self._space.similarities(
                examples.vectors[own], finder.prototype(np.delete(everyone, example))
            ).max()
            for example, own in enumerate(examples.members)
        ]
        return Detector(self._space, prototype, self._threshold(prototype, left_out), cues)

    def _meaning(self, phrase: str) -> Floats:
        """A unit vector for a name or a description; zeros if nothing is known of it."""
        lexicon, vectors = self._model.lexicon, self._model.arrays["vectors"]
        folded = words(phrase)
        # Only the default preset's vectors lie in the English encoder's space.
        is_encodable = self._model.card.training["choices"]["preset"] != "paper"
        if len(folded) == 1 and folded[0] in lexicon.english_rows:
            vector = vectors[lexicon.english_rows[folded[0]]]
        elif is_encodable and folded and self._is_english(folded):
            vector = encode_english([" ".join(folded)])[0, : vectors.shape[1]]
        else:
            read = read_bags(self._model, [phrase])
            placed = self._space.place(read.vectors[read.members[0]])
            return unit_rows((1 - self._usual(placed)) ** 4 @ placed)
        return unit_rows(self._space.place(vector[None])[0])

    def _is_english(self, folded: list[str]) -> bool:
        """A rare English word is unknown to the lexicon, so only known words count."""
        lexicon = self._model.lexicon
        known = [word for word in folded if word in lexicon.glosses or word in lexicon.english_rows]
        return "".join(folded).isascii() and lexicon.entries(known).leanings().sum() >= 0

    def _usual(self, placed: Floats) -> Floats:
        """How well an ordinary message matches each of these words."""
        members = self._null.members[:_COMPARED_PASSAGES]
        matches = [(self._null.vectors[own] @ placed.T).max(axis=0) for own in members]
        return np.clip(matches, 0, None).mean(axis=0)

    def _threshold(self, prototype: Floats, left_out: Sequence[float]) -> float:
        """Midway from an ordinary message to the clearest, drawn towards unseen examples."""
        by_word = self._space.similarities(self._null.vectors, prototype)
        similarities = [by_word[own].max() for own in self._null.members]
        midway = np.quantile(similarities, [0.5, _CLEAREST]).mean()
        drawn = midway + _EXAMPLES_SAY * (np.median(left_out) - midway)
        return max(float(drawn), _LOWEST_THRESHOLD)

    def _cues(self, examples: Sequence[str]) -> tuple[str, ...]:
        """Words marked singly, and rare target words that the examples share beyond chance."""
        lexicon, counts = self._model.lexicon, count_texts_with(examples)
        leanings = lexicon.leanings(counts)
        shared = [
            word
            for word in shareable(counts)
            if counts[word] >= _CUE_SHARE * len(examples)
            and leanings[word] < 0
            and self._share_with(word) < _COMMONEST_CUE
            and bdtrc(counts[word] - 1, len(examples), self._share_with(word)) < _CUE_CHANCE
        ]
        phrases = [phrase for example in examples for phrase in marked_phrases(example)]
        marked = {phrase[0] for phrase in phrases if len(phrase) == 1}
        public = {*shareable(counts), *lexicon.glosses, *lexicon.english}
        for word in sorted(marked - public):
            logger.warning(
                'The model keeps no word of a single message, and none with digits, so "%s" is '
                "not a cue. A second example with a word makes it one.",
                word,
            )
        return tuple(sorted({*shared, *(marked & public)}))

    def _share_with(self, word: str) -> float:
        return (self._counts[word] + 1) / (len(self._passages) + 1)


class _TriggerFinder:
    """Attention over each example's words: a trigger is like the name and the other examples."""

    def __init__(self, examples: Bags, texts: Sequence[str], named: Floats, usual: Floats) -> None:
        self._vectors, self._named = examples.vectors, named
        self._appeal = examples.vectors @ named - _COMMONNESS_PENALTY * usual
        matches = [(self._vectors[own] @ self._vectors.T).max(axis=0) for own in examples.members]
        self._echoes = np.clip(matches, 0, None) - usual
        self._candidates = []
        for text, own in zip(texts, examples.members, strict=True):
            marked = {word for phrase in marked_phrases(text) for word in phrase}
            is_marked = np.array([examples.words[word] in marked for word in own])
            self._candidates.append(own[is_marked] if is_marked.any() else own)

    def prototype(self, examples: NDArray[np.int64]) -> Floats:
        """The direction of the name and of these examples' triggers."""
        echoes, triggers = self._echoes[examples].sum(axis=0), []
        for example in examples:
            own = self._candidates[example]
            agreement = (echoes[own] - self._echoes[example, own]) / max(len(examples) - 1, 1)
            attention = np.exp(_SHARPNESS * (self._appeal[own] + agreement))
            triggers.append(attention @ self._vectors[own] / attention.sum())
        return unit_rows(_NAME_WEIGHT * self._named + np.mean(triggers, axis=0))
