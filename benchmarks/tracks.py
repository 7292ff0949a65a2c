"""What the accuracy benchmarks share: projects on the tracks, scoring, and remembered runs."""

import argparse
import json
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import sfdetect
from sfdetect.evaluation.scores import Scores
from sfdetect.files import write_text
from sfdetect.formats.references import read_reference
from sfdetect.formats.tables import read_table
from sfdetect.project import SETTINGS_FILE, Project

# The Creole messages were labelled for only these types.
HAT_TYPES = ("food", "water", "shelter", "med", "search", "infra", "utils", "crimeviolence")


@dataclass(frozen=True)
class Track:
    data: Path
    work: Path
    language: str

    def file(self, name: str) -> Path:
        return self.data / "tracks" / self.language / name

    def dev_texts(self) -> list[str]:
        return read_table(self.file("dev.csv")).column("text")

    def score(self, types: Iterable[Sequence[str]]) -> Scores:
        """Score the types given to `dev_texts`."""
        predicted = dict(zip(read_table(self.file("dev.csv")).column("id"), types, strict=True))
        reference = read_reference(self.file("dev-reference.csv"))
        return sfdetect.score(predicted, reference, HAT_TYPES if self.language == "hat" else None)

    def project(self, name: str, like: str | None = None, **inputs: Any) -> Project:
        """The project of this name. A new one starts with the stages built for `like`."""
        folder = self.work / self.language / name
        if like and not folder.exists():
            shutil.copytree(self.work / self.language / like, folder)
        elif (folder / SETTINGS_FILE).exists():
            return Project(folder)
        usual = {
            "dictionaries": [self.file("dictionary.tsv")],
            "texts": [self.file("unlabelled.csv")],
            "eval": self.file("dev.csv"),
            "reference": self.file("dev-reference.csv"),
        }
        return sfdetect.init(folder, language=self.language, **usual | inputs)

    def remembered(self, name: str, measure: Callable[..., Any], *arguments: Any) -> Any:
        """A run's result, measured only if the work folder lacks it."""
        path = self.work / self.language / "results" / f"{name}.json"
        if not path.exists():
            write_text(path, json.dumps(measure(*arguments)))
        return json.loads(path.read_bytes())


def parse_arguments(description: str | None, languages: str) -> tuple[list[Track], Any]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds tracks/ and english/")
    parser.add_argument("--work", type=Path, default=Path(__file__).parent / "work")
    parser.add_argument("--tracks", default=languages)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--only", help="measure only the table of this name")
    options = parser.parse_args()
    data, work = options.data.resolve(), options.work.resolve()
    return [Track(data, work, language) for language in options.tracks.split(",")], options


def percent(values: Iterable[float]) -> str:
    return f"{100 * mean(values):.1f}"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(row) + " |", flush=True)
