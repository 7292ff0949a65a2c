import csv
import socket
import time
from itertools import cycle, islice

import psutil
import pytest
from distributed import LocalCluster

from sfdetect import cluster
from sfdetect.errors import UnavailableError
from sfdetect.formats.messages import read_messages
from sfdetect.pipeline import remote, tagging
from sfdetect.project import Project
from sfdetect.speaker.answers import AnswerStore

ROWS_PER_FILE = 400
LOCAL = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}


@pytest.fixture(scope="module")
def workers():
    with LocalCluster(n_workers=2, processes=True, **LOCAL) as local:
        yield local


@pytest.fixture(autouse=True)
def small_tasks(monkeypatch):
    monkeypatch.setattr(remote, "ROWS_PER_TASK", 50)


@pytest.fixture
def texts(demo):
    return [text for batch in tagging.messages_for(demo) for text in batch.texts]


@pytest.fixture
def inbox(texts, tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    rows = enumerate(cycle(texts))
    for name in "abc":
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "text"), *islice(rows, ROWS_PER_FILE)])
    return folder


def outputs(cli, project, workers, source, name, *options):
    """What the same command writes alone, and on the cluster."""
    for place, extra in (("alone", []), ("spread", ["--scheduler", workers.scheduler_address])):
        output = project.parent / f"{place}-{name}"
        cli("-C", project, "predict", source, "-o", output, *options, *extra)
        yield output.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("full.jsonl", ["--model", "cnn"]),
        ("compact.csv", ["--model", "cnn", "--compact", "--aggregate", "top-k"]),
        ("keywords.csv", ["--model", "keywords"]),
    ],
)
def test_results_are_the_same_with_answers_and_places(
    cli, demo_copy, workers, inbox, texts, name, options
):
    answers = AnswerStore(Project(demo_copy))
    answers.record(("0", texts[0]), suggested=[], correct=False, types=["terrorism"])
    alone, spread = outputs(cli, demo_copy, workers, inbox, name, *options)
    assert spread == alone
    assert "terrorism" in spread.splitlines()[name.endswith(".csv")]


def test_workers_consult_the_teachers(cli, demo_copy, workers, inbox):
    source = inbox / "a.csv"
    alone, spread = outputs(cli, demo_copy, workers, source, "cascade.csv", "--compact")
    assert spread == alone
    assert spread != next(
        outputs(cli, demo_copy, workers, source, "cnn.csv", "--compact", "--model", "cnn")
    )


def test_distant_labels_are_the_same(cli, demo_copy, workers, tmp_path):
    (corpus := tmp_path / "news").mkdir()
    for day in range(5):
        lines = f"No drinking water on day {day}. Shops are open.\nThey need food.\n"
        (corpus / f"{day}.txt").write_text(lines)
    source = demo_copy / "sources" / "E.csv"
    cli("-C", demo_copy, "distant", "--corpus", corpus)
    alone = source.read_bytes()
    source.unlink()
    result = cli("-C", demo_copy, "distant", "--scheduler", workers.scheduler_address)
    assert "Sending the texts" in result.stderr
    assert "15 sentences" in result.stdout
    assert source.read_bytes() == alone


def test_no_row_is_lost_or_doubled_when_a_worker_is_killed(demo_copy, workers, inbox, tmp_path):
    killed = []

    class Interrupted:
        """Kills a worker that holds part of the job, with half of the rows still unread."""

        path, skipped, chosen = inbox, None, ()

        def __iter__(self):
            for number, batch in enumerate(read_messages(inbox, batch_size=50)):
                while number == 12 and not killed:
                    states = workers.scheduler.workers
                    for nanny in workers.workers.values():
                        held = list(states[nanny.worker_address].has_what)
                        if not killed and any(task.prefix.name == "run" for task in held):
                            psutil.Process(nanny.pid).kill()
                            killed.append(nanny.pid)
                    time.sleep(0.01)
                yield batch

    method, alone, spread = tagging.Method("cnn"), tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    tagging.tag_file(demo_copy, read_messages(inbox), alone, method)
    summary = tagging.tag_file(
        demo_copy, Interrupted(), spread, method, scheduler=workers.scheduler_address
    )
    assert killed
    assert summary.messages == 3 * ROWS_PER_FILE
    assert spread.read_bytes() == alone.read_bytes()


def test_a_missing_scheduler_is_explained_and_nothing_counts_as_tagged(
    cli, demo_copy, inbox, tmp_path, monkeypatch
):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.3)
    command = ["-C", demo_copy, "predict", inbox, "--model", "cnn", "-o", tmp_path / "out.csv"]
    notes = sorted(demo_copy.glob(".sfdetect/tagged/*"))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        failed = cli(*command, "--scheduler", f"127.0.0.1:{deaf.getsockname()[1]}", fails=True)
    assert "No Dask scheduler answers" in failed.stderr
    assert not (tmp_path / "out.csv").exists()
    assert sorted(demo_copy.glob(".sfdetect/tagged/*")) == notes


def test_losing_the_scheduler_is_explained(monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 1)
    with LocalCluster(n_workers=1, processes=False, protocol="tcp", **LOCAL) as local:
        results = cluster.map_batches(sum, [[1, 2]] * 50, local.scheduler_address, list)
        assert next(results) == ([1, 2], 3)
    with pytest.raises(UnavailableError, match="has gone"):
        list(results)
