"""The paper's stages as a user runs them. The project remembers each choice that is given."""

from pathlib import Path

from sfdetect.files import PathLike, as_path
from sfdetect.keywords.bootstrap import ensure_bootstrap
from sfdetect.keywords.build import ensure_keywords
from sfdetect.keywords.distant import ensure_distant
from sfdetect.keywords.embeddings import ensure_embeddings
from sfdetect.project import Project


def build_keywords(project: PathLike, *, vectors: PathLike | None = None) -> Path:
    """Mine and translate keywords, with the help of any English word2vec file."""
    project = Project.of(project)
    with project.trying("keywords", vectors=as_path(vectors) if vectors else None):
        return ensure_keywords(project)


def bootstrap(project: PathLike, *, rounds: int | None = None) -> Path:
    """Grow the target keywords, and give the file of source T."""
    project = Project.of(project)
    with project.trying("bootstrap", rounds=rounds):
        return ensure_bootstrap(project)


def distant(
    project: PathLike,
    *,
    corpus: PathLike | None = None,
    text_column: str | None = None,
    scheduler: str | None = None,
) -> Path:
    """Label English text by keyword, and give the file of source E."""
    project, file = Project.of(project), as_path(corpus) if corpus else None
    if file and text_column is None:
        text_column = ""  # An earlier corpus's column says nothing about this one.
    with project.trying("distant", corpus=file, text_column=text_column):
        return ensure_distant(project, scheduler)


def embed(
    project: PathLike,
    *,
    start: str | None = None,
    seed: int | None = None,
    aligned: tuple[PathLike, PathLike] | None = None,
) -> Path:
    """Train cross-lingual embeddings, or take them from an English and a target file."""
    project = Project.of(project)
    english: Path | str | None
    target: Path | str | None
    if aligned:
        english, target = map(as_path, aligned)
    else:
        english = target = "" if start and project.table("aligned") else None
    with (
        project.trying("embed", start=start, seed=seed),
        project.trying("aligned", english_vectors=english, target_vectors=target),
    ):
        return ensure_embeddings(project)
