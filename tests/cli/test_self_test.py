import os
import subprocess
import sys

import pytest


def self_test(*before):
    code = "\n".join([*before, "from workbench.cli import main", "raise SystemExit(main(['self-test']))"])
    return subprocess.run(
        [sys.executable, "-c", code],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "PYTHONUTF8": "1"},
    )


@pytest.mark.slow
def test_it_passes():
    done = self_test()
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "All is well."), done.stderr


@pytest.mark.slow
def test_it_notices_a_missing_library():
    done = self_test("import sys", "sys.modules['PIL'] = None")
    assert done.returncode == 1 and "failed at “export”" in done.stderr


def test_its_first_checks_pass():
    done = self_test(
        "from workbench.ui.self_test import checks", "checks.CHECKS = dict([*checks.CHECKS.items()][:2])"
    )
    assert done.stdout.endswith("ok  edit and fit\nAll is well.\n") and not done.returncode, done.stderr
