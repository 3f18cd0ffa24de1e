"""Set up Classifier Workbench in .venv and run it, with nothing but Python.

python3 packaging/launch.py [ARGS]               runs `workbench ARGS`
python3 packaging/launch.py test [PYTEST ARGS]   runs the quick tests in two processes (`-n 0` for one)
python3 packaging/launch.py test -m slow         runs the slow tests
python3 packaging/launch.py build [--one-file]   builds the executable in dist/, from build/venv
"""

import sys

# An old Python has to parse this whole file to say this, so keep to the syntax of 3.6.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"Classifier Workbench needs Python 3.11 or newer, and this is {sys.version.split()[0]}. "
        "Install a newer Python and run this command with it."
    )

import hashlib
import importlib.util
import os
import platform
import re
import subprocess
from pathlib import Path

import qt_libraries
from steps import run_quietly, say

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BUILD_VENV = ROOT / "build" / "venv"
# Present only after an install has finished: the fingerprint, then the extras installed.
STAMP = "workbench-installed.txt"

OLDEST_GLIBC = {"x86_64": "2.34", "aarch64": "2.39"}

COMMANDS_WITHOUT_QT = {"associate", "fit", "lessons"}
COMMANDS_WITHOUT_WINDOW = {"export", "test"}
FLAGS_THAT_ONLY_PRINT = {"-h", "--help", "--version"}


def run_step(command: list[str], failure: str) -> None:
    if not run_quietly(command):
        sys.exit(failure)


def check_system() -> None:
    """Exits with a plain message if this system is too old.

    PySide6 6.12.1 has no wheel for older systems, and pip would say only that it finds no version.
    """
    if sys.platform == "darwin":
        name, found, needed = "macOS", platform.mac_ver()[0], "14"
        if found == "10.16":  # What every later macOS tells a Python that was built for an older one.
            return
    else:
        name, found = platform.libc_ver()
        needed = OLDEST_GLIBC.get(platform.machine(), "") if name == "glibc" else ""
    if found and numbers(found) < numbers(needed):
        where = " on Arm" if name == "glibc" and platform.machine() == "aarch64" else ""
        sys.exit(
            f"Classifier Workbench needs {name} {needed} or newer{where}, because PySide6 6.12.1 does, "
            f"and this system has {name} {found}. Upgrade the system, or use another computer."
        )


def numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)]


def program(venv: Path, name: str = "python") -> str:
    return str(venv / "Scripts" / f"{name}.exe" if sys.platform == "win32" else venv / "bin" / name)


def can_run(venv: Path, code: str) -> bool:
    try:
        return subprocess.run([program(venv), "-I", "-c", code], capture_output=True).returncode == 0
    except OSError:
        return False


def make_venv(venv: Path) -> None:
    """Make the environment, or mend one that is half made or whose Python has gone."""
    has_python = can_run(venv, "import sys; sys.exit(sys.version_info < (3, 11))")
    if has_python and can_run(venv, "import pip.__main__"):
        return
    # Debian ships venv itself with Python, but keeps back the ensurepip that it needs.
    if not all(importlib.util.find_spec(module) for module in ("venv", "ensurepip")):
        sys.exit(
            "This Python lacks its venv module. On Debian or Ubuntu, install it with:\n"
            f"  sudo apt-get install python3.{sys.version_info.minor}-venv"
        )
    say(f"Making a Python environment in {venv}")
    add_pip = [program(venv), "-m", "ensurepip"]
    start_afresh = [sys.executable, "-m", "venv", "--clear", str(venv)]
    run_step(add_pip if has_python else start_afresh, f"Could not make {venv}; the cause is above.")


def fingerprint(files: list[Path]) -> str:
    # An editable install holds absolute paths, so a moved checkout needs another.
    return hashlib.sha256(os.fsencode(ROOT) + b"".join(file.read_bytes() for file in files)).hexdigest()


def install(venv: Path, extras: list[str], *constraints: Path) -> None:
    """Install the project with these extras, unless that has been done."""
    stamp, wanted = venv / STAMP, [fingerprint([ROOT / "pyproject.toml", *constraints]), *extras]
    installed = stamp.read_text(encoding="ascii").split() if stamp.exists() else []
    if set(wanted) <= set(installed) and can_run(venv, ""):
        return
    stamp.unlink(missing_ok=True)
    make_venv(venv)
    say("Installing Classifier Workbench. The first time, this takes a few minutes.")
    target = f"{ROOT}[{','.join(extras)}]" if extras else str(ROOT)
    pip = [program(venv), "-I", "-m", "pip", "install", "--disable-pip-version-check"]
    run_step(
        [*pip, *(f"--constraint={file}" for file in constraints), "--editable", target],
        "The install failed; the cause is above. Run this command again to retry.",
    )
    stamp.write_text("\n".join(wanted), encoding="ascii")


def needs_qt(args: list[str]) -> bool:
    return COMMANDS_WITHOUT_QT.isdisjoint(args[:1]) and FLAGS_THAT_ONLY_PRINT.isdisjoint(args)


def needs_x11(args: list[str]) -> bool:
    if args[:1] == ["build"]:  # It bundles some of these libraries.
        return True
    plugin = os.environ.get("QT_QPA_PLATFORM") or "xcb"
    opens_window = COMMANDS_WITHOUT_WINDOW.isdisjoint(args[:1])
    return opens_window and "xcb" in plugin and bool(os.environ.get("DISPLAY"))


def hand_over(command: list[str]) -> int:
    if sys.platform != "win32":
        os.execv(command[0], command)
    # Windows has no real exec: the prompt would come back at once, without the exit status.
    return subprocess.call(command)


def main(args: list[str]) -> int:
    check_system()
    if sys.platform == "linux" and needs_qt(args):
        qt_libraries.provide(x11=needs_x11(args))
    if args[:1] == ["build"]:
        install(BUILD_VENV, ["build"], ROOT / "packaging" / "constraints.txt")
        return hand_over([program(BUILD_VENV), str(ROOT / "packaging" / "executable.py"), *args[1:]])
    if args[:1] != ["test"]:
        install(VENV, [])
        return hand_over([program(VENV, "workbench"), *args])
    install(VENV, ["test"])
    if not Path.cwd().resolve().is_relative_to(ROOT):
        os.chdir(ROOT)
    return hand_over([program(VENV), "-m", "pytest", "-n", "2", *args[1:]])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"Could not start Classifier Workbench: {error}")
