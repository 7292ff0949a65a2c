"""The tables and figures of docs/fewshot.md.

    python benchmarks/fewshot.py DATA [--only TABLE] [--figures docs/images]

DATA holds the folders rams and lr-kbp. Each finished run is kept in the user's cache under its
settings, so the command can be stopped and started again. Use --again after changing the code.
"""

import hashlib
import itertools
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import click
import numpy as np

from sfdetect.fewshot.datasets import read_dataset
from sfdetect.fewshot.figure import draw_confusion_difference
from sfdetect.fewshot.scoring import Evaluation, estimate, evaluate
from sfdetect.fewshot.settings import Settings, choose_settings
from sfdetect.fewshot.training import train
from sfdetect.files import digest, replacing
from sfdetect.pretrained import ENGLISH_ENCODER
from sfdetect.resources import cache_path

RAMS, LR_KBP = "rams", "lr-kbp"
REPEATS = {RAMS: [{"seed": seed} for seed in range(3)], LR_KBP: [{"fold": n} for n in range(5)]}
COLUMNS = list(itertools.product((RAMS, LR_KBP), (5, 10)))
HEADINGS = [f"{name.upper()} {shots}-shot" for name, shots in COLUMNS]
METHODS = {"proto": "Proto", "interintra": "InterIntra", "dmb": "DMB-Proto", "proact": "ProAcT"}
ABLATION: dict[str, dict[str, Any]] = {
    "ProAcT": {},
    "without attention": {"attention": "off"},
    "without consistency": {"consistency": "off"},
    "without both": {"attention": "off", "consistency": "off"},
    "without the second task too (Proto)": {"method": "proto"},
}
PAPER_SCHEDULE = {"optimiser": "sgd", "rate": 1e-4, "episodes": 6000}

read_once, digest_once = cache(read_dataset), cache(digest)


@dataclass(frozen=True)
class Run:
    dev: Evaluation
    test: Evaluation
    seconds: float


