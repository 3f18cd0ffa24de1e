"""`workbench self-test` checks an installation by driving the real window."""

import os
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from workbench.api.window import has_display
from workbench.cli.usage import Parser


def run(words: Sequence[str]) -> int:
    about = "Drive the window through editing, fitting, saving, exporting, tables, lessons and homework."
    Parser(prog="workbench self-test", description=about).read(words)
    if not has_display():
        print("There is no display, so the window is drawn off the screen.")
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from workbench.ui.self_test.checks import run_checks

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["WORKBENCH_HOME"] = folder  # The user's preferences and unsaved work are left alone.
        run_checks(Path(folder), partial(print, flush=True))
    print("All is well.")
    return 0
