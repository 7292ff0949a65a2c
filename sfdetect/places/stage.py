"""The project's table of places."""

import logging
from pathlib import Path

from sfdetect.formats.gazetteers import read_country, read_gazetteer
from sfdetect.places.table import PLACES_FILE, PLACES_FORMAT, write_places
from sfdetect.project import Project
from sfdetect.project.inputs import dictionary_files, load_dictionary, load_texts, text_files

logger = logging.getLogger(__name__)


def ensure_places(project: Project) -> Path | None:
    """`places.tsv`, built if it is missing or stale. None if the project has no places."""
    settings = project.settings
    if not settings.gazetteer and not settings.country:
        return None
    gazetteer = project.input(settings.gazetteer) if settings.gazetteer else None

    def build(path: Path) -> None:
        from sfdetect.places.build import build_places

        entries = read_gazetteer(gazetteer) if gazetteer else read_country(settings.country)
        write_places(path, build_places(entries, load_dictionary(project), load_texts(project)))
        logger.info("Listed %s places in %s.", f"{len(entries):,}", PLACES_FILE)

    depends = {
        "format": PLACES_FORMAT,
        "places": gazetteer or settings.country,
        "dictionaries": dictionary_files(project),
        "texts": text_files(project),
    }
    return project.ensure(PLACES_FILE, depends, build)
