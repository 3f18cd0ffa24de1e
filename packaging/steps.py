"""Runs a stage of the set-up, and shows the program's output only if it fails."""

import os
import subprocess
import sys


def say(message: str) -> None:
    # Standard input and output belong to the workbench: `fit --json` may be in a pipe.
    print(message, file=sys.stderr, flush=True)


def run_quietly(command: list[str], **environment: str) -> bool:
    """Runs a command, and returns True if it succeeded. Its output is shown only if it failed."""
    done = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env={**os.environ, **environment},
        errors="replace",
    )
    if done.returncode != 0:
        say(done.stdout.rstrip())
    return done.returncode == 0
