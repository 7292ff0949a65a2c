"""Tagging a file."""

import logging
import sys
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from sfdetect.cluster import running_ahead
from sfdetect.errors import InputError, ProjectError
from sfdetect.files import refuse_replacing
from sfdetect.formats.messages import MessageBatch, Messages, read_messages
from sfdetect.formats.outputs import open_output, output_format
from sfdetect.model.cnn import Cnn
from sfdetect.pipeline.current import ensure_model
from sfdetect.pipeline.ledger import Tagged, recording
from sfdetect.pipeline.replaced import keep_earlier, note_spare
from sfdetect.pipeline.tagger import Model, Predictor, load, project_at
from sfdetect.progress import track
from sfdetect.project import Project
from sfdetect.project.inputs import read_own
from sfdetect.project.layout import MODEL, MODEL_FILE
from sfdetect.records import Predictions

logger = logging.getLogger(__name__)

_BATCHES_AHEAD = 2


@dataclass(frozen=True)
class Method:
    """Which model tags, and how its scores become types. None leaves it to the project."""

    model: str | None = None
    aggregate: str | None = None
    file_mean: bool = False

    def __str__(self) -> str:
        named = {"--model": self.model, "--aggregate": self.aggregate}
        options = [f"{option} {value}" for option, value in named.items() if value]
        return " ".join(options + ["--file-mean"] * self.file_mean)


@dataclass
class Summary:
    messages: int = 0
    typed: int = 0
    unread: int = 0
    seen_before: int = 0
    types: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    chosen: Sequence[object] = ()
    """Which columns of each sheet were read."""

    def add(self, predictions: Predictions) -> None:
        # An empty row stays in the output, marked unread, but is no message.
        unread = np.flatnonzero(predictions.unread).tolist()
        empty = sum(not predictions.texts[row].strip() for row in unread)
        self.messages += len(predictions) - empty
        self.typed += int(predictions.chosen.any(axis=1).sum())
        self.unread += len(unread) - empty
        counts = predictions.chosen.sum(axis=0).tolist()
        self.types.update(dict(zip(predictions.type_names, counts, strict=True)))


def tag_file(
    folder: Path,
    messages: Messages,
    output: Path | None,
    method: Method = Method(),
    *,
    compact: bool = False,
    only_new: bool = False,
    scheduler: str | None = None,
    copies: Sequence[Path] = (),
) -> Summary:
    """Tag `messages` with the project or exported model in `folder`. No `output` is stdout.

    With the address of a Dask `scheduler`, the texts are sent to its workers. `copies` are
    further outputs, written in the same pass.
    """
    project = project_at(folder)
    own = [*project.input_paths(), project.path(MODEL)] if project else [folder / MODEL_FILE]
    files = [file for file in (output, *copies) if file is not None and str(file) != "-"]
    for file in files:
        output_format(file, compact)
        refuse_replacing(file, [messages.path, *own])
    if only_new and project is None:
        raise ProjectError(
            "An exported model does not remember what it has tagged. Leave out --new, or use the "
            "project with --model cnn, which also works offline."
        )
    model = prepare(folder, method, messages)
    summary = Summary()
    batches = track(messages, "Tagging")
    if project and only_new:
        batches = _new_among(batches, Tagged(project), summary)
    results = _base_predictions(model.base, batches, scheduler, with_frames=not compact)
    with ExitStack() as stack:
        # Entered first, so that messages count as tagged only once the output is in place.
        is_kept = bool(files) or not sys.stdout.isatty()  # A screen keeps nothing.
        record = stack.enter_context(recording(project)) if project and is_kept else None
        stack.callback(results.close)
        writers = [
            stack.enter_context(open_output(file, model.type_names, compact=compact))
            for file in (*copies, output)
        ]
        for batch, predictions in results:
            for amend in model.amendments:
                predictions = amend(predictions)
            for writer in writers:
                writer.write(batch, predictions)
            summary.add(predictions)
            if record:
                record(batch)
        if project:
            keep_earlier(project, files)
    # The rows of a --new run will not be given again.
    if project and files and not (only_new and summary.messages):
        note_spare(project, files)
    summary.skipped, summary.chosen = messages.skipped, messages.chosen
    return summary


