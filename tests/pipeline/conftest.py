import json
import os
import subprocess
import sys

import pytest


@pytest.fixture
def tag(cli, tmp_path):
    """Tag the text of a CSV file with the CNN, and give the rows."""

    def run(project, table, *options):
        file = tmp_path / "messages.csv"
        file.write_text(table, encoding="utf-8")
        result = cli("-C", project, "predict", file, "--model", "cnn", *options)
        return [json.loads(line) for line in result.stdout.split("\n") if line]

    return run


@pytest.fixture
def process():
    """Start a command as a process of its own."""
    started = []

    def start(*arguments, env=None, **options):
        command = [sys.executable, "-m", "sfdetect", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        started.append(subprocess.Popen(command, env=os.environ | (env or {}), **pipes | options))
        return started[-1]

    yield start
    for one in started:
        one.kill()
        one.communicate()
