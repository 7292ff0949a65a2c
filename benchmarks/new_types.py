"""New types from five examples each, against SetFit and frozen LaBSE with the same examples.

    python benchmarks/new_types.py DATA [--only sfdetect|built-in|labse|setfit]

SetFit needs an environment with `pip install setfit "transformers<5"`. Run `--only setfit` there
first; the work folder remembers the result.
"""

import random
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import compress

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_curve
from tracks import HAT_TYPES, Track, parse_arguments, percent, print_table

from sfdetect.formats.tables import read_table

NEW_TYPES = ("clothing", "money", "death")
PLAIN_NAMES = {
    "med": "medical",
    "search": "missing",
    "infra": "infrastructure",
    "utils": "electricity",
    "crimeviolence": "violence",
}
DRAWS = SHOTS = 5
SETFIT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# SetFit reads the messages again after each draw, so peers get every positive and a sample of
# the rest, weighted up.
SAMPLED = 1000
NULLS = 150

Encode = Callable[[Sequence[str]], np.ndarray]


@dataclass
class Trial:
    name: str
    draw: int
    examples: list[str]
    nulls: list[str]
    """Unlabelled messages, which the peers take as negatives."""
    texts: list[str]
    truth: np.ndarray
    weights: np.ndarray
    """How many messages each one stands for in the peers' sample; 0 outside it."""


def trials(track: Track, labels: str, names: Sequence[str]) -> Iterator[Trial]:
    unlabelled, dev, labelled = (
        read_table(track.file(name)) for name in ("unlabelled.csv", "dev.csv", labels)
    )
    text_of = {
        id: text
        for table in (unlabelled, dev)
        for id, text in zip(table.column("id"), table.column("text"), strict=True)
    }
    types_of = dict(
        zip(labelled.column("id"), map(str.split, labelled.column("types")), strict=True)
    )
    nulls = random.Random(0).sample(unlabelled.column("text"), NULLS)
    sampled = set(random.Random(1).sample(sorted(types_of), SAMPLED))
    for name in names:
        pool = [id for id in unlabelled.column("id") if name in types_of[id]]
        for draw in range(DRAWS):
            examples = [text_of[id] for id in random.Random(f"{name} {draw}").sample(pool, SHOTS)]
            others = [id for id in types_of if text_of[id] not in examples]
            truth = np.array([name in types_of[id] for id in others])
            kept = np.array([id in sampled and text_of[id] not in nulls for id in others]) & ~truth
            weights = truth + kept * (~truth).sum() / kept.sum()
            yield Trial(name, draw, examples, nulls, [text_of[id] for id in others], truth, weights)


def measured(truth: np.ndarray, margins: np.ndarray, weights: np.ndarray | None) -> dict:
    """F1 where the margin is above 0, and at the best threshold, which no user could know."""
    precision, recall, _ = precision_recall_curve(truth, margins, sample_weight=weights)
    return {
        "f1": f1_score(truth, margins >= 0, sample_weight=weights),
        "best": (2 * precision * recall / (precision + recall + 1e-9)).max(),
    }


def peer(trial: Trial, encode: Encode) -> dict:
    head = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
    head.fit(encode(trial.examples + trial.nulls), [1] * SHOTS + [0] * NULLS)
    rows = np.flatnonzero(trial.weights)
    margins = head.decision_function(encode([trial.texts[row] for row in rows]))
    return measured(trial.truth[rows], margins, trial.weights[rows])


def setfit(trial: Trial) -> dict:
    """The library's default training, on the examples and as many unlabelled messages."""
    import torch
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    from sfdetect.pretrained import fast_precision, has_bfloat16

    model = SetFitModel.from_pretrained(SETFIT_ENCODER)
    texts = trial.examples + random.Random(trial.draw).sample(trial.nulls, SHOTS)
    examples = Dataset.from_dict({"text": texts, "label": [1] * SHOTS + [0] * SHOTS})
    # A cached cast would keep the weights of the first step.
    quickly = torch.autocast("cpu", torch.bfloat16, has_bfloat16(), cache_enabled=False)
    with tempfile.TemporaryDirectory() as folder, quickly:
        arguments = TrainingArguments(
            folder, save_strategy="no", report_to="none", show_progress_bar=False
        )
        Trainer(model, arguments, train_dataset=examples).train()
    with fast_precision():
        return peer(
            trial,
            lambda texts: (
                model.model_body.encode(texts, normalize_embeddings=True, convert_to_tensor=True)
                .float()
                .numpy()
            ),
        )


