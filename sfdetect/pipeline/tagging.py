"""Tagging a file."""

import sys
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sfdetect.cluster import running_ahead
from sfdetect.errors import InputError, ProjectError
from sfdetect.files import refuse_replacing
from sfdetect.formats.messages import MessageBatch, Messages, read_messages
from sfdetect.formats.outputs import open_output, output_format
from sfdetect.model.cnn import Cnn
from sfdetect.pipeline.ledger import Tagged, recording
from sfdetect.pipeline.method import Method, prepare
from sfdetect.pipeline.replaced import keep_earlier, note_spare
from sfdetect.pipeline.tagger import Predictor
from sfdetect.progress import track
from sfdetect.project import project_at
from sfdetect.project.inputs import read_own
from sfdetect.project.layout import MODEL, MODEL_FILE
from sfdetect.records import Predictions

_BATCHES_AHEAD = 2
_USUAL = Method()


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
    method: Method = _USUAL,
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
        is_kept = bool(files) or not sys.stdout.isatty()  # A screen keeps nothing.
        # Entered first, so that messages count as tagged only once the output is in place.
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


def messages_for(folder: Path, file: Path | None = None) -> Messages:
    """A file, read as the project reads its own. Without one: `--eval`, or the first `--text`."""
    project = project_at(folder)
    if project is None:
        if file is None:
            raise InputError("Name the file to tag: sfdetect predict FILE")
        return read_messages(file)
    settings = project.settings
    return read_own(project, file or project.input(settings.eval or settings.texts[0]))
