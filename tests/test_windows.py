"""What Windows does differently: code pages, files held open, and the registry."""

import io
import os
import runpy
import subprocess
import sys
import uuid
from contextlib import redirect_stdout

import pytest

from workbench.cli import main
from workbench.files import association
from workbench.files.atomic import replacing
from workbench.files.projects import SUFFIX

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="Needs Windows")


@pytest.fixture
def table(tmp_path):
    rows = "x₁,x₂,y\n1,5,α\n2,7,α\n4,7,α\n5,4,α\n3,6,β\n4,8,β\n5,5,β\n"
    (tmp_path / "table.csv").write_text(rows, encoding="utf-8")
    return str(tmp_path / "table.csv")


@pytest.mark.slow
def test_a_script_prints_its_names_into_a_pipe_whatever_the_code_page(table, tmp_path):
    script = str(tmp_path / "fit.py")
    assert main(["export", table, script]) == 0
    printed = subprocess.check_output(
        [sys.executable, script], env={**os.environ, "PYTHONIOENCODING": "cp1252"}
    )
    assert "x₁" in printed.decode("utf-8")


def test_a_script_also_runs_where_the_output_is_no_file_as_in_a_notebook(table, tmp_path):
    script = str(tmp_path / "fit.py")
    assert main(["export", table, script]) == 0
    with redirect_stdout(io.StringIO()) as printed:
        runpy.run_path(script)
    assert "x₁" in printed.getvalue()


@windows_only
def test_piped_output_and_errors_are_utf_8(table):
    command = [sys.executable, "-m", "workbench", "fit", table]
    assert "x₁" in subprocess.check_output(command).decode("utf-8")
    assert "“x₃”" in subprocess.run([*command, "--label", "x₃"], capture_output=True).stderr.decode("utf-8")


@windows_only
@pytest.mark.parametrize("name", ["rows.csv", "fit.py", "plot.svg", "work.workbench"])
def test_a_file_that_is_held_open_is_kept_and_the_cause_is_named(table, tmp_path, name):
    (held := tmp_path / name).write_text("old")
    words = ["fit", table, "--save", held] if held.suffix == SUFFIX else ["export", table, held]
    with held.open():
        done = subprocess.run([sys.executable, "-m", "workbench", *words], capture_output=True)
    assert done.returncode == 1 and b"open in another program. Close it there" in done.stderr
    assert held.read_text() == "old" and {path.name for path in tmp_path.iterdir()} == {name, "table.csv"}


@windows_only
def test_a_file_that_is_held_for_a_moment_is_waited_for(tmp_path, monkeypatch):
    (held := tmp_path / "rows.csv").write_text("old")
    with held.open() as scanner:
        monkeypatch.setattr("time.sleep", lambda seconds: seconds and scanner.close())
        with replacing(held) as temporary:
            temporary.write_text("new")
    assert held.read_text() == "new"


def test_a_double_click_starts_the_program_that_has_no_console(tmp_path, monkeypatch):
    def command():
        entries = association.entries()
        return entries[rf"{entries[SUFFIX]}\shell\open\command"]

    for name in ("pythonw.exe", "Classifier Workbench.exe"):
        (tmp_path / name).touch()
    monkeypatch.setattr(sys, "executable", str(tmp_path / "workbench.exe"))
    assert command() == f'"{tmp_path / "pythonw.exe"}" -P -m workbench "%1"'
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert command() == f'"{tmp_path / "Classifier Workbench.exe"}" "%1"'
    (tmp_path / "Classifier Workbench.exe").unlink()
    assert command() == f'"{tmp_path / "workbench.exe"}" "%1"'


@windows_only
def test_the_association_is_made_and_removed_without_a_trace(monkeypatch):
    import winreg

    monkeypatch.setattr(association, "_CLASSES", scratch := rf"Software\{uuid.uuid4()}")
    assert main(["associate"]) == 0 and association.is_associated()
    assert (
        winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"{scratch}\{SUFFIX}") == "ClassifierWorkbench.Project"
    )
    assert main(["associate", "--remove"]) == main(["associate", "--remove"]) == 0
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, scratch) as key:
        assert winreg.QueryInfoKey(key)[0] == 0
    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, scratch)


@pytest.mark.skipif(sys.platform == "win32", reason="There it works")
def test_other_systems_are_told_their_own_way_to_associate(capsys):
    assert main(["associate"]) == 1 and "desktop/install.sh" in capsys.readouterr().err
