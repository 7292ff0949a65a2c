"""Putting the page together from a file of predictions."""

import base64
import hashlib
from datetime import date
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sfdetect import __version__
from sfdetect.errors import OutputError
from sfdetect.evaluation.cooccurrence import cooccurrence
from sfdetect.files import write_text
from sfdetect.formats.results import read_results
from sfdetect.progress import track
from sfdetect.project import Project
from sfdetect.situations import describe, in_order
from sfdetect.web.report import background
from sfdetect.web.report.counts import Counts
from sfdetect.web.report.map import build_plot
from sfdetect.web.report.messages import Listing
from sfdetect.web.report.timeline import build_timeline

REPORT_FILE = "report.html"
MESSAGES_FILE = "report-confidential.html"
MAX_TYPES = 30
MAX_PLACE_ROWS = 300


def write_report(
    results: Path, output: Path, *, project: Project | None = None, messages: bool = False
) -> None:
    """Summarise a file of predictions. Only with `messages` does the page quote any of them."""
    if output.suffix.lower() not in (".html", ".htm"):
        raise OutputError(f"A report is a web page. End the name {output.name} with .html.")
    counts = Counts()
    listing = Listing(results.name) if messages else None
    for result in track(read_results(results), "Counting"):
        counts.add(result)
        if listing:
            listing.add(result)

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
        plot=build_plot(places, background.landmarks(project) if places else ()),
        shares=cooccurrence(counts.combinations, types).tolist(),
        training=background.training(project),
        language=background.language(project),
        listing=listing.finish() if listing else None,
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
