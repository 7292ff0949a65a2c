import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click

from sfdetect import __version__
from sfdetect.cli.options import EXISTING_FILE, OUTPUT_FILE
from sfdetect.errors import InputError
from sfdetect.fewshot import settings as choices

_DATA = click.Path(exists=True, file_okay=False, path_type=Path)
_FIGURE_FORMATS = (".png", ".svg", ".pdf")


def _one_of(name: str, literal: Any, help: str, **more: Any) -> Callable[[Any], Any]:
    choice = click.Choice(get_args(literal), case_sensitive=False)
    return click.option(name, type=choice, help=help, **more)


@click.group()
def command() -> None:
    """Run the few-shot experiments of Lai et al. 2021 (ProAcT).

    \b
    Example:
      sfdetect fewshot train rams -o proact.safetensors
      sfdetect fewshot evaluate rams proact.safetensors
    """


@command.command()
@click.argument("data", type=_DATA)
@click.option("-o", "--output", type=OUTPUT_FILE, required=True, help="Where to save the model.")
@_one_of("--encoder", choices.EncoderName, "Default: blend, the most accurate.", default="blend")
@click.option("--model", "models", multiple=True, help="A pretrained model's name or folder.")
@_one_of("--method", choices.Method, "Default: proact.")
@_one_of("--second-task", choices.SecondTask, "Where ProAcT's second task comes from.")
@_one_of("--attention", choices.Variant, "Cross-task attention.")
@_one_of("--consistency", choices.Variant, "The consistency loss.")
@click.option("--alpha", type=float, help="The weight of the consistency loss. Default: 10.")
@click.option("--fold", type=int, help="The fold, counted from 0. Default: 0.")
@click.option("--ways", type=int, help="Event types in a training episode. Default: 18.")
@click.option("--shots", type=int, help="Supports of each type. Default: 5.")
@click.option("--episodes", type=int, help="Training episodes.")
@_one_of("--optimiser", choices.Optimiser, "Default: adam.")
@click.option("--rate", type=float, help="The learning rate.")
@click.option("--width", type=int, help="The LSTM's width in bertgcn. Default: 32; paper: 1024.")
@click.option("--seed", type=int, help="Default: 0.")
def train(data: Path, output: Path, models: tuple[str, ...], **given: Any) -> None:
    """Train on the training types of the data set in the folder DATA.

    Prints the settings used, as JSON. Those with no default here follow the encoder.

    \b
    Example:
      sfdetect fewshot train lr-kbp --encoder bertgcn --fold 2 -o gcn.safetensors
    """
    from sfdetect.fewshot.datasets import read_dataset

    settings = choices.choose_settings(models=models or None, **given)
    dataset = read_dataset(data)

    from sfdetect.fewshot import training
    from sfdetect.fewshot.learner import save_learner

    trained = training.train(dataset, settings)
    save_learner(trained.learner, output)
    click.echo(json.dumps({"settings": settings.model_dump(), "dev_f1": trained.dev_f1}))


@command.command()
@click.argument("data", type=_DATA)
@click.argument("model", type=EXISTING_FILE)
@click.option("--split", type=click.Choice(["dev", "test"]), default="test", show_default=True)
@click.option("--shots", type=click.IntRange(min=1), help="Default: as in training.")
@click.option("--ways", type=click.IntRange(min=1), help="Default: as many as shots, at least 5.")
@click.option("--episodes", type=click.IntRange(2, 100_000), default=500, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--against", type=EXISTING_FILE, help="A model to compare on the same episodes.")
@click.option("--figure", type=OUTPUT_FILE, help="Draw the difference of the two confusions.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with scores from 0 to 1.")
def evaluate(
    data: Path,
    model: Path,
    split: str,
    against: Path | None,
    figure: Path | None,
    as_json: bool,
    **drawing: Any,
) -> None:
    """Score MODEL on episodes of unseen types, with 95% intervals.

    \b
    Example:
      sfdetect fewshot evaluate rams proact.safetensors --against proto.safetensors
    """
    if figure and not (against and figure.suffix.lower() in _FIGURE_FORMATS):
        raise InputError(
            f"--figure needs --against, and a name ending {'/'.join(_FIGURE_FORMATS)}."
        )

    from sfdetect.fewshot import scoring
    from sfdetect.fewshot.datasets import read_dataset
    from sfdetect.fewshot.figure import draw_confusion_difference
    from sfdetect.fewshot.learner import load_learner

    dataset = read_dataset(data)
    learner = load_learner(model, dataset.instances)
    fold = learner.settings.fold
    drawing["shots"] = drawing["shots"] or learner.settings.shots
    drawing["ways"] = drawing["ways"] or scoring.usual_ways(dataset, fold, split, drawing["shots"])
    result = scoring.evaluate(learner, dataset, split, **drawing)
    scores = result.scores()
    if against:
        other = load_learner(against, dataset.instances)
        if other.settings.fold != fold:
            raise InputError(f"{against} was trained on another fold. Give one of fold {fold}.")
        baseline = scoring.evaluate(other, dataset, split, **drawing)
        scores["f1_gain"] = scores["f1"] - baseline.scores()["f1"]
        if figure:
            title = f"{model.stem} minus {against.stem}"
            draw_confusion_difference(result, baseline, title, figure)

    estimates = {name: scoring.estimate(values) for name, values in scores.items()}
    signed = {"split": split, "fold": fold, **dict(sorted(drawing.items())), "version": __version__}
    signature = "|".join(f"{name}:{value}" for name, value in signed.items())
    if as_json:
        figures = {name: value._asdict() for name, value in estimates.items()}
        click.echo(json.dumps({**figures, "signature": signature}))
        return
    for name, (mean, margin) in estimates.items():
        click.echo(f"{name:<10}{100 * mean:6.1f} ± {100 * margin:.1f}")
    click.echo(signature)
