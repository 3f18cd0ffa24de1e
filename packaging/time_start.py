"""Times programs in turn, from launch until their first window is mapped. It needs xev, from x11-utils.

xvfb-run --server-args="-noreset -screen 0 1600x1000x24" python3 packaging/time_start.py PROGRAM ...
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

ROUNDS = 11


def seconds_to_window(program: str, events: Iterator[str]) -> float:
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        with subprocess.Popen([program], env={**os.environ, "WORKBENCH_HOME": home}) as child:
            next(line for line in events if line.startswith("MapNotify"))
            seconds = time.perf_counter() - began
            child.terminate()
    return seconds


def main(programs: list[str]) -> None:
    watch = ["stdbuf", "--output=L", "xev", "-root", "-event", "substructure"]
    with subprocess.Popen(watch, stdout=subprocess.PIPE, text=True) as watcher:
        assert watcher.stdout
        try:
            rounds = [[seconds_to_window(one, watcher.stdout) for one in programs] for _ in range(ROUNDS + 1)]
        finally:
            watcher.terminate()
    # The first round only fills the caches.
    for program, *times in zip(programs, *rounds[1:], strict=True):
        print(f"median {statistics.median(times):.2f} s, {min(times):.2f} to {max(times):.2f}  {program}")


if __name__ == "__main__":
    main(sys.argv[1:])
