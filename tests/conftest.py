import pytest
from click.testing import CliRunner
from hypothesis import settings

from sfdetect.cli.main import main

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
