"""The learning curve of a speaker's answers, through the real commands.

python benchmarks/speaker.py DATA/tracks/hat PROJECT -o results.json --plot curve.png

PROJECT is a project on the track, trained with no answers; it is copied, not changed. The track's
speaker.csv stands in for the speaker. Runs already in the results file are not repeated.
"""

import json
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import click
import numpy as np
from click.testing import CliRunner

from sfdetect.cli.main import main as sfdetect
from sfdetect.evaluation.scores import score
from sfdetect.formats.references import read_reference
from sfdetect.formats.tables import read_table, write_table
from sfdetect.model.storage import load_card

# The only types that the track's labels cover.
TYPES = ("food", "water", "shelter", "med", "search", "infra", "utils", "crimeviolence")
RUNS = (
    ("informative", 200),
    ("informative", 650),
    ("batches", 650),
    ("random", 650),
    ("yes/no", 650),
)
FIRST_BATCH = 200
PEER_LABELS, PEER_EPOCHS, PEER_BATCH = 650, 2, 16
TITLES = {
    "informative": "chosen messages",
    "batches": "chosen messages, retrained after 200",
    "random": "random messages",
    "yes/no": "chosen messages, only yes or no",
    "peer": "fine-tuned LaBSE, random messages",
}


def run(project: Path, *arguments: object) -> str:
    words = ["-q", "-C", str(project), *map(str, arguments)]
    result = CliRunner().invoke(sfdetect, words, catch_exceptions=False)
    if result.exit_code:
        raise click.ClickException(result.output)
    return result.stdout


def train_and_score(project: Path, seed: int) -> dict:
    started = time.process_time()
    run(project, "train", "--seed", seed)
    seconds = time.process_time() - started
    scores = json.loads(run(project, "score", "--json", "--types", ",".join(TYPES)))
    measured = {name: scores["micro"][name] for name in ("precision", "recall", "f1")}
    run(project, "predict", "--model", "cnn")
    alone = json.loads(run(project, "score", "--json", "--types", ",".join(TYPES)))["micro"]["f1"]
    estimate = load_card(project / "model").training.get("estimate")
    return measured | {"cnn_f1": alone, "seconds": seconds, "estimate": estimate}


def answer(sheet: Path, truth: dict[str, list[frozenset[str]]], lists_types: bool) -> None:
    table = read_table(sheet)
    for row in table.rows:
        (right,) = truth[row[0]]
        is_correct = set(row[2].split()).intersection(TYPES) == right
        row[3] = "yes" if is_correct else "no"
        row[4] = (" ".join(sorted(right)) or "none") if lists_types and not is_correct else ""
    write_table(sheet, table.header, table.rows)


def with_answers(track: Path, start: Path, kind: str, n: int, seed: int) -> dict:
    with tempfile.TemporaryDirectory() as scratch:
        project, sheet = shutil.copytree(start, Path(scratch, "p")), Path(scratch, "review.xlsx")
        options = "--seed", seed, "--strategy", "random" if kind == "random" else "informative"
        for size in (FIRST_BATCH, n - FIRST_BATCH) if kind == "batches" else (n,):
            run(project, "review", "export", "-n", size, "-o", sheet, *options)
            answer(sheet, read_reference(track / "speaker.csv"), lists_types=kind != "yes/no")
            run(project, "review", "import", sheet, "--types", ",".join(TYPES))
            result = train_and_score(project, seed)
        return result


