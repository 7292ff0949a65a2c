"""Retraining in a process of its own, so that the server stays quick and can stop it."""

import logging
import subprocess
import sys
import threading
from pathlib import Path
from typing import Literal

from sfdetect.errors import SfdetectError
from sfdetect.project import Project

logger = logging.getLogger(__name__)

_NO_REASON = "Training stopped early. Run `sfdetect train` to see why."


class Retraining:
    def __init__(self, project: Project) -> None:
        self._root = project.root
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._watcher: threading.Thread | None = None
        self.state: Literal["idle", "running", "done", "failed"] = "idle"
        self.problem: str | None = None

    def start(self) -> None:
        """Does nothing while a run is under way."""
        with self._lock:
            if self.state == "running":
                return
            logger.info("Retraining, as asked on the review page.")
            # -P keeps files in the current folder from being imported.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(self._root)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            self.state, self.problem = "running", None
            self._watcher = threading.Thread(target=self._watch, args=[self._process], daemon=True)
            self._watcher.start()

    def wait(self) -> str | None:
        """Wait for the run under way, and give the reason if it fails."""
        with self._lock:
            watcher = self._watcher
        if watcher:
            watcher.join()
        return self.problem

    def stop(self) -> None:
        """A model is replaced in one step, so this leaves the earlier one whole."""
        if self._process:
            self._process.kill()
            self._process.wait()

    def _watch(self, process: subprocess.Popen[bytes]) -> None:
        reason = process.communicate()[0].decode(errors="replace").strip()
        if process.returncode:
            self.problem, self.state = reason or _NO_REASON, "failed"
            logger.warning("Retraining did not finish. The model is unchanged.")
        else:
            self.state = "done"
            logger.info("Retraining has finished.")


def _retrain(root: Path) -> int:
    from sfdetect.pipeline.training import retrain

    try:
        retrain(Project(root))
    except (SfdetectError, OSError) as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(_retrain(Path(sys.argv[1])))
