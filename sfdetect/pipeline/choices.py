"""How a model was asked to be trained, and whether it is behind its project."""

from dataclasses import dataclass, replace

from sfdetect.errors import InputError, ProjectError
from sfdetect.model.card import Card
from sfdetect.model.presets import PRESETS, Preset
from sfdetect.project import SETTINGS_FILE, Project
from sfdetect.project.folder import fingerprint
from sfdetect.project.layout import SPEAKER_WORDS
from sfdetect.project.settings import check_ranges

SOURCES = {
    "O": "labelled English texts",
    "E": "English sentences labelled by keyword",
    "T": "sentences labelled by bootstrapping",
    "A": "answers from a speaker",
    "D": "passages labelled by the teachers",
}


@dataclass(frozen=True)
class TrainOptions:
    """`[train]` in the settings."""

    light: bool = False


@dataclass(frozen=True)
class Choices:
    preset: str = "default"
    sources: tuple[str, ...] | None = None
    light: bool = False
    seed: int = 0

    def settings(self, project: Project) -> Preset:
        if self.preset not in PRESETS:
            raise InputError(f"There is no preset {self.preset}. Use default or paper.")
        settings = project.options(self.preset, PRESETS[self.preset])
        sizes = dict.fromkeys(("filters", "batch_size", "epochs", "patience"), (1, 10_000))
        shares = dict.fromkeys(("dropout", "word_dropout", "learning_rate"), (0, 0.9))
        check_ranges(
            self.preset, settings, subword_width=(0, 512), reversal=(0, 100), **sizes, **shares
        )
        if not settings.widths or not set(settings.widths) <= set(range(1, 16)):
            raise ProjectError(f"[{self.preset}] in {SETTINGS_FILE}: widths must be from 1 to 15.")
        return settings

    def source_names(self, project: Project) -> tuple[str, ...]:
        asked = self.settings(project).sources if self.sources is None else self.sources
        # The paper's tables write O+E.
        names = {part for name in asked for part in name.upper().split("+")}
        if not names or names.difference(SOURCES):
            raise InputError(
                f'"{",".join(asked)}" is not a list of sources. Choose from {",".join(SOURCES)}.'
            )
        return tuple(name for name in SOURCES if name in names)

    @classmethod
    def of(cls, card: Card) -> "Choices":
        stored = cls(**card.training["choices"])
        return replace(stored, sources=stored.sources and tuple(stored.sources))


def decisions(project: Project, preset: str) -> str:
    """A hash of what a person has decided about the model: its dictionaries, corpus and settings.

    New messages, new answers and a new sfdetect are left out, so tagging never retrains for those.
    """
    settings = project.settings
    files = [*map(project.input, filter(None, [*settings.dictionaries, settings.english]))]
    tables = [project.table(name) for name in (preset, "lexicon")]
    return fingerprint([files, project.path(SPEAKER_WORDS), tables])
