"""The errors that sfdetect raises on purpose. Each message says what to do next."""

from importlib.util import find_spec


class SfdetectError(Exception):
    """A problem that the user can put right."""


class InputError(SfdetectError):
    """A file or an argument cannot be used as it is."""


class OutputError(SfdetectError):
    """A result cannot be written where it was asked for."""


class ProjectError(SfdetectError):
    """The project is missing, or lacks something that the job needs."""


class ModelError(SfdetectError):
    """A stored model cannot be opened."""


class NewerModelError(ModelError):
    """A stored model has a format that only a later sfdetect reads."""


class UnavailableError(SfdetectError):
    """A download or an optional package is not at hand."""


def require_extra(extra: str, *modules: str) -> None:
    """Explain how to install `extra` if one of its modules is missing."""
    for module in modules:
        if find_spec(module) is None:
            raise UnavailableError(
                f'This needs the package {module}. Run: python -m pip install "sfdetect[{extra}]"'
            )
