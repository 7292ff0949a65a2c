"""Each stage at its usual size and at ten times that, in processor time."""

import json
import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from speed_inputs import spliced
from speed_runs import SFDETECT, Bench, timed

import sfdetect
from sfdetect.formats.tables import read_table, write_table

Run = dict[str, float]
_MESSAGES_PER_REQUEST = 100


def english_corpus(bench: Bench, count: int) -> Path:
    news = read_table(bench.data / "english" / "disaster-news.csv").column("text")
    return spliced(bench.scratch(f"english-{count}.csv"), news, count)


def stage(command: str, output: str, needs: str | None, bench: Bench, count: int) -> Run:
    """A stage of a project with `count` unlabelled messages. What it `needs` is not timed."""
    folder = bench.scratch(f"project-{count}")
    if not folder.exists():
        dictionaries, texts = [bench.file("dictionary.tsv")], [bench.messages(count)]
        sfdetect.init(folder, language=bench.language, dictionaries=dictionaries, texts=texts)
    if needs:
        timed([*SFDETECT, "-C", folder, *needs.split()])
    for built in output.split():
        shutil.rmtree(folder / built, ignore_errors=True)
    return timed([*SFDETECT, "-C", folder, *command.split()])


def distant(bench: Bench, count: int) -> Run:
    timed([*SFDETECT, "-C", bench.trained, "keywords", "build"])
    shutil.rmtree(bench.trained / "sources", ignore_errors=True)
    corpus = english_corpus(bench, count)
    return timed([*SFDETECT, "-C", bench.trained, "distant", "--corpus", corpus])


def _tagged(bench: Bench, count: int) -> Path:
    name = f"tagged-{count}.jsonl"
    if not bench.scratch(name).exists():
        timed(bench.predict(bench.messages(count), "--model", "cnn", output=name))
    return bench.scratch(name)


def score(bench: Bench, count: int) -> Run:
    given = read_table(bench.file("dev-reference.csv")).column("types")
    reference = bench.scratch(f"reference-{count}.csv")
    rows = ([str(row + 1), given[row % len(given)]] for row in range(count))
    write_table(reference, ["id", "types"], rows)
    return timed([*SFDETECT, "-C", bench.trained, "score", _tagged(bench, count), reference])


def report(bench: Bench, count: int) -> Run:
    return timed([*SFDETECT, "-C", bench.trained, "report", _tagged(bench, count), "--messages"])


def endpoint(bench: Bench, count: int) -> Run:
    from sfdetect.web.server import Server

    texts = read_table(bench.messages(count)).column("text")
    with Server(bench.trained, model="cnn").start() as server:
        address = f"http://127.0.0.1:{server.port}/predict?token={server.access.token}"
        direct = build_opener(ProxyHandler({}))

        def post(sent: list[str]) -> None:
            with direct.open(Request(address, json.dumps({"texts": sent}).encode())) as reply:
                reply.read()

        post(bench.dev_texts())
        start = time.process_time()
        for first in range(0, count, _MESSAGES_PER_REQUEST):
            post(texts[first : first + _MESSAGES_PER_REQUEST])
        return {"processor": time.process_time() - start}


JOBS: dict[str, tuple[int, Callable[[Bench, int], Run]]] = {
    "keywords build": (8_000, partial(stage, "keywords build", "keywords", None)),
    "embed": (8_000, partial(stage, "embed --no-check", "embeddings", "keywords build")),
    "bootstrap": (8_000, partial(stage, "bootstrap", "sources", "embed --no-check")),
    "train": (8_000, partial(stage, "train --light", "model teachers", None)),
    "distant": (1_360_000, distant),
    "score": (10_000, score),
    "report": (100_000, report),
    "serve": (10_000, endpoint),
}


def growth(bench: Bench) -> Iterator[list[str]]:
    for name in bench.jobs:
        usual, job = JOBS[name]
        sizes = bench.scaled(usual), 10 * bench.scaled(usual)
        small, large = (bench.remembered(f"growth-{name}-{n}", job, bench, n) for n in sizes)
        seconds = [run["processor"] or run["seconds"] for run in (small, large)]
        peaks = [f"{run['megabytes']:.0f} MB" for run in (small, large) if "megabytes" in run]
        yield [
            f"`{name}`",
            " and ".join(f"{size:,}" for size in sizes),
            *(f"{one:.1f} s" for one in seconds),
            f"{seconds[1] / seconds[0]:.1f}×",
            " and ".join(peaks),
        ]