def peer(track: Path, project: Path, seed: int) -> dict:
    """LaBSE fine-tuned on the English corpus, which is the cached teacher, then on the labels."""
    import torch
    from safetensors.torch import load_file

    from sfdetect.model.losses import sigmoid_loss
    from sfdetect.teachers.cache import weights_path
    from sfdetect.teachers.recipes import MULTILINGUAL
    from sfdetect.teachers.teacher import Teacher

    torch.manual_seed(seed)
    random, card = np.random.default_rng(seed), load_card(project / "model")
    (weights,) = (one.weights for one in card.cascade.opinions if not one.gloss)
    teacher = Teacher(MULTILINGUAL.encoder, len(card.columns), MULTILINGUAL.frozen_layers)
    teacher.load_state_dict(load_file(weights_path(weights)), strict=False)
    columns = [card.columns.index(name) for name in TYPES]

    truth, messages = read_reference(track / "speaker.csv"), read_table(track / "unlabelled.csv")
    rows = [messages.rows[row] for row in random.permutation(len(messages.rows))[:PEER_LABELS]]
    pieces = teacher.pieces([text for _, text in rows])
    labels = torch.tensor([[float(name in truth[id][0]) for name in TYPES] for id, _ in rows])
    by_length = np.argsort(list(map(len, pieces)))
    batches = np.array_split(by_length, len(rows) // PEER_BATCH)
    order = np.concatenate([random.permutation(len(batches)) for _ in range(PEER_EPOCHS)])
    tuned = [weight for weight in teacher.train().parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(tuned, fused=True)
    for step, batch in enumerate(batches[number] for number in order):
        rate = MULTILINGUAL.learning_rate * min((step + 1) / 5, 1 - step / len(order))
        optimiser.param_groups[0]["lr"] = rate
        logits = teacher([pieces[row] for row in batch])[:, columns]
        sigmoid_loss(logits, labels[batch]).mean().backward()
        torch.nn.utils.clip_grad_norm_(tuned, 1.0)
        optimiser.step()
        optimiser.zero_grad()

    dev, reference = read_table(track / "dev.csv"), read_reference(track / "dev-reference.csv")
    logits = teacher.eval().logits(dev.column("text"))[:, columns]

    def f1(threshold: float) -> float:
        found = [set(np.array(TYPES)[own >= threshold]) for own in logits]
        return score(dict(zip(dev.column("id"), found, strict=True)), reference, TYPES).micro.f1

    return {"f1": f1(0), "f1_at_best_threshold": max(map(f1, np.linspace(-3, 2, 21)))}


def draw(f1: dict[tuple[str, int], list[float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.8), layout="constrained")
    axes = figure.subplots()
    for (kind, title), marker in zip(TITLES.items(), "o*s^D", strict=True):
        points = {n: own for (name, n), own in f1.items() if name == kind}
        if kind == "batches":
            points = {FIRST_BATCH: f1["informative", FIRST_BATCH]} | points
        elif kind != "peer":
            points = {0: f1["none", 0]} | points
        means = list(map(statistics.mean, points.values()))
        style = "-" if kind == "informative" else ":"
        (line,) = axes.plot(list(points), means, marker=marker, linestyle=style, label=title)
        for n, own in points.items():
            axes.vlines(n, min(own), max(own), color=line.get_color(), alpha=0.5)
    axes.set(xlabel="Messages answered", ylabel="Micro F1 on dev (mean and range of seeds)")
    axes.set_title("What a speaker's answers add, in Haitian Creole")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    figure.legend(frameon=False, loc="outside lower center", ncols=2)
    figure.savefig(path, dpi=110)


@click.command()
@click.argument("track", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.argument("project", type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--output", type=click.Path(path_type=Path), required=True)
@click.option("--seeds", default=3, show_default=True)
@click.option("--plot", type=click.Path(path_type=Path))
def main(track: Path, project: Path, output: Path, seeds: int, plot: Path | None) -> None:
    results = json.loads(output.read_bytes()) if output.exists() else {}
    f1: dict[tuple[str, int], list[float]] = {}
    for seed in range(seeds):
        with tempfile.TemporaryDirectory() as scratch:
            start = shutil.copytree(project, Path(scratch, "start"))
            for kind, n in (("none", 0), *RUNS, ("peer", PEER_LABELS)):
                if (name := f"{kind} {n} {seed}") not in results:
                    if kind == "peer":
                        results[name] = peer(track, start, seed)
                    elif kind == "none":
                        results[name] = train_and_score(start, seed)
                    else:
                        if load_card(start / "model").training["choices"]["seed"] != seed:
                            run(start, "train", "--seed", seed)
                        results[name] = with_answers(track, start, kind, n, seed)
                    output.write_text(json.dumps(results, indent=1), encoding="utf-8")
                    click.echo(f"{name}: {results[name]}", err=True)
                f1.setdefault((kind, n), []).append(100 * results[name]["f1"])
    for (kind, n), own in f1.items():
        each = ", ".join(f"{value:.1f}" for value in own)
        click.echo(f"{kind:12}{n:4}  {statistics.mean(own):.1f}  ({each})")
    alone = (100 * results[f"informative 650 {seed}"]["cnn_f1"] for seed in range(seeds))
    click.echo(f"informative 650, the CNN alone: {', '.join(f'{one:.1f}' for one in alone)}")
    if plot:
        draw(f1, plot)


if __name__ == "__main__":
    main()
