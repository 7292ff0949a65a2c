"""A speaker's words: what to ask, and keeping the verdicts in `speaker/words.tsv`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sfdetect.errors import InputError
from sfdetect.formats.dictionaries import split_glosses
from sfdetect.formats.tables import write_table
from sfdetect.lexicon.dictionary import entry_form
from sfdetect.project import Project
from sfdetect.project.layout import SPEAKER_WORDS
from sfdetect.project.speaker_words import COLUMNS, WordVerdict, read_words
from sfdetect.speaker.records import Recorded

_LOCK = "words-lock"
_NO_WORD = ("n/a", "?", "don't know", "dont know", "unknown", "not sure")


@dataclass(frozen=True)
class WordQuestion:
    task: Literal["translate", "explain", "check"]
    """`translate` the English, `explain` the target word in English, or `check` the pair."""
    english: str
    target: str
    sense: str = ""
    """In English, the situation that the word is wanted for."""
    example: str = ""
    """A sentence with the word: in English for `translate`, else from a message."""

    def verdicts(self, typed: str = "", correct: bool | None = None) -> list[WordVerdict]:
        """What a reply amounts to. `typed` is the missing side or, for `check`, better English."""
        if self.task == "translate":
            return pairs_in(self.english, typed)
        judged = [] if correct is None else pairs_in(self.english, self.target, correct)
        return judged + pairs_in(typed, self.target)


def pairs_in(english: str, target: str, correct: bool = True) -> list[WordVerdict]:
    """A verdict for each pair, where either side may list alternatives: `dlo, dlo potab`."""
    return [
        WordVerdict(e, t, correct) for e in _alternatives(english) for t in _alternatives(target)
    ]


def _alternatives(cell: str) -> list[str]:
    parts = [] if cell.strip().lower() in _NO_WORD else split_glosses(cell)
    return [" ".join(part.split()) for part in parts if entry_form(part)]


def record_words(project: Project, verdicts: Iterable[WordVerdict]) -> Recorded:
    """Keep verdicts for every later rebuild. The latest one on a pair stands."""
    given = by_pair(verdicts)
    if not all(map(all, given)):
        raise InputError("A verdict needs both an English word and its translation.")
    with project.locked(_LOCK):
        kept = by_pair(read_words(project))
        changed = {
            pair: verdict
            for pair, verdict in given.items()
            if pair not in kept or kept[pair].correct != verdict.correct
        }
        if changed:
            _write(project, (kept | changed).values())
    corrected = len(changed.keys() & kept.keys())
    return Recorded(len(changed) - corrected, corrected, len(given) - len(changed))


def forget_words(project: Project, verdicts: Iterable[WordVerdict]) -> int:
    """Undo those of the verdicts that stand, so that the dictionary decides again. Count them."""
    with project.locked(_LOCK):
        kept = by_pair(read_words(project))
        gone = {
            pair
            for pair, verdict in by_pair(verdicts).items()
            if pair in kept and kept[pair].correct == verdict.correct
        }
        if gone:
            _write(project, [verdict for pair, verdict in kept.items() if pair not in gone])
    return len(gone)


def by_pair(verdicts: Iterable[WordVerdict]) -> dict[tuple[str, str], WordVerdict]:
    return {(entry_form(one.english), entry_form(one.target)): one for one in verdicts}


def _write(project: Project, verdicts: Iterable[WordVerdict]) -> None:
    rows = [(english, target, "yes" if correct else "no") for english, target, correct in verdicts]
    write_table(project.path(SPEAKER_WORDS), COLUMNS, rows)
