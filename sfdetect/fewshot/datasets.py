"""Reading RAMS, LR-KBP and other trigger data sets that are laid out like them."""

import gzip
import json
import random
import unicodedata
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    NonNegativeInt,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from sfdetect.errors import InputError

NULL = "NULL"
SPLITS = ("train", "dev", "test")
REACH = 20  # Words kept on either side of the trigger in a long sentence.

# An accent may be saved as part of its letter or after it.
_Text = Annotated[str, AfterValidator(lambda text: unicodedata.normalize("NFC", text))]


class Instance(BaseModel, frozen=True):
    """A sentence with one trigger. Positions count from 0, and ends are inclusive."""

    tokens: tuple[_Text, ...]
    trigger: NonNegativeInt
    label: _Text
    trigger_end: NonNegativeInt | None = None
    arguments: tuple[tuple[int, int], ...] = ()
    heads: tuple[int, ...] | None = None
    extra_edges: tuple[tuple[int, int], ...] = ()

    @model_validator(mode="after")
    def _fits_its_tokens(self) -> Self:
        if self.trigger >= len(self.tokens):
            raise ValueError("the trigger lies past the last token")
        if self.heads is not None and len(self.heads) != len(self.tokens):
            raise ValueError("there must be one head for each token")
        return self

    @property
    def _kept(self) -> range:
        if len(self.tokens) < 2 * REACH:
            return range(len(self.tokens))
        return range(max(0, self.trigger - REACH), min(len(self.tokens), self.trigger + REACH + 1))

    @property
    def window(self) -> tuple[str, ...]:
        """The words that an encoder sees."""
        return self.tokens[self._kept.start : self._kept.stop]

    @property
    def anchor(self) -> int:
        """The position in `window` of the trigger's first word."""
        return self.trigger - self._kept.start

    @property
    def edges(self) -> list[tuple[int, int]]:
        """The dependencies that lie within `window`, as positions in it."""
        kept = self._kept
        tree = [(head, word) for word, head in enumerate(self.heads or ())]
        return [
            (head - kept.start, word - kept.start)
            for head, word in (*tree, *self.extra_edges)
            if head in kept and word in kept
        ]


@dataclass(frozen=True)
class Dataset:
    """All instances, and for each fold the positions of those in `train`, `dev` and `test`."""

    instances: list[Instance]
    folds: list[dict[str, list[int]]]

    def split(self, fold: int, name: str) -> list[int]:
        if not 0 <= fold < len(self.folds):
            raise InputError(f"There is no fold {fold}. Choose from 0 to {len(self.folds) - 1}.")
        return self.folds[fold][name]


class _Fold(BaseModel):
    train: set[_Text]
    dev: set[_Text]
    test: set[_Text]


def read_dataset(folder: Path) -> Dataset:
    """Read `train`, `dev` and `test.jsonl.gz`, or `instances.jsonl.gz` with `folds.json`."""
    if (folder / "folds.json").is_file() and (folder / "instances.jsonl.gz").is_file():
        dataset = _read_folds(folder)
    elif all((folder / f"{split}.jsonl.gz").is_file() for split in SPLITS):
        dataset = _read_splits(folder)
    else:
        raise InputError(
            f"{folder} is not a few-shot data set. Give a folder with train.jsonl.gz, "
            "dev.jsonl.gz and test.jsonl.gz, or with instances.jsonl.gz and folds.json."
        )
    for fold in dataset.folds:
        _check_disjoint(folder, dataset.instances, fold)
    return dataset


def _read_folds(folder: Path) -> Dataset:
    instances = _read_instances(folder / "instances.jsonl.gz")
    path = folder / "folds.json"
    try:
        reader = TypeAdapter(Annotated[list[_Fold], Field(min_length=1)])
        folds = reader.validate_python(json.loads(path.read_bytes()))
    except ValueError as error:
        raise InputError(
            f"{path} must be a JSON list of folds, each with train, dev and test lists of labels."
        ) from error
    listed = {label for fold in folds for _, labels in fold for label in labels}
    if absent := listed - {item.label for item in instances}:
        raise InputError(f"{path} lists {min(absent)}, which no instance has. Check its spelling.")
    return Dataset(
        instances,
        [
            {
                split: [row for row, item in enumerate(instances) if item.label in labels]
                for split, labels in fold
            }
            for fold in folds
        ],
    )


def _read_splits(folder: Path) -> Dataset:
    parts = {split: _read_instances(folder / f"{split}.jsonl.gz") for split in SPLITS}
    has_null = {split: any(item.label == NULL for item in parts[split]) for split in SPLITS}
    if has_null["dev"] and not has_null["train"]:
        parts["train"] += list(_draw_nulls(parts["train"]))
    instances: list[Instance] = []
    fold = {}
    for split, part in parts.items():
        fold[split] = list(range(len(instances), len(instances) + len(part)))
        instances += part
    return Dataset(instances, [fold])


def _read_instances(path: Path) -> list[Instance]:
    try:
        lines = gzip.decompress(path.read_bytes()).decode("utf-8-sig").split("\n")
    except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not gzipped UTF-8 text ({error}). Save it again.") from error
    instances = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            instances.append(Instance.model_validate_json(line))
        except ValidationError as error:
            fault = error.errors()[0]
            cause = ": ".join([*map(str, fault["loc"]), fault["msg"]])
            raise InputError(
                f"{path} line {number}: {cause}. Each line must be a JSON object with "
                "tokens, trigger and label."
            ) from error
    if not instances:
        raise InputError(f"{path} has no instances. Put one JSON object on each line.")
    return instances


def _draw_nulls(events: list[Instance]) -> Iterator[Instance]:
    """For each event, a content word of its sentence outside every trigger and argument there."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    taken: dict[tuple[str, ...], set[int]] = {}
    for event in events:
        for start, end in ((event.trigger, event.trigger_end or event.trigger), *event.arguments):
            inside = range(start, min(end + 1, len(event.tokens)))
            taken.setdefault(event.tokens, set()).update(inside)
    chooser = random.Random(0)
    for event in events:
        # Capitals stand in for the proper-noun tag, which the data lacks.
        free = [
            position
            for position, word in enumerate(event.tokens)
            if word.isalpha()
            and word == word.lower()
            and word not in ENGLISH_STOP_WORDS
            and position not in taken[event.tokens]
        ]
        if free:
            position = chooser.choice(free)
            yield event.model_copy(
                update={"trigger": position, "trigger_end": position, "label": NULL}
            )


def _check_disjoint(folder: Path, instances: list[Instance], fold: dict[str, list[int]]) -> None:
    seen: set[str] = set()
    for rows in fold.values():
        labels = {instances[row].label for row in rows} - {NULL}
        if shared := labels & seen:
            raise InputError(
                f"{folder} has the type {min(shared)} in more than one of train, dev and test. "
                "Few-shot scores need unseen types: keep each type to one of them."
            )
        seen |= labels
