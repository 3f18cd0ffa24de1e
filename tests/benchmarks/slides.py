"""Publishes a built-in lesson as PDF slides, by the command."""

import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from tests.benchmarks.figures import finish, options


def main(lesson, measure):
    with tempfile.TemporaryDirectory() as folder:
        path, began = Path(folder, "slides.pdf"), perf_counter()
        command = [sys.executable, "-m", "workbench", "publish", f"lesson:{lesson}", str(path), "--answers"]
        subprocess.run(command, check=True, capture_output=True)
        seconds, megabytes = perf_counter() - began, path.stat().st_size / 1e6
    finish(seconds if measure == "time" else megabytes, f"{seconds:.1f} s and {megabytes:.2f} MB")


if __name__ == "__main__":
    main(**options())
