"""Keeping out of a speaker's words what is no word.

An exported model holds these words, so a message among them would leave with it.
"""

import logging
from functools import cached_property
from pathlib import Path

from sfdetect.errors import InputError
from sfdetect.formats.cells import count_words
from sfdetect.formats.dictionaries import split_glosses
from sfdetect.lexicon.dictionary import entry_form
from sfdetect.project import Project
from sfdetect.project.inputs import load_dictionary, load_texts
from sfdetect.project.speaker_words import WordVerdict
from sfdetect.text.private import mask_contacts

logger = logging.getLogger(__name__)

_LONGEST_PHRASE = 8
_LONGEST_SAYING = 3
"""In words. A message as short as "no clean water" is also an ordinary phrase."""
_MOST_STRAY_SHARE = 0.1
_KNOWING = {"know", "to know", entry_form("don't know"), "understand"}


class MessageScreen:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _messages(self) -> set[str]:
        return set(map(entry_form, load_texts(self._project)))

    def refuse(self, cell: str, where: str) -> None:
        """Raise if what a speaker typed is a message, or lists one."""
        if any(map(self._is_message, split_glosses(cell))) or self._is_quoted(cell):
            raise InputError(
                f'{where} has "{cell.strip()[:40]}", which looks like a message. Write a word or '
                f"a phrase of up to {_LONGEST_PHRASE} words, without phone numbers or addresses."
            )

    def phrases(self, pairs: list[tuple[str, str]], path: Path) -> list[tuple[str, str]]:
        """A word list without its few sentences. One with many is no word list."""
        kept = [pair for pair in pairs if not any(map(self._is_message, pair))]
        stray = len(pairs) - len(kept)
        if stray > len(pairs) * _MOST_STRAY_SHARE:
            raise InputError(
                f"{path} holds messages or sentences, and an exported model would give them away. "
                f"Keep only words and phrases of up to {_LONGEST_PHRASE} words. For messages with "
                "their types, use `sfdetect review import`."
            )
        if stray:
            logger.warning("Pairs left out because they look like messages: %s.", f"{stray:,}")
        return kept

    def _is_message(self, text: str) -> bool:
        return (
            count_words(entry_form(text)) > _LONGEST_PHRASE
            or mask_contacts(text) != text
            or self._is_quoted(text)
        )

    def _is_quoted(self, text: str) -> bool:
        form = entry_form(text)
        return count_words(form) > _LONGEST_SAYING and form in self._messages


def without_shrugs(project: Project, verdicts: list[WordVerdict]) -> list[WordVerdict]:
    """Leave out "don't know" in the speaker's language.

    Repetition alone does not show it, since one word often translates ten English keywords. The
    dictionary must also say that the reply is about knowing, and that the questions were not.
    """
    questions: dict[str, set[str]] = {}
    for english, target in ((entry_form(v.english), entry_form(v.target)) for v in verdicts):
        questions.setdefault(target, set()).add(english)
        questions.setdefault(english, set()).add(target)
    repeated = [reply for reply, asked in questions.items() if len(asked) > 1]
    senses = load_dictionary(project).to_english if repeated else {}

    def is_about_knowing(phrase: str) -> bool:
        parts = (phrase, *phrase.split())
        return any(not _KNOWING.isdisjoint((part, *senses.get(part, ()))) for part in parts)

    shrugs = {
        reply
        for reply in repeated
        if is_about_knowing(reply) and not any(map(is_about_knowing, questions[reply]))
    }
    for reply in sorted(shrugs):
        logger.warning(
            'Left out "%s", given for %d words: it seems to mean "don\'t know". If it is a '
            "translation, add it to speaker/words.tsv.",
            reply,
            len(questions[reply]),
        )
    return [v for v in verdicts if shrugs.isdisjoint(map(entry_form, (v.english, v.target)))]
