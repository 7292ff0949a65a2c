"""The tables of Muis et al. on the tracks: python benchmarks/paper.py DATA"""

import random
from collections.abc import Iterator
from statistics import mean

from tracks import Track, parse_arguments, percent, print_table

import sfdetect
from sfdetect.formats.tables import read_table, write_table
from sfdetect.keywords.model import load_keyword_model
from sfdetect.model.presets import PRESETS
from sfdetect.pipeline.method import Method, prepare
from sfdetect.pipeline.tagging import messages_for
from sfdetect.project import Project
from sfdetect.speaker.sheets import import_review

MIXES = ("O", "O+E", "O+T")
MIXES_WITH_ANSWERS = ("O+A", "O+E+A", "O+E+T+A")
ANSWERS = 650
METHODS = {
    "top-k": Method(aggregate="top-k"),
    "top-k, file's mean": Method(aggregate="top-k", file_mean=True),
    "mean": Method(aggregate="mean"),
    "threshold": Method(aggregate="threshold"),
    "tuned": Method(aggregate="tuned"),
}


def project_for(track: Track) -> Project:
    project = track.project("paper")
    project.remember("distant", corpus=(track.data / "english" / "disaster-news.csv").as_posix())
    if track.file("speaker.csv").exists():
        table = read_table(track.file("speaker.csv"))
        rows = list(zip(table.column("id"), table.column("types"), strict=True))
        answers = track.work / track.language / "answers.csv"
        write_table(answers, ("id", "types"), random.Random(0).sample(rows, ANSWERS))
        import_review(project, answers)
    return project


def measures(track: Track, model) -> dict[str, float]:
    scores = track.score(model.predict(track.dev_texts()).types)
    micro = {name: getattr(scores.micro, name) for name in ("precision", "recall", "f1")}
    return micro | {"weighted": scores.occurrence_weighted.f1}


def keywords(track: Track, bootstrapped: bool) -> dict[str, float]:
    return measures(track, load_keyword_model(project_for(track), bootstrapped))


def network(track: Track, mix: str, reversal: float, seed: int) -> dict[str, dict[str, float]]:
    project = project_for(track)
    project.remember("paper", reversal=reversal)
    sfdetect.train(project, preset="paper", sources=tuple(mix.split("+")), seed=seed)
    dev = messages_for(project.root)
    # `base` leaves out the stored answers, some of whose texts recur among the dev messages.
    return {
        name: measures(track, prepare(project.root, method, dev).base)
        for name, method in METHODS.items()
    }


def rows(track: Track, seeds: int) -> Iterator[list[str]]:
    for name, bootstrapped in (("KW", False), ("KW, bootstrapped", True)):
        run = track.remembered(f"paper {name}", keywords, track, bootstrapped)
        blank = [""] * (len(METHODS) - 1)
        yield [name, "", percent([run["f1"]]), *blank, *details([run])]
    for mix in MIXES + (MIXES_WITH_ANSWERS if track.file("speaker.csv").exists() else ()):
        for reversal in (0.0, PRESETS["paper"].reversal):
            runs = [
                track.remembered(
                    f"paper {mix} {reversal} {seed}", network, track, mix, reversal, seed
                )
                for seed in range(seeds)
            ]
            by_method = [percent(run[name]["f1"] for run in runs) for name in METHODS]
            top_k = details([run["top-k"] for run in runs])
            yield [mix, "yes" if reversal else "no", *by_method, *top_k]


def details(runs: list[dict[str, float]]) -> list[str]:
    precision, recall = (100 * mean(run[name] for run in runs) for name in ("precision", "recall"))
    return [f"{precision:.0f} / {recall:.0f}", percent(run["weighted"] for run in runs)]


if __name__ == "__main__":
    tracks, options = parse_arguments(__doc__, "hat,tir,orm")
    header = ["model", "reversal", *METHODS, "P / R, top-k", "weighted F, top-k"]
    for track in tracks:
        print_table(f"{track.language}: micro F1", header, rows(track, options.seeds))
