"""The model that a running server tags with, replaced when its files change."""

import logging
import threading
from pathlib import Path

from sfdetect.errors import SfdetectError
from sfdetect.fewshot.new_types.storage import DETECTORS_FILE
from sfdetect.files import file_version
from sfdetect.formats.outputs import json_rows
from sfdetect.model.cnn import Cnn
from sfdetect.pipeline.tagger import Model, load
from sfdetect.project import SETTINGS_FILE
from sfdetect.project.layout import MODEL, MODEL_FILE, SPEAKER_WORDS
from sfdetect.project.type_definitions import DEFINITIONS_FILE
from sfdetect.situations import describe

logger = logging.getLogger(__name__)

# Loading can wait on another command's lock. Past this, the earlier model answers meanwhile.
_RELOAD_SECONDS = 5


class LiveModel:
    def __init__(self, folder: Path, name: str | None = None) -> None:
        self._folder, self._name = folder, name
        self.problem: str | None = None
        """Why the changed files cannot be opened, while the earlier model still answers."""
        self._checking = threading.Lock()
        self._reloading: threading.Thread | None = None
        self._loaded_from = self._stamp()
        self._model = self._load()

    def current(self) -> Model:
        with self._checking:
            is_busy = self._reloading is not None and self._reloading.is_alive()
            if not is_busy and (stamp := self._stamp()) != self._loaded_from:
                self._loaded_from = stamp
                self._reloading = threading.Thread(target=self._reload, daemon=True)
                self._reloading.start()
                self._reloading.join(_RELOAD_SECONDS)
        return self._model

    def _reload(self) -> None:
        try:
            self._model, self.problem = self._load(), None
            logger.info("The model has changed. Tagging with the new one.")
        except (SfdetectError, OSError) as error:
            self.problem = str(error)
            logger.warning("%s The earlier model still answers.", error)

    def _load(self) -> Model:
        model = load(self._folder, self._name)
        # Teachers and places load on first use, which no caller should wait for.
        if isinstance(model.base, Cnn) and model.base.second_opinion:
            model.base.second_opinion.load()
        labels = [label for name in model.type_names for label in describe(name).labels]
        json_rows(labels, model.predict(labels))
        return model

    def _stamp(self) -> list[tuple[int, int] | None]:
        names = (
            MODEL_FILE,
            f"{MODEL}/{MODEL_FILE}",
            SETTINGS_FILE,
            DEFINITIONS_FILE,
            DETECTORS_FILE,
        )
        files = [self._folder / name for name in names]
        if self._name == "keywords":
            files += [self._folder / SPEAKER_WORDS, *sorted(self._folder.glob("keywords/*.tsv"))]
        return list(map(_version, files))


def _version(file: Path) -> tuple[int, int] | None:
    try:
        return file_version(file)
    except OSError:
        return None
