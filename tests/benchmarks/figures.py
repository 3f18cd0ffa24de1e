"""A measure's options in, and its result out. Nothing heavy is imported, so that it does not count."""

import json
import re
import statistics
import sys
from pathlib import Path


def options():
    return json.loads(sys.argv[1])


def spread(seconds):
    """In milliseconds."""
    p99 = statistics.quantiles(seconds, n=100, method="inclusive")[-1]
    return {"median": 1e3 * statistics.median(seconds), "p99": 1e3 * p99, "samples": len(seconds)}


def words(times):
    decimals = 2 if times["median"] < 3 else 1 if times["median"] < 100 else 0
    return f"{times['median']:,.{decimals}f} / {times['p99']:,.{decimals}f} ms"


def peak_megabytes(helper):
    """The peaks of this process and of its helper, added."""
    peaks = [
        re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        for pid in ("self", helper.process.pid)
    ]
    return sum(int(peak[1]) for peak in peaks) * 1024 / 1e6


def finish(figure, detail="", **more):
    print(json.dumps({"figure": figure, "detail": detail, **more}), flush=True)