def _base_predictions(
    base: Predictor, batches: Iterable[MessageBatch], scheduler: str | None, with_frames: bool
) -> Generator[tuple[MessageBatch, Predictions], None, None]:
    """Only the bare model runs in other threads or machines: amendments need the project."""
    if scheduler:
        from sfdetect.pipeline.remote import predict_remotely

        yield from predict_remotely(base, batches, scheduler, with_frames)
    elif isinstance(base, Cnn) and not base.second_opinion:
        # While one batch is in compiled loops, which release the GIL, others are read and written.
        with ThreadPoolExecutor(_BATCHES_AHEAD) as pool:
            tasks = ((batch, pool.submit(base.predict, batch.texts)) for batch in batches)
            for batch, task in running_ahead(tasks, lambda: _BATCHES_AHEAD):
                yield batch, task.result()
    else:
        yield from ((batch, base.predict(batch.texts)) for batch in batches)


def _new_among(
    batches: Iterable[MessageBatch], tagged: Tagged, summary: Summary
) -> Iterator[MessageBatch]:
    for batch in batches:
        new = tagged.new_in(batch)
        summary.seen_before += len(batch) - len(new)
        yield new


def prepare(folder: Path, method: Method, messages: Messages) -> Model:
    """The model that `method` asks for, trained first if it is missing or has been overruled."""
    project = project_at(folder)
    if project and method.model != "keywords":
        ensure_model(project)
    is_tuned = method.aggregate == "tuned"
    model = load(folder, method.model, "threshold" if is_tuned else method.aggregate)
    if not (is_tuned or method.file_mean):
        return model
    if not isinstance(model.base, Cnn):
        raise InputError("The keyword model has no mean scores. Leave out --file-mean.")
    card = model.base.card
    if is_tuned:
        card = replace(card, thresholds=_tuned(project, model.base))
    if method.file_mean:
        if card.aggregate == "threshold" or str(messages.path) == "-":
            raise InputError("--file-mean needs a named file, and --aggregate top-k or mean.")
        card = replace(card, means=_mean_scores(model.base, messages))
    return replace(model, base=replace(model.base, card=card))


def _mean_scores(model: Cnn, messages: Messages) -> tuple[float, ...]:
    total, count = np.zeros(len(model.card.type_names)), 0
    for batch in messages:
        total += model.predict(batch.texts).scores.sum(axis=0)
        count += len(batch)
    return tuple((total / max(count, 1)).tolist())


def _tuned(project: Project | None, model: Cnn) -> tuple[float, ...]:
    from sfdetect.evaluation.thresholds import best_thresholds
    from sfdetect.formats.references import read_reference

    if project is None or not (project.settings.eval and project.settings.reference):
        raise ProjectError("--aggregate tuned needs a project made with --eval and --reference.")
    reference = read_reference(project.input(project.settings.reference))
    texts = {
        message_id: text
        for batch in messages_for(project.root)
        for message_id, text in zip(batch.ids, batch.texts, strict=True)
    }
    if missing := reference.keys() - texts.keys():
        raise InputError(f"The reference's id {min(missing)} is not in --eval. Make them match.")
    truth = [
        [2 * sum(name in given for given in votes) > len(votes) for name in model.card.type_names]
        for votes in reference.values()
    ]
    logger.warning("Tuned thresholds have seen the reference, so a score on it is too high.")
    scores = model.predict([texts[message_id] for message_id in reference]).scores
    return tuple(best_thresholds(scores, np.array(truth)).tolist())


def messages_for(folder: Path, file: Path | None = None) -> Messages:
    """A file, read as the project reads its own. Without one: `--eval`, or the first `--text`."""
    project = project_at(folder)
    if project is None:
        if file is None:
            raise InputError("Name the file to tag: sfdetect predict FILE")
        return read_messages(file)
    settings = project.settings
    return read_own(project, file or project.input(settings.eval or settings.texts[0]))
