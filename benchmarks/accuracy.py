"""sfdetect beside its peers, and what each part adds: python benchmarks/accuracy.py DATA

The tables are `headline`, `parts`, `frames` and `topics`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import peers
from tracks import Track, parse_arguments, percent, print_table

import sfdetect
from sfdetect.formats.references import read_reference
from sfdetect.formats.tables import read_table, write_table
from sfdetect.model.calibration import measure_fields
from sfdetect.model.source import Source
from sfdetect.model.storage import load_model
from sfdetect.pipeline.choices import Choices
from sfdetect.pipeline.materials import Materials
from sfdetect.project import Project
from sfdetect.project.layout import MODEL
from sfdetect.situations import FIELD_VALUES, types_among
from sfdetect.text import words

FEW_MESSAGES = 200
TOP_SHARE = 0.2


@dataclass(frozen=True)
class Setup:
    like: str | None = None
    """The setup whose stages it starts from."""
    train: dict[str, Any] = field(default_factory=lambda: {"light": False})
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)


CORPUS_ONLY = {"sources": ("O",)}
SETUPS = {
    "light": Setup(train={"light": True}),
    "default": Setup("light"),
    "speaker": Setup("default"),
    "few": Setup(),
    "reversal": Setup("default", settings={"default": {"reversal": 0.1}}),
    "no-subwords": Setup("default", settings={"default": {"subword_width": 0}}),
    "no-induced": Setup("default", settings={"lexicon": {"induced": False}}),
    "corpus": Setup(train=CORPUS_ONLY),
    **{
        f"no-{part}": Setup(train=CORPUS_ONLY, settings={"lexicon": {part: False}})
        for part in ("context", "loanwords", "spelling")
    },
}
HEADLINE = (
    ("sfdetect", "default", "best"),
    ("sfdetect, the CNN alone", "default", "cnn"),
    ("sfdetect `--light`", "light", "best"),
    ("sfdetect with a speaker's 360 words", "speaker", "best"),
)
PARTS = (
    ("default", "default", "best"),
    (f"with only {FEW_MESSAGES} unlabelled texts", "few", "best"),
    ("without the multilingual encoder", "light", "best"),
    ("CNN: without the cascade", "default", "cnn"),
    ("CNN, without induced translations", "no-induced", "cnn"),
    ("CNN, without trained n-grams", "no-subwords", "cnn"),
    ("CNN, with gradient reversal at 0.1", "reversal", "cnn"),
    ("O only: CNN without source D", "corpus", "cnn"),
    ("O only, without meanings from context", "no-context", "cnn"),
    ("O only, without loanwords", "no-loanwords", "cnn"),
    ("O only, without look-up by spelling", "no-spelling", "cnn"),
)


def trained(track: Track, name: str, seed: int) -> Project:
    setup, inputs = SETUPS[name], {}
    if setup.like and not (track.work / track.language / setup.like).exists():
        trained(track, setup.like, seed)
    if name == "speaker":
        inputs["dictionaries"] = [track.file("dictionary.tsv"), track.file("speaker-words.tsv")]
    if name == "few":
        table, few = (
            read_table(track.file("unlabelled.csv")),
            track.work / track.language / "few.csv",
        )
        step = len(table.rows) // FEW_MESSAGES
        # The start of an article stands in for a message.
        write_table(
            few, ["text"], [[text[:300]] for text in table.column("text")[::step][:FEW_MESSAGES]]
        )
        inputs["texts"] = [few]
    project = track.project(name, setup.like, **inputs)
    for table_name, values in setup.settings.items():
        project.remember(table_name, **values)
    sfdetect.train(project, seed=seed, **setup.train)
    return project


def ours(track: Track, name: str, seed: int) -> dict[str, Any]:
    project, texts = trained(track, name, seed), track.dev_texts()
    results = {"cnn": sfdetect.load(project.root, "cnn").predict(texts)}
    if any(row[1:] == (name, "best") for row in HEADLINE + PARTS):
        results["best"] = sfdetect.load(project.root).predict(texts)
    measured: dict[str, Any] = {
        model: track.score(result.types).micro.f1 for model, result in results.items()
    }
    if name == "default":
        measured |= {"priority": dangers_on_top(track, results["best"].priority)}
        measured |= {"fields": frame_fields(project)}
    return measured


def dangers_on_top(track: Track, priority: np.ndarray) -> float:
    reference = read_reference(track.file("dev-reference.csv"))
    votes = [reference[name] for name in read_table(track.file("dev.csv")).column("id")]
    dangerous = np.array(
        [np.mean([bool(v & {"search", "med"}) for v in own]) > 0.5 for own in votes]
    )
    top = np.argsort(-priority, kind="stable")[: round(TOP_SHARE * len(priority))]
    return float(dangerous[top].sum() / dangerous.sum())


def frame_fields(project: Project) -> dict[str, list[float]]:
    """On the held-back English: accuracy, a guess's, and accuracy after a word-by-word trip."""
    materials, model = Materials(project, Choices()), load_model(project.path(MODEL))
    held, to_target = materials.held_back, materials.dictionary.to_target
    texts = [
        " ".join(to_target[w][0] for w in words(text) if w in to_target) for text in held.texts
    ]
    translated = measure_fields(model, Source("O", texts, held.labels, english=False))
    return {name: [*own, translated[name][0]] for name, own in measure_fields(model, held).items()}


