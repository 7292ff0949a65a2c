"""Speed beside fastText and LaBSE, memory, growth, and a local cluster. See docs/speed.md."""

import argparse
import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import speed_peers
from speed_growth import JOBS, english_corpus, growth
from speed_inputs import ARTICLE_RUNS, MESSAGE_RUNS
from speed_runs import SFDETECT, Bench, timed
from tracks import print_table

import sfdetect
from sfdetect.files import replacing
from sfdetect.model.storage import load_model
from sfdetect.pipeline.choices import Choices
from sfdetect.pipeline.materials import Materials
from sfdetect.pretrained import MULTILINGUAL_ENCODER
from sfdetect.project.layout import MODEL
from sfdetect.teachers.cache import weights_path
from sfdetect.text import sentences

PEER = [sys.executable, Path(__file__).with_name("speed_peers.py")]
CNN = ("--model", "cnn")
COUNTRIES = {"hat": "HT", "tir": "ET", "orm": "ET", "som": "SO"}
Rows = Iterator[list[str]]


def fasttext_model(bench: Bench) -> Path:
    path = bench.scratch("fasttext.bin")
    if not path.exists():
        from peers import train_fasttext

        materials = Materials(sfdetect.Project(bench.trained), Choices())
        types = len(sfdetect.load(bench.trained, "cnn").type_names)
        with replacing(path) as partial:
            train_fasttext(materials.corpus, types, materials.dictionary).save_model(str(partial))
    return path


def files(bench: Bench) -> Rows:
    for kind, usual, runs in (
        ("messages", 1_000_000, MESSAGE_RUNS),
        ("articles", 20_000, ARTICLE_RUNS),
    ):
        count = bench.scaled(usual)
        source = bench.messages(count, runs)
        raced = bench.race(
            f"files-{count}-{kind}",
            peer=[*PEER, "fasttext", fasttext_model(bench), source, bench.scratch("peer.csv")],
            compact=bench.predict(source, *CNN, "--compact"),
            jsonl=bench.predict(source, *CNN, output="out.jsonl"),
            csv=bench.predict(source, *CNN),
        )
        peer, compact, *full = (run["seconds"] for run in raced.values())
        yield [
            f"{count:,} {kind}",
            *(f"{peer:.1f} s", f"{compact:.1f} s", f"{peer / compact:.1f}×"),
            *(f"{seconds:.1f} s ({seconds / compact:.1f}×)" for seconds in full),
        ]


def additions(bench: Bench) -> Rows:
    """What places and an added type cost."""
    source = bench.messages(count := bench.scaled(1_000_000))
    for name in ("nothing", "places", "a type"):
        if not (folder := bench.scratch(f"with {name}")).exists():
            project = sfdetect.Project(shutil.copytree(bench.trained, folder))
            if name == "places":
                project.remember(None, country=COUNTRIES[bench.language])
            elif name == "a type":
                sfdetect.add_type(project, "clothing", ["We need clothes", "We have no shoes"])
            sfdetect.load(folder, "cnn").predict(bench.dev_texts()).frames  # noqa: B018
        command = [*SFDETECT, "-C", folder, "predict", source, *CNN, "-o"]
        raced = bench.race(
            f"with-{name}-{count}",
            compact=[*command, bench.scratch("out.csv"), "--compact"],
            full=[*command, bench.scratch("out.jsonl")],
        )
        compact, full = (run["seconds"] for run in raced.values())
        yield [f"{count:,}", name, f"{compact:.1f} s", f"{full:.1f} s ({full / compact:.1f}×)"]


def python(bench: Bench) -> Rows:
    """Each round opens the model afresh, so it has met none of the words."""
    held_out = list(dict.fromkeys(bench.dev_texts()))
    every = [*held_out, *bench.texts()]
    distinct = list(dict.fromkeys(one for text in every for one in sentences(text)))

    def measure(texts: list[str]) -> list[float]:
        rounds = []
        with speed_peers.pool(str(fasttext_model(bench))) as workers:
            workers.map(speed_peers.tag, [["\n"]] * 100, 1)
            for _ in range(5 * bench.repeats):
                model = sfdetect.load(bench.trained, "cnn")
                model.predict(["qqqqqq"])
                start = time.perf_counter()
                [result.types for result in model.predict(texts)]
                middle = time.perf_counter()
                lines = [text.lower().replace("\n", " ") + "\n" for text in texts]
                cores = os.cpu_count() or 1
                workers.map(speed_peers.tag, [lines[core::cores] for core in range(cores)])
                rounds.append((time.perf_counter() - middle, middle - start))
        return list(map(min, zip(*rounds, strict=True)))

    for kind, texts in (("held-out texts", held_out), ("sentences", distinct)):
        peer, own = bench.remembered(f"python-{len(texts)}", measure, texts)
        times = f"{1000 * peer:.1f} ms", f"{1000 * own:.1f} ms"
        yield [f"{len(texts):,} {kind}", *times, f"{peer / own:.1f}×"]


