"""Timing whole processes, and the inputs and projects that the speed benchmarks share."""

import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from speed_inputs import MESSAGE_RUNS, spliced
from tracks import Track

from sfdetect.formats.tables import read_table

SFDETECT = [sys.executable, "-m", "sfdetect", "-q"]


@dataclass(frozen=True)
class Bench(Track):
    projects: Path
    repeats: int
    scale: float
    jobs: list[str]

    @property
    def trained(self) -> Path:
        """A copy of the trained project, since tagging leaves notes in it."""
        copy = self.scratch("trained")
        if not copy.exists():
            shutil.copytree(self.projects / self.language / "default", copy)
        return copy

    def scratch(self, name: str) -> Path:
        (self.work / self.language).mkdir(parents=True, exist_ok=True)
        return self.work / self.language / name

    def scaled(self, count: int) -> int:
        return max(round(count * self.scale), 1)

    def texts(self, name: str = "unlabelled.csv") -> list[str]:
        return read_table(self.file(name)).column("text")

    def messages(self, count: int, runs: int = MESSAGE_RUNS) -> Path:
        return spliced(self.scratch(f"texts-{count}x{runs}.csv"), self.texts(), count, runs)

    def predict(self, source: Path, *options: object, output: str = "out.csv") -> list:
        command = ["-C", self.trained, "predict", source, "-o", self.scratch(output), *options]
        return [*SFDETECT, *command]

    def race(self, name: str, **commands: list) -> dict[str, dict[str, float]]:
        """Each command's quickest run. They take turns, so that a busy spell slows them alike."""

        def measure() -> dict[str, dict[str, float]]:
            rounds = [
                {side: timed(command) for side, command in commands.items()}
                for _ in range(self.repeats)
            ]
            return {
                side: min((one[side] for one in rounds), key=lambda run: run["seconds"])
                for side in commands
            }

        return self.remembered(name, measure)


def timed(command: list) -> dict[str, float]:
    """A process's wall time, processor time (0 on Windows) and peak resident memory."""
    before, start = os.times(), time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    resident, finished = [0], threading.Event()

    def watch() -> None:
        with suppress(psutil.Error):
            watched = psutil.Process(process.pid)
            while not finished.wait(0.02):
                resident.append(watched.memory_info().rss)

    threading.Thread(target=watch).start()
    status = process.wait()
    seconds, after = time.perf_counter() - start, os.times()
    finished.set()
    if status:
        raise subprocess.CalledProcessError(status, command)
    processor = sum(after[2:4]) - sum(before[2:4])
    return {"seconds": seconds, "processor": processor, "megabytes": max(resident) / 1e6}
