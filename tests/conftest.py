import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from sfdetect.cli.main import main

# Keeps the tests' teachers out of the user's cache, and between runs.
os.environ.setdefault("SFDETECT_CACHE", str(Path(__file__).parents[1] / ".cache"))

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cli():
    """Run a command in this process, and check that it succeeds, or fails without a traceback."""

    def run(*arguments, fails=False, stdin=None):
        result = CliRunner().invoke(
            main, [str(argument) for argument in arguments], input=stdin, catch_exceptions=False
        )
        assert (result.exit_code != 0) == fails, result.output
        return result

    return run


@pytest.fixture(scope="session")
def demo(cli, tmp_path_factory):
    """The trained demo project. Tests that change it use `demo_copy`."""
    folder = tmp_path_factory.mktemp("demo") / "project"
    cli("demo", "-o", folder)
    return folder


@pytest.fixture
def demo_copy(demo, tmp_path):
    return shutil.copytree(demo, tmp_path / "project")