def start(bench: Bench) -> Rows:
    text, source = bench.dev_texts()[0].replace("\n", " "), bench.scratch("one.txt")
    source.write_text(text + "\n", encoding="utf-8")
    raced = bench.race(
        "start",
        peer=[*PEER, "one", fasttext_model(bench), text],
        own=[*SFDETECT, "-C", bench.trained, "predict", source, *CNN],
    )
    peer, own = (run["seconds"] for run in raced.values())
    yield [f"{peer:.2f} s", f"{own:.2f} s", f"{own / peer:.1f}×"]


def cascade(bench: Bench) -> Rows:
    """Only where the cascade consults LaBSE, which is its slowest case."""
    cnn = load_model(bench.trained / MODEL)
    opinions = cnn.card.cascade.opinions if cnn.card.cascade else ()
    names = [one.weights for one in opinions if one.encoder == MULTILINGUAL_ENCODER]
    if not names:
        return
    weights, count = weights_path(names[0]), bench.scaled(10_000)
    source = bench.messages(count)
    raced = bench.race(
        f"cascade-{count}",
        peer=[*PEER, "labse", weights, source, bench.scratch("peer.csv")],
        own=bench.predict(source, "--model", "cascade", "--compact"),
    )
    peer, own = (run["seconds"] for run in raced.values())
    yield [f"{count:,}", f"{peer:.1f} s", f"{own:.1f} s", f"{peer / own:.1f}×"]


def memory(bench: Bench) -> Rows:
    for count in map(bench.scaled, (1_000_000, 10_000_000)):
        command = bench.predict(bench.messages(count), *CNN, "--compact")
        run = bench.remembered(f"memory-{count}", timed, command)
        yield [f"{count:,}", f"{run['seconds']:.1f} s", f"{run['megabytes']:.0f} MB"]


def cluster(bench: Bench) -> Rows:
    from distributed import LocalCluster

    count = bench.scaled(200_000)
    tag = bench.predict(bench.messages(count), *CNN, output="out.jsonl")
    label = [*SFDETECT, "-C", bench.trained, "distant", "--corpus", english_corpus(bench, count)]

    def measure(command: list) -> list[float]:
        with LocalCluster(threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local:
            seconds = []
            for options in ([], ["--scheduler", local.scheduler_address]):
                (bench.trained / "sources" / "E.csv").unlink(missing_ok=True)
                seconds.append(timed([*command, *options])["seconds"])
        return seconds

    timed([*SFDETECT, "-C", bench.trained, "keywords", "build"])
    for name, command in (("predict", tag), ("distant", label)):
        seconds = bench.remembered(f"cluster-{name}-{count}", measure, command)
        yield [f"`{name}`, {count:,} rows", *(f"{one:.1f} s" for one in seconds)]


TABLES = {
    files: ["input", "fastText", "`--compact`", "speed-up", "full .jsonl", "full .csv"],
    additions: ["messages", "with", "`--compact`", "full .jsonl"],
    python: ["input", "fastText", "sfdetect", "speed-up"],
    start: ["fastText", "sfdetect", "ratio"],
    cascade: ["messages", "LaBSE", "cascade", "speed-up"],
    memory: ["messages", "time", "peak memory"],
    cluster: ["job", "alone", "on a local cluster"],
    growth: ["job", "sizes", "small", "large", "ratio", "peak memory"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds tracks/ and english/")
    parser.add_argument("projects", type=Path, help="holds a trained LANGUAGE/default per track")
    parser.add_argument("--work", type=Path, default=Path(__file__).parent / "work" / "speed")
    parser.add_argument("--tracks", default="hat,tir")
    parser.add_argument("--only", nargs="+", choices=[table.__name__ for table in TABLES])
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS), help="for growth")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the inputs' sizes")
    options = parser.parse_args()
    data, work, projects = (p.resolve() for p in (options.data, options.work, options.projects))
    benches = [
        Bench(data, work, language, projects, options.repeats, options.scale, options.jobs)
        for language in options.tracks.split(",")
    ]
    for bench in benches:
        # The first run after installing compiles the loops.
        timed(bench.predict(bench.messages(100), *CNN))
    for table, header in TABLES.items():
        if table.__name__ in (options.only or [table.__name__]):
            rows = [[bench.language, *row] for bench in benches for row in table(bench)]
            print_table(table.__name__, ["track", *header], rows)


if __name__ == "__main__":
    main()
