"""Real processes that are killed, run out of room, or meet each other."""

import os
import time

import pytest

import sfdetect
from sfdetect.model.storage import load_card

TEXTS = ["Nou bezwen dlo", "Kay la kraze"]
RETRAIN = ("train", "--sources", "O", "--seed")


@pytest.fixture
def project(demo_copy):
    sfdetect.Project(demo_copy).remember("default", epochs=1)
    return demo_copy


def results(project):
    return list(sfdetect.load(project, "cnn").predict(TEXTS))


def kill_while_writing(running, folder, pattern):
    while not any(folder.glob(f".partial-{pattern}")):
        assert running.poll() is None, running.communicate()[1]
        time.sleep(0.0005)
    running.kill()
    running.wait()


def test_a_kill_while_saving_leaves_the_earlier_model(cli, process, project):
    before = results(project)
    kill_while_writing(process("-C", project, *RETRAIN, 1), project / "model", "*")
    assert results(project) == before
    cli("-C", project, *RETRAIN, 1)
    assert results(project) != before
    assert len(list((project / "model").iterdir())) == 3


def test_a_kill_while_tagging_leaves_the_earlier_output(process, tag, demo_copy, tmp_path):
    messages, output = tmp_path / "many.csv", tmp_path / "out.csv"
    messages.write_text("id,text\n" + "".join(f"m{n},Nou bezwen dlo {n}\n" for n in range(100_000)))
    output.write_text("earlier")
    running = process("-C", demo_copy, "predict", messages, "--model", "cnn", "-o", output)
    kill_while_writing(running, tmp_path, "*out.csv")
    assert output.read_text() == "earlier"
    assert len(tag(demo_copy, "id,text\nm0,Nou bezwen dlo 0\n", "--new")) == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on the size of files")
def test_running_out_of_room_leaves_the_earlier_model(process, project):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))

    before, files = results(project), sorted((project / "model").iterdir())
    running = process("-C", project, *RETRAIN, 1, preexec_fn=limit)
    assert running.communicate()[1].splitlines()[-1].startswith("Error: ")
    assert (results(project), sorted((project / "model").iterdir())) == (before, files)


def test_two_trainings_take_turns(process, project):
    both = [process("-C", project, *RETRAIN, seed) for seed in (1, 2)]
    said = [running.communicate()[1] for running in both]
    assert [running.returncode for running in both] == [0, 0]
    (waited,) = [seed for seed, text in zip((1, 2), said, strict=True) if "Waiting" in text]
    assert load_card(project / "model").training["choices"]["seed"] == waited
    assert "water" in results(project)[0].types