def runs(track: Track, name: str, seeds: int) -> list[dict[str, Any]]:
    return [track.remembered(f"{name} {seed}", ours, track, name, seed) for seed in range(seeds)]


def peer(track: Track, name: str) -> float:
    materials = Materials(track.project("corpus"), Choices())
    corpus, type_names = materials.corpus, types_among(materials.columns)
    if name == "fine-tuned LaBSE":
        logits = peers.fine_tuned_labse(corpus)
    elif name == "frozen LaBSE":
        logits = peers.frozen_labse(corpus, len(type_names))
    else:
        logits = peers.fasttext_on_translation(corpus, len(type_names), materials.dictionary)
    chosen = logits(track.dev_texts())[:, : len(type_names)] > 0
    return track.score([np.array(type_names)[row].tolist() for row in chosen]).micro.f1


def our_rows(tracks: list[Track], rows: tuple, seeds: int) -> Iterator[list[str]]:
    for title, name, model in rows:
        by_track = [[run[model] for run in runs(track, name, seeds)] for track in tracks]
        yield [title, *map(percent, by_track), percent(map(np.mean, by_track))]


def headline(tracks: list[Track], seeds: int) -> Iterator[list[str]]:
    yield from our_rows(tracks, HEADLINE, seeds)
    for name in ("fine-tuned LaBSE", "frozen LaBSE", "fastText on a translation"):
        scores = [track.remembered(name, peer, track, name) for track in tracks]
        yield [name, *(percent([score]) for score in scores), percent(scores)]


def frames(tracks: list[Track], seeds: int) -> Iterator[list[str]]:
    measured = [runs(track, "default", seeds) for track in tracks]

    def row(title: str, pick) -> list[str]:
        by_track = [[pick(run) for run in own] for own in measured]
        return [title, *map(percent, by_track), percent(map(np.mean, by_track))]

    yield row("`search` and `med` texts in the top 20% by priority", lambda run: run["priority"])
    for name in FIELD_VALUES:
        for column, title in (
            (1, "commonest value"),
            (0, "English"),
            (2, "through the dictionary"),
        ):
            yield row(f"`{name}`, {title}", lambda run, n=name, c=column: run["fields"][n][c])


def topic_accuracy(track: Track) -> dict[str, float]:
    project = track.project("topics", english=track.data / "topics" / "english.csv")
    sfdetect.train(project)
    dev = read_table(track.data / "topics" / f"{track.language}-dev.csv")
    texts, results = dev.column("text"), sfdetect.load(project.root).predict(dev.column("text"))
    labse = peers.fine_tuned_labse(Materials(project, Choices()).corpus)
    return {
        name: float(
            np.mean(np.array(results.type_names)[scores.argmax(axis=1)] == dev.column("types"))
        )
        for name, scores in (("sfdetect", results.scores), ("fine-tuned LaBSE", labse(texts)))
    }


def topics(tracks: list[Track], seeds: int) -> Iterator[list[str]]:
    measured = [track.remembered("topics", topic_accuracy, track) for track in tracks]
    for name in ("sfdetect", "fine-tuned LaBSE"):
        scores = [own[name] for own in measured]
        yield [name, *(percent([score]) for score in scores), percent(scores)]


if __name__ == "__main__":
    every, options = parse_arguments(__doc__, "hat,tir,orm,som")
    with_topics = [t for t in every if (t.data / "topics" / f"{t.language}-dev.csv").exists()]
    tables = {
        "headline": (every, headline),
        "parts": (every, lambda tracks, _: our_rows(tracks, PARTS, seeds=1)),
        "frames": (every, frames),
        "topics": (with_topics, topics),
    }
    for title, (tracks, table) in tables.items():
        if tracks and options.only in (None, title):
            header = ["", *(track.language for track in tracks), "mean"]
            print_table(title, header, table(tracks, options.seeds))
