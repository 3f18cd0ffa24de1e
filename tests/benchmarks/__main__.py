"""Runs each measure in a process of its own, under Xvfb, and prints a table. See docs/performance.md."""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.plan import ROWS

ROOT = Path(__file__).parents[2]


def measured(row, environment):
    command = [sys.executable, "-m", f"tests.benchmarks.{row.module}", json.dumps(row.options)]
    screen = f"-screen 0 {1366 * row.density}x{768 * row.density}x24"
    done = subprocess.run(
        ["xvfb-run", "--auto-servernum", "--server-args", screen, *command],
        env={**environment, "QT_SCALE_FACTOR": str(row.density)},
        cwd=ROOT,
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(done.stdout.splitlines()[-1])


def hardware():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    name = next(
        (line.partition(":")[2].strip() for line in lines if "model name" in line), platform.machine()
    )
    return f"{name}, {len(os.sched_getaffinity(0))} cores, Python {platform.python_version()}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="Run only the rows whose name holds these words.")
    parser.add_argument("--json", type=Path, default=ROOT / "build" / "benchmarks.json")
    options = parser.parse_args()
    print(
        hardware(), "\n\n| Measure | Result | Must | Goal | Met | Median / p99 |\n|---|---|---|---|---|---|"
    )
    results = []
    with tempfile.TemporaryDirectory() as home:
        environment = {
            **os.environ,
            "WORKBENCH_HOME": home,
            "XDG_RUNTIME_DIR": home,
            "QT_QPA_PLATFORM": "xcb",
        }
        for row in (row for row in ROWS if options.only in row.name):
            found = measured(row, environment)
            met, figure = row.verdict(found["figure"]), row.spelled(found["figure"])
            results.append({"name": row.name, "must": row.must, "goal": row.goal, "met": met, **found})
            cells = (
                row.name,
                figure,
                row.spelled(row.must, 0),
                row.spelled(row.goal, 0),
                met,
                found["detail"],
            )
            print("|", " | ".join(cells), "|", flush=True)
    options.json.parent.mkdir(parents=True, exist_ok=True)
    options.json.write_text(json.dumps({"hardware": hardware(), "results": results}, indent=1))


main()
