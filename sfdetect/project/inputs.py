"""Reading what a project was given: its dictionaries, unlabelled text and English corpus."""

from pathlib import Path

from sfdetect.formats.dictionaries import read_dictionary
from sfdetect.formats.labelled import LabelledText, read_labelled
from sfdetect.formats.messages import Messages, read_messages
from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.project.folder import Project
from sfdetect.project.layout import SPEAKER_WORDS
from sfdetect.project.speaker_words import read_words
from sfdetect.resources import corpus_files
from sfdetect.situations import in_order

DATE_ORDERS = {"day-first": True, "month-first": False}


def dictionary_files(project: Project) -> list[Path]:
    """Every file that `load_dictionary` reads, for a stage to depend on."""
    return [*map(project.input, project.settings.dictionaries), project.path(SPEAKER_WORDS)]


def text_files(project: Project) -> list[Path]:
    return [project.input(setting) for setting in project.settings.texts]


def english_files(project: Project) -> list[Path]:
    own = project.settings.english
    return [project.input(own)] if own else corpus_files()


def load_dictionary(project: Project) -> Dictionary:
    *files, _ = dictionary_files(project)
    pairs = [pair for file in files for pair in read_dictionary(file, project.settings.language)]
    verdicts = read_words(project)
    return Dictionary(
        pairs,
        confirmed=[(one.english, one.target) for one in verdicts if one.correct],
        struck=[(one.english, one.target) for one in verdicts if not one.correct],
    )


def read_own(project: Project, file: Path) -> Messages:
    """A file of messages, with the columns and dates that the project was told to expect."""
    settings = project.settings
    return read_messages(
        file,
        text_column=settings.text_column or None,
        id_column=settings.id_column or None,
        day_first=DATE_ORDERS.get(settings.dates),
        strict=False,
    )


def load_messages(project: Project) -> list[tuple[str, str]]:
    """The id and text of each unlabelled message that is not blank."""
    own = [read_own(project, file) for file in text_files(project)]
    for further in own[1:]:  # News or older exports need not have the same ids.
        further.id_column = None
    return [
        message
        for messages in own
        for batch in messages
        for message in zip(batch.ids, batch.texts, strict=True)
        if message[1].strip()
    ]


def load_texts(project: Project) -> list[str]:
    """The distinct unlabelled texts."""
    return list(dict.fromkeys(text for _, text in load_messages(project)))


def load_english(project: Project) -> list[LabelledText]:
    return [row for file in english_files(project) for row in read_labelled(file)]


def types_of(corpus: list[LabelledText]) -> tuple[str, ...]:
    """The set of types is whatever the English corpus has examples of."""
    return in_order(name for row in corpus for name in row.types)
