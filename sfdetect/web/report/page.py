"""The report: one HTML file that opens offline and prints well."""

import base64
import hashlib
import json
from dataclasses import dataclass
from datetime import date
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sfdetect import __version__
from sfdetect.errors import InputError, ModelError, OutputError
from sfdetect.evaluation.cooccurrence import cooccurrence
from sfdetect.files import write_text
from sfdetect.formats.results import read_results
from sfdetect.places.table import PLACES_FILE, read_places
from sfdetect.progress import track
from sfdetect.project import Project
from sfdetect.situations import describe, in_order
from sfdetect.web.report.counts import Counts
from sfdetect.web.report.map import build_plot
from sfdetect.web.report.messages import Shortlist
from sfdetect.web.report.timeline import build_timeline

REPORT_FILE = "report.html"
MESSAGES_FILE = "report-confidential.html"
MAX_TYPES = 30
MAX_PLACE_ROWS = 300
# Rows and bytes. With the rest of the page, they stay under 5 MB.
READ_LIMITS = (10_000, 3_300_000)
UNREAD_LIMITS = (2_000, 600_000)


@dataclass
class _Listing:
    json: Markup
    read: int
    unread: int
    """How many messages of each kind the rows stand for."""


def write_report(
    results: Path, output: Path, *, project: Project | None = None, messages: bool = False
) -> None:
    """Summarise a file of predictions. Only with `messages` does the page quote any of them."""
    if output.suffix.lower() not in (".html", ".htm"):
        raise OutputError(f"A report is a web page. End the name {output.name} with .html.")
    counts = Counts()
    read, unread = Shortlist(*READ_LIMITS), Shortlist(*UNREAD_LIMITS)
    for row, result in enumerate(track(read_results(results), "Counting"), 1):
        counts.add(result)
        if messages:
            if result.text is None:
                raise InputError(
                    f"{results.name} does not hold the messages' text. Tag them again without "
                    "--compact, or leave out --messages."
                )
            (unread if result.unread else read).add(result, row)

    by_type = counts.by_type()
    types = sorted(in_order(by_type), key=lambda name: -by_type[name])[:MAX_TYPES]
    places = sorted(counts.places.values(), key=lambda place: (-place.messages, place.name))
    style, script = _static("report.css"), _static("report.js") if messages else ""
    template = _environment().get_template("report.html")
    page = template.render(
        counts=counts,
        by_type=by_type,
        types=types,
        titles={name: describe(name).title for name in types},
        timeline=build_timeline(counts.hours),
        places=places[:MAX_PLACE_ROWS],
        most_in_one_place=max((max(place.by_type().values()) for place in places), default=1),
        plot=build_plot(places, _landmarks(project) if places else ()),
        shares=cooccurrence(counts.combinations, types).tolist(),
        training=_training(project),
        language=_language(project),
        listing=_listing(read, unread) if messages else None,
        style=Markup(style),
        script=Markup(script),
        policy=_policy(style, script),
        today=date.today(),
        version=__version__,
    )
    write_text(output, page)


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("sfdetect.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number="{:,}".format, percent=_percent)
    return environment


def _percent(part: float, whole: float = 1) -> str:
    share = part / whole if whole else 0
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def _static(name: str) -> str:
    return files("sfdetect.web").joinpath("static", name).read_text(encoding="utf-8")


def _policy(style: str, script: str) -> str:
    """Lets the page run its own style and script, and load or send nothing."""

    def source(code: str) -> str:
        digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
        return f"'sha256-{digest}'" if code else "'none'"

    return (
        f"default-src 'none'; style-src {source(style)}; script-src {source(script)}; "
        "base-uri 'none'; form-action 'none'"
    )


def _listing(read: Shortlist, unread: Shortlist) -> _Listing:
    parts = [list(shortlist.rows()) for shortlist in (read, unread)]
    rows = b",".join(encoded for part in parts for encoded, _ in part)
    return _Listing(Markup(f"[{rows.decode()}]"), *(sum(n for _, n in part) for part in parts))


def _training(project: Project | None) -> dict[str, Any]:
    if project is None or not (path := project.path("model", "model.json")).exists():
        return {}
    try:
        return json.loads(path.read_text(encoding="utf-8")).get("training", {})
    except ValueError as error:
        raise ModelError(f"{path} is damaged. Run `sfdetect train` again.") from error


def _language(project: Project | None) -> str:
    from sfdetect.formats.language_codes import language_name

    return language_name(project.settings.language) if project and project.settings.language else ""


def _landmarks(project: Project | None) -> set[tuple[float, float]]:
    if project is None or not project.path(PLACES_FILE).exists():
        return set()
    sites = (row.site for row in read_places(project.path(PLACES_FILE)) if row.site)
    return {
        (site.latitude, site.longitude)
        for site in sites
        if site.latitude is not None and site.longitude is not None
    }
