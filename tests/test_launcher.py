"""The launcher, on scratch checkouts with stand-ins for pip and the package managers."""

import importlib.util
import io
import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

PACKAGING = Path(__file__).resolve().parent.parent / "packaging"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux needs system libraries")
posix_only = pytest.mark.skipif(os.name != "posix", reason="The stand-ins are shell scripts")
INSTALLING = "Installing Classifier Workbench. The first time, this takes a few minutes.\n"


def asked_of_pip(checkout):
    return (checkout.parent / "asked.txt").read_text(encoding="utf-8")


def load(path):
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def write_script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def libraries(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGING)
    return load(PACKAGING / "qt_libraries.py")


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path.resolve() / "my café"
    shutil.copytree(PACKAGING, root / "packaging")
    (root / "pyproject.toml").write_text("# first\n")
    return root


@pytest.fixture
def launch(checkout, libraries, monkeypatch):
    monkeypatch.setitem(sys.modules, "qt_libraries", libraries)
    return load(checkout / "packaging" / "launch.py")


@pytest.fixture
def run(checkout):
    """Run the launcher from another folder, on a .venv whose pip and pytest only say what they were asked."""
    venv.create(checkout / ".venv", symlinks=True)
    (site,) = checkout.glob(".venv/lib/*/site-packages")
    (site / "pip").mkdir()
    (site / "pip" / "__main__.py").write_text(
        "import os, sys\n"
        "if __name__ == '__main__':\n"
        "    print('Collecting numpy')\n"
        "    print(sys.argv[-1], file=open('asked.txt', 'w', encoding='utf-8'), end='')\n"
        "    sys.exit('PIP_FAILS' in os.environ)\n"
    )
    (site / "pytest.py").write_text("import os, sys; print(os.getcwd(), *sys.argv[1:])")
    write_script(checkout / ".venv/bin/workbench", 'pwd -P; printf "%s\\n" "$@"; exit 3')
    (checkout / "packaging/qt_libraries.py").write_text("def provide(x11): pass")

    def run(*args, **environment):
        command = [sys.executable, checkout / "packaging/launch.py", *args]
        environment = {**os.environ, "PYTHONPATH": "", **environment}
        return subprocess.run(command, cwd=checkout.parent, env=environment, capture_output=True, text=True)

    return run


@posix_only
def test_the_workbench_gets_the_arguments_the_folder_and_standard_output(run, checkout):
    result = run("fit", "my table.csv", "--json")
    assert result.stdout.splitlines() == [str(checkout.parent), "fit", "my table.csv", "--json"]
    assert result.returncode == 3


@posix_only
def test_installs_again_only_when_the_project_file_changes(run, checkout):
    assert (run().stderr, asked_of_pip(checkout)) == (INSTALLING, str(checkout))
    assert run().stderr == ""
    (checkout / "pyproject.toml").write_text("# second\n")
    assert INSTALLING in run().stderr


@posix_only
def test_an_unfinished_install_is_retried(run):
    run()
    failed = run("test", PIP_FAILS="1")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "Collecting numpy\nThe install failed" in failed.stderr
    assert INSTALLING in run().stderr


@posix_only
def test_tests_get_their_extra_once_and_run_in_the_checkout(run, checkout):
    run()
    result = run("test", "-k", "moons")
    assert asked_of_pip(checkout) == f"{checkout}[test]"
    assert result.stdout == f"{checkout} -n 2 -k moons\n"
    assert run().stderr == run("test").stderr == ""


@posix_only
def test_a_build_has_its_own_environment_which_follows_the_pins(run, checkout):
    shutil.copytree(checkout / ".venv", checkout / "build/venv", symlinks=True)
    (checkout / "packaging/executable.py").write_text("import sys; print(sys.prefix, *sys.argv[1:])")
    result = run("build", "--one-file")
    assert asked_of_pip(checkout) == f"{checkout}[build]"
    assert result.stdout == f"{checkout}/build/venv --one-file\n"
    assert run("build").stderr == ""
    (checkout / "packaging/constraints.txt").write_text("numpy==2.0\n")
    assert INSTALLING in run("build").stderr
    assert INSTALLING in run().stderr


def test_an_old_python_gets_a_plain_message(launch, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"needs Python 3\.11 or newer"):
        patch.setattr(sys, "version_info", (3, 10, 0))
        load(PACKAGING / "launch.py")


@pytest.mark.parametrize(
    ("system", "machine", "version", "needs"),
    [
        ("darwin", "arm64", "13.6.1", "macOS 14 or newer, .* has macOS 13.6.1"),
        ("darwin", "arm64", "14.0", None),
        ("darwin", "x86_64", "10.16", None),
        ("linux", "aarch64", "2.36", "glibc 2.39 or newer on Arm, .* has glibc 2.36"),
        ("linux", "aarch64", "2.39", None),
        ("linux", "x86_64", "2.4", "glibc 2.34 or newer, "),
        ("linux", "x86_64", "2.36", None),
        ("win32", "AMD64", "", None),
    ],
)
def test_a_system_too_old_for_qt_is_told_so(launch, monkeypatch, system, machine, version, needs):
    monkeypatch.setattr(launch.platform, "mac_ver", lambda: (version, (), machine))
    monkeypatch.setattr(launch.platform, "libc_ver", lambda: ("glibc" if version else "", version))
    monkeypatch.setattr(launch.platform, "machine", lambda: machine)
    monkeypatch.setattr(launch, "install", lambda *_: sys.exit("It goes on"))
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=needs or "It goes on"):
        patch.setattr(sys, "platform", system)
        launch.main(["lessons"])


