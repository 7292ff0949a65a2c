"""Install sfdetect into a virtual environment, then run its demo or its tests.

Needs only Python 3.11 or later. It takes the CPU build of torch, which on Linux is several
gigabytes smaller than the usual one.
"""

import argparse
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TORCH = "torch==2.13.0"
CPU_BUILDS = "https://download.pytorch.org/whl/cpu"


def run(*command: str | Path, cwd: Path | None = None) -> None:
    if status := subprocess.run(command, cwd=cwd, check=False).returncode:
        sys.exit(status)


def install(folder: Path, *package: str) -> Path:
    """The environment's Python."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    pip = (python, "-m", "pip", "install", "--quiet")
    print("Installing sfdetect and its libraries. The first time, this takes a few minutes.")
    has_torch = "import importlib.util as u, sys; sys.exit(u.find_spec('torch') is None)"
    if (
        sys.platform == "linux"
        and subprocess.run([python, "-c", has_torch], check=False).returncode
    ):
        run(*pip, "--no-deps", "--extra-index-url", CPU_BUILDS, TORCH)
    run(*pip, *package)
    return python


def install_browser(python: Path) -> None:
    """The pages are tested in Chromium."""
    if any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        run("apt-get", "update", "-qq")
        run(
            "apt-get",
            "install",
            "-y",
            "-qq",
            "--no-install-recommends",
            "chromium",
            "fonts-noto-core",
        )
    else:
        run(python, "-m", "playwright", "install", "chromium")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("install", "demo", "test"))
    parser.add_argument("--venv", type=Path, default=ROOT / ".venv", help="default: .venv")
    parser.add_argument("--package", help="a wheel or git URL to install instead of this folder")
    options = parser.parse_args()
    extras = "dev" if options.job == "test" else "serve,figures"
    package = [options.package] if options.package else ["--editable", f"{ROOT}[{extras}]"]
    python = install(options.venv.absolute(), *package)
    if options.job == "demo":
        run(python, "-m", "sfdetect", "demo")
    elif options.job == "test":
        install_browser(python)
        run(python, "-m", "pytest", cwd=ROOT)


if __name__ == "__main__":
    main()
