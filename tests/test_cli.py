import subprocess
import sys

import click
import pytest

import sfdetect
from sfdetect.cli.main import main


def commands(group, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield (*path, name)


@pytest.mark.parametrize("path", list(commands(main)), ids=" ".join)
def test_every_command_shows_an_example(cli, path):
    assert f"sfdetect {' '.join(path)}" in cli(*path, "--help").stdout.partition("Example")[2]


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "sfdetect", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "click" in loaded
    assert not loaded & {"torch", "transformers", "numba", "gensim", "sklearn"}


def test_outside_a_project_says_how_to_start(cli, tmp_path):
    assert "sfdetect init" in cli("-C", tmp_path, "train", fails=True).stderr


def test_every_public_name_exists():
    assert [getattr(sfdetect, name).__name__ for name in sfdetect.__all__] == sfdetect.__all__
