"""Starting a project."""

import logging
import os
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from sfdetect.errors import InputError, ProjectError
from sfdetect.files import PathLike, as_path, replacing
from sfdetect.formats.dictionaries import read_dictionary
from sfdetect.formats.labelled import read_labelled
from sfdetect.formats.language_codes import normalise
from sfdetect.formats.messages import Messages, read_messages
from sfdetect.formats.references import read_reference
from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.gatitos import fetch_dictionary
from sfdetect.pipeline.checks import Checked, check_corpus, check_dictionary, count_words, summarise
from sfdetect.project import SETTINGS_FILE, Project, Settings
from sfdetect.project.inputs import DATE_ORDERS, types_of
from sfdetect.project.settings import write_settings
from sfdetect.situations import builtin_types

logger = logging.getLogger(__name__)

_OWNER_ONLY = 0o700


def init(
    folder: PathLike,
    *,
    language: str,
    texts: Sequence[PathLike] | PathLike,
    dictionaries: Sequence[PathLike] | PathLike = (),
    text_column: str | None = None,
    id_column: str | None = None,
    day_first: bool | None = None,
    english: PathLike | None = None,
    eval: PathLike | None = None,
    reference: PathLike | None = None,
    gazetteer: PathLike | None = None,
    country: str | None = None,
) -> Project:
    """Check the inputs, then make a project for them, or point an existing one at them."""
    folder, language = as_path(folder), normalise(language)
    text_files, given_lists = _paths(texts), _paths(dictionaries)
    exists = (folder / SETTINGS_FILE).exists()
    if exists and (earlier := Project(folder).settings.language) != language:
        raise ProjectError(f"{folder} is a project for the language {earlier}. Use another folder.")
    if gazetteer and country:
        raise InputError("Give --gazetteer or --country, not both.")
    if reference and not eval:
        raise InputError("--reference needs --eval, the texts that it labels.")
    lists = given_lists or [fetch_dictionary(language)]
    messages = [
        read_messages(file, text_column=text_column, day_first=day_first, strict=False)
        for file in text_files
    ]
    for first in messages[:1]:  # Further text need not have the same columns.
        first.id_column, first.strict = id_column, True
    checked = _check(language, lists, messages, english)
    if reference:
        read_reference(as_path(reference))
    if gazetteer or country:
        from sfdetect.formats.gazetteers import check_country, read_gazetteer

        read_gazetteer(as_path(gazetteer)) if gazetteer else check_country(country or "")

    make_private(folder)
    if not given_lists:
        lists = [keep_in(folder, lists[0])]
    write_settings(folder / SETTINGS_FILE, {"language": language})
    project = Project(folder)
    single = {"english": english, "eval": eval, "reference": reference, "gazetteer": gazetteer}
    settings = replace(
        Settings(language, text_column=text_column or "", country=country or ""),
        id_column=id_column or "",
        dates=next((name for name, order in DATE_ORDERS.items() if order is day_first), ""),
        dictionaries=tuple(map(project.setting_for, lists)),
        texts=tuple(map(project.setting_for, text_files)),
        **{name: project.setting_for(as_path(file)) for name, file in single.items() if file},
    )
    project.remember(None, **vars(settings))
    for file in filter(None, [*lists, *text_files, *single.values()]):
        project.input(project.setting_for(as_path(file)))  # The copy lets the project move.
    _report(checked)
    return project


def _paths(given: Sequence[PathLike] | PathLike) -> list[Path]:
    return list(map(as_path, [given] if isinstance(given, str | os.PathLike) else given))


def make_private(folder: Path) -> None:
    folder.mkdir(_OWNER_ONLY, parents=True, exist_ok=True)
    folder.chmod(_OWNER_ONLY)


def keep_in(folder: Path, file: Path) -> Path:
    """The project's own copy of a file, which a person may then edit."""
    copy = folder / "inputs" / file.name
    if not copy.exists():
        with replacing(copy) as partial:
            shutil.copyfile(file, partial)
    return copy


def keep_stream(folder: Path, stream: BinaryIO) -> Path:
    """Piped messages as a file in the project, since training reads them more than once."""
    make_private(folder)
    with replacing(folder / "inputs" / "piped") as partial, partial.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return folder / "inputs" / "piped"


def _check(
    language: str,
    dictionaries: list[Path],
    messages: list[Messages],
    english: PathLike | None,
) -> Checked:
    texts = [text for file in messages for batch in file for text in batch.texts if text.strip()]
    counts = count_words(texts)
    if not counts:
        raise InputError("The text holds no words. Give --text a file of messages in the language.")
    pairs = []
    for file in dictionaries:
        own = read_dictionary(file, language)
        # A short list beside a real dictionary is too little to judge.
        if len(dictionaries) == 1 or len(own) > 100:
            check_dictionary(str(file), Dictionary(own), counts, language)
        pairs += own
    type_names = tuple(builtin_types())
    if english:
        check_corpus(corpus := read_labelled(as_path(english)))
        type_names = types_of(corpus)
    return summarise(Dictionary(pairs), counts, len(texts), type_names)


def _report(checked: Checked) -> None:
    logger.info(
        "%s texts. The dictionary has %s pairs, and lists %.0f%% of the words in exactly the "
        "spelling that the texts use.",
        f"{checked.texts:,}",
        f"{checked.pairs:,}",
        100 * checked.coverage,
    )
    if missing := checked.missing_crisis_words:
        logger.info(
            "It lacks %d of %d key words: %s. A speaker can add them: `sfdetect keywords ask`.",
            len(missing),
            checked.crisis_words,
            ", ".join(missing),
        )