def test_a_python_without_venv_is_told_the_debian_package(launch, monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(SystemExit, match=r"apt-get install python3\.\d+-venv"):
        launch.install(launch.VENV, [])
    assert not launch.VENV.exists()


@pytest.mark.parametrize(
    ("command", "needed"),
    [
        ("fit a.csv", False),
        ("lessons", False),
        ("--help", False),
        ("--version", False),
        ("export -h", False),
        ("", True),
        ("a.csv", True),
        ("export a.csv a.png", True),
        ("test -k fit", True),
    ],
)
def test_only_commands_that_draw_wait_for_qt(launch, command, needed):
    assert launch.needs_qt(command.split()) is needed


@pytest.mark.parametrize(
    ("args", "display", "platform", "needed"),
    [
        ([], ":0", "", True),
        (["self-test"], ":0", "xcb", True),
        ([], "", "", False),
        ([], ":0", "offscreen", False),
        (["export"], ":0", "", False),
        (["test"], ":0", "", False),
        (["build"], "", "", True),
    ],
)
def test_only_a_real_window_waits_for_x11(launch, monkeypatch, args, display, platform, needed):
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    assert launch.needs_x11(args) is needed


@pytest.fixture
def system(libraries, tmp_path, monkeypatch):
    """A system that lacks libxcb-cursor until its package manager has been run."""
    log = tmp_path / "log"

    def system(manager, user, answer=None):
        write_script(tmp_path / manager, f'echo Unpacking; echo {manager} "$@" >> "{log}"')
        write_script(tmp_path / "sudo", f'echo sudo "$@" >> "{log}"')
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setattr(os, "geteuid", lambda: user)
        monkeypatch.setattr(libraries, "can_load", lambda name: "cursor" not in name or log.exists())
        monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
        monkeypatch.setattr(sys.stdin, "isatty", lambda: answer is not None)
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
        return log

    return system


APT_INSTALL = "apt-get install -y --no-install-recommends libxcb-cursor0"


@linux_only
@pytest.mark.parametrize(("user", "answer", "sudo"), [(0, None, ""), (1000, "y\n", "sudo ")])
def test_libraries_are_installed_as_root_or_after_a_yes(libraries, system, capfd, user, answer, sudo):
    log = system("apt-get", user, answer)
    libraries.provide(x11=True)
    assert log.read_text().splitlines() == [f"{sudo}apt-get update", f"{sudo}{APT_INSTALL}"]
    assert "lacks: libxcb-cursor.so.0." in (said := "".join(capfd.readouterr()))
    assert said.endswith("Installing them with apt-get.\n") and "Unpacking" not in said


@linux_only
@pytest.mark.parametrize("answer", [None, "\n", "n\n"])
@pytest.mark.parametrize(
    ("manager", "line"),
    [
        ("apt-get", f"sudo apt-get update; sudo {APT_INSTALL}"),
        ("dnf", "sudo dnf install -y 'libxcb-cursor.so.0()(64bit)'"),
        ("pacman", "sudo pacman -S --needed --noconfirm xcb-util-cursor"),
        ("zypper", "sudo zypper install -y 'libxcb-cursor.so.0()(64bit)'"),
        ("emerge", "Install them with your package manager, then run this command again."),
    ],
)
def test_otherwise_the_line_is_printed_and_nothing_is_run(libraries, system, manager, line, answer):
    log = system(manager, 1000, answer)
    with pytest.raises(SystemExit) as stop:
        libraries.provide(x11=True)
    assert stop.value.code.splitlines()[-1].strip() == line
    assert not log.exists()


@linux_only
def test_an_install_that_did_not_help_is_reported(libraries, system, monkeypatch, capfd):
    system("apt-get", 0)
    monkeypatch.setattr(libraries, "can_load", lambda name: "cursor" not in name)
    with pytest.raises(SystemExit, match="libxcb-cursor0"):
        libraries.provide(x11=True)
    assert "Still missing: libxcb-cursor.so.0." in capfd.readouterr().err


@linux_only
@pytest.mark.skipif(not shutil.which("readelf"), reason="Needs binutils")
@pytest.mark.parametrize(("plugin", "table"), [("offscreen", "DRAWING"), ("xcb", "LIBRARIES")])
def test_the_tables_cover_what_the_installed_qt_links_to(libraries, plugin, table):
    qt = Path(importlib.util.find_spec("PySide6").origin).parent / "Qt"
    pending = [qt / f"plugins/platforms/libq{plugin}.so", qt / "lib/libQt6Widgets.so.6"]
    linked = set()
    while pending:
        listing = subprocess.check_output(["readelf", "--dynamic", pending.pop()], text=True)
        names = set(re.findall(r"\(NEEDED\).*\[(.+)\]", listing)) - linked
        linked |= names
        pending += [qt / "lib" / name for name in names if (qt / "lib" / name).exists()]
    runtime = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")
    from_system = {name for name in linked if not (qt / "lib" / name).exists() and not runtime.match(name)}
    assert "libfontconfig.so.1" in from_system
    assert from_system <= set(getattr(libraries, table))