class Runs:
    def __init__(self, data: Path, again: bool = False) -> None:
        self.data = data
        self.not_before = time.time() if again else 0

    def one(self, name: str, encoder: str, **given: Any) -> Run:
        settings = choose_settings(encoder, **given)
        key = digest_once(self.data / name) + settings.model_dump_json()
        path = cache_path("fewshot-runs", f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.npz")
        if not path.is_file() or path.stat().st_mtime < self.not_before:
            click.echo(f"Running {name} {encoder} {given}", err=True)
            with replacing(path) as partial:
                np.savez_compressed(partial, **self._measure(name, settings))
        with np.load(path) as kept:
            dev, test = (
                Evaluation(tuple(kept[f"{split}_types"]), *kept[split]) for split in ("dev", "test")
            )
            return Run(dev, test, float(kept["seconds"]))

    def _measure(self, name: str, settings: Settings) -> dict[str, Any]:
        dataset = read_once(self.data / name)
        start = time.process_time()
        learner = train(dataset, settings).learner
        measured: dict[str, Any] = {"seconds": time.process_time() - start}
        for split in ("dev", "test"):
            result = evaluate(learner, dataset, split, ways=settings.shots, shots=settings.shots)
            measured[split] = [result.truth, result.predicted]
            measured[f"{split}_types"] = result.types
        return measured

    def f1(self, name: str, encoder: str, split: str = "test", **given: Any) -> np.ndarray:
        """F1 in points, as (seed or fold, episode)."""
        runs = [self.one(name, encoder, **given, **repeat) for repeat in REPEATS[name]]
        return np.array([episode_f1(getattr(run, split)) for run in runs])


def episode_f1(result: Evaluation) -> np.ndarray:
    return 100 * result.scores()["f1"]


def interval(values: np.ndarray, sign: str = "") -> str:
    mean, margin = estimate(values)
    return f"{mean:{sign}z.1f} ± {margin:.1f}"


def over_episodes(name: str, f1: np.ndarray) -> str:
    """RAMS's seeds share their episodes; LR-KBP's folds each have their own."""
    return interval(f1.mean(0) if name == RAMS else f1.ravel())


def gain(f1: np.ndarray, baseline: np.ndarray) -> str:
    """The wider of the paired intervals over runs and over episodes."""
    difference = f1 - baseline
    views = (difference.mean(0), difference.mean(1))
    return interval(max(views, key=lambda view: estimate(view).margin), "+")


def show(*cells: str) -> None:
    click.echo(f"| {' | '.join(cells)} |")


def begin(title: str, *headings: str) -> None:
    click.echo(f"\n{title}\n")
    show(*headings)
    click.echo("|---" * len(headings) + "|")


def across(runs: Runs, encoder: str, **given: Any) -> Iterable[tuple[str, Any]]:
    """Each column's data set and test F1, which is None where the encoder cannot run."""
    for name, shots in COLUMNS:
        unparsed = (name, encoder) == (RAMS, "bertgcn")
        yield name, None if unparsed else runs.f1(name, encoder, shots=shots, **given)


def variants(runs: Runs) -> None:
    begin(
        "Paper or released code: dev F1, BERTMLP, 5-shot",
        *("second task", "attention", "consistency", "RAMS", "LR-KBP fold 0", "fold 2", "mean"),
    )
    both = ("paper", "released")
    for switches in itertools.product(("memory", "fresh"), both, both):
        given = dict(zip(("second_task", "attention", "consistency"), switches, strict=True))
        scores = [
            episode_f1(runs.one(name, "bertmlp", fold=fold, **given).dev).mean()
            for name, fold in ((RAMS, 0), (LR_KBP, 0), (LR_KBP, 2))
        ]
        show(*switches, *(f"{score:.1f}" for score in (*scores, np.mean(scores))))
    begin("Types in a training episode: RAMS dev F1, BERTMLP, 5-shot", "ways", "F1")
    for ways in (18, 20):
        show(str(ways), over_episodes(RAMS, runs.f1(RAMS, "bertmlp", "dev", ways=ways)))


def schedule(runs: Runs) -> None:
    begin("Schedules: BERTMLP, 5-shot", "data", "method", "schedule", "dev", "test", "seconds")
    for name, method in ((RAMS, "proto"), (RAMS, "proact"), (LR_KBP, "proact")):
        for label, given in (("paper", PAPER_SCHEDULE), ("default", {})):
            run = runs.one(name, "bertmlp", method=method, **given)
            scores = [interval(episode_f1(result)) for result in (run.dev, run.test)]
            show(name.upper(), METHODS[method], label, *scores, f"{run.seconds:.0f}")


def results(runs: Runs) -> None:
    rows: list[tuple[str, str, dict[str, Any]]] = [
        ("blend", "untrained", {"episodes": 0}),
        ("blend", "Proto", {"method": "proto"}),
        ("blend", "ProAcT", {}),
        ("blend", "ProAcT, MiniLM alone", {"models": (ENGLISH_ENCODER,)}),
        *(
            (encoder, label, {"method": method})
            for encoder in ("bertmlp", "bertgcn")
            for method, label in METHODS.items()
        ),
    ]
    begin("Test F1", "encoder", "method", *HEADINGS)
    for encoder, label, given in rows:
        scores = across(runs, encoder, **given)
        show(encoder, label, *("" if f1 is None else over_episodes(n, f1) for n, f1 in scores))
    begin("ProAcT minus Proto: test F1", "encoder", *HEADINGS)
    for encoder in ("bertmlp", "bertgcn", "blend"):
        pairs = zip(across(runs, encoder), across(runs, encoder, method="proto"), strict=True)
        show(encoder, *("" if ours is None else gain(ours, base) for (_, ours), (_, base) in pairs))


def ablation(runs: Runs) -> None:
    begin("Ablation: test F1, 5-shot", "", "LR-KBP, BERTGCN", "change", "RAMS, BERTMLP", "change")
    for label, given in ABLATION.items():
        cells = []
        for name, encoder in ((LR_KBP, "bertgcn"), (RAMS, "bertmlp")):
            f1 = runs.f1(name, encoder, **given)
            cells += [f"{f1.mean():.1f}", gain(f1, runs.f1(name, encoder)) if given else ""]
        show(label, *cells)


def draw(runs: Runs, folder: Path) -> None:
    for name, encoder in ((RAMS, "bertmlp"), (LR_KBP, "bertgcn")):
        ours, base = (runs.one(name, encoder, method=method).test for method in ("proact", "proto"))
        title = f"ProAcT minus Proto: {name.upper()}, {encoder.upper()}"
        draw_confusion_difference(ours, base, title, folder / f"fewshot-{name}.png")


TABLES = {table.__name__: table for table in (results, ablation, variants, schedule)}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(list(TABLES)), multiple=True)
@click.option("--figures", type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
@click.option("--again", is_flag=True, help="Repeat runs that the cache already has.")
def main(data: Path, only: tuple[str, ...], figures: Path | None, again: bool) -> None:
    runs = Runs(data, again)
    for name in only or TABLES:
        TABLES[name](runs)
    if figures:
        draw(runs, figures)


if __name__ == "__main__":
    main()
