"""Publishes a built-in lesson with its answers, by the command, from the start of its process."""

import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from tests.benchmarks.figures import finish, options


def main(lesson, measure):
    with tempfile.TemporaryDirectory() as folder:
        page, began = Path(folder, "lesson.html"), perf_counter()
        command = [sys.executable, "-m", "workbench", "publish", f"lesson:{lesson}", page, "--answers"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds, content = perf_counter() - began, page.read_bytes()
    detail = f"{content.count(b'data:image/webp')} pictures"
    finish(seconds if measure == "time" else len(content) / 1e6, detail)


if __name__ == "__main__":
    main(**options())
