"""What the report takes from the project, if there is one."""

import json
from typing import Any

from sfdetect.errors import ModelError
from sfdetect.places.table import PLACES_FILE, read_places
from sfdetect.project import Project
from sfdetect.project.layout import MODEL, MODEL_FILE


def training(project: Project | None) -> dict[str, Any]:
    if project is None or not (path := project.path(MODEL, MODEL_FILE)).exists():
        return {}
    try:
        return json.loads(path.read_text(encoding="utf-8")).get("training", {})
    except ValueError as error:
        raise ModelError(f"{path} is damaged. Run `sfdetect train` again.") from error


def language(project: Project | None) -> str:
    from sfdetect.formats.language_codes import language_name

    return language_name(project.settings.language) if project and project.settings.language else ""


def landmarks(project: Project | None) -> set[tuple[float, float]]:
    if project is None or not project.path(PLACES_FILE).exists():
        return set()
    sites = (row.site for row in read_places(project.path(PLACES_FILE)) if row.site)
    return {
        (site.latitude, site.longitude)
        for site in sites
        if site.latitude is not None and site.longitude is not None
    }