def labse(track: Track) -> Callable[[Trial], dict]:
    from peers import _sentence_vectors

    needed = {
        text: None
        for trial in trials(track, "new-types.csv", NEW_TYPES)
        for text in (*trial.examples, *trial.nulls, *compress(trial.texts, trial.weights))
    }
    vectors = dict(zip(needed, _sentence_vectors(tuple(needed)), strict=True))
    return lambda trial: peer(trial, lambda texts: np.array([vectors[text] for text in texts]))


def ours(track: Track, variant: str) -> Callable[[Trial], dict]:
    """What `types add` learns and `predict` applies, without rewriting the project each time."""
    from sfdetect.fewshot.new_types.learning import TypeLearner
    from sfdetect.fewshot.new_types.metric import learn_metric
    from sfdetect.fewshot.new_types.tagging import THRESHOLD, WithNewTypes
    from sfdetect.model.storage import load_model
    from sfdetect.pipeline.current import ensure_model
    from sfdetect.project.inputs import load_texts
    from sfdetect.project.type_definitions import Definition

    ensure_model(project := track.project("default"))
    model = load_model(project.path("model"))
    metric = np.ones(model.arrays["vectors"].shape[1], np.float32)
    metric = metric if variant == "without ProAcT" else learn_metric(model)
    unlabelled = load_texts(project)

    @cache
    def learner(name: str) -> TypeLearner:
        """A built-in type that plays a new one must not be its own rival."""
        columns = tuple(column for column in model.card.columns if column != name)
        rest = replace(model, card=replace(model.card, columns=columns))
        return TypeLearner(rest, unlabelled, metric)

    def run(trial: Trial) -> dict:
        name = "" if variant == "without the name" else PLAIN_NAMES.get(trial.name, trial.name)
        detector = learner(trial.name).learn(name, Definition(examples=tuple(trial.examples)))
        tagged = WithNewTypes(model, {"new": detector})(model.predict(trial.texts))
        margins = tagged.scores[:, -1] - THRESHOLD
        on_sample = measured(trial.truth, margins, trial.weights)["f1"]
        return measured(trial.truth, margins, None) | {"sample": on_sample}

    return run


def row(track: Track, system: str, prepare: Callable, labels: str, names: Sequence[str]) -> list:
    prepared = cache(prepare)
    runs = {name: [] for name in names}
    for trial in trials(track, labels, names):
        key = f"new-types-{system.lower()}-{trial.name}-{trial.draw}"
        runs[trial.name].append(track.remembered(key, lambda one: prepared()(one), trial))
    every = [run for own in runs.values() for run in own]
    by_draw = np.mean([[run["f1"] for run in own] for own in runs.values()], axis=0)
    return [
        system,
        *(percent(run["f1"] for run in own) for own in runs.values()),
        f"{percent(by_draw)} ± {100 * by_draw.std(ddof=1):.1f}",
        percent(run.get("sample", run["f1"]) for run in every),
        percent(run["best"] for run in every),
    ]


def main() -> None:
    (track,), options = parse_arguments(__doc__, "hat")
    systems = {"sfdetect": partial(ours, track, "")}
    systems |= {one: partial(ours, track, one) for one in ("without ProAcT", "without the name")}
    systems |= {"LaBSE": partial(labse, track), "SetFit": lambda: setfit}
    ending = ("mean", "on the peers' sample", "best threshold")
    if options.only == "built-in":
        rows = [row(track, "sfdetect", systems["sfdetect"], "speaker.csv", HAT_TYPES)]
        print_table("Built-in types, learnt as if new", ("", *HAT_TYPES, *ending), rows)
        return
    rows = (
        row(track, system, prepare, "new-types.csv", NEW_TYPES)
        for system, prepare in systems.items()
        if options.only in (None, system.lower())
    )
    print_table("F1 from five examples", ("", *NEW_TYPES, *ending), rows)


if __name__ == "__main__":
    main()
