"""A project is known by its contents, whatever a browser or a course site has called it."""

import json
import zipfile
from pathlib import Path

import pytest

import workbench
from workbench.cli import main
from workbench.files.recognition import project_title, true_ending

FIXTURES = Path(__file__).parent / "fixtures"
SIX = FIXTURES / "version-1.workbench"


def renamed(path):
    path.write_bytes(SIX.read_bytes())


def zipped_by_the_finder(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.write(SIX, "x.workbench")
        zipped.writestr("__MACOSX/._x.workbench", "")


def packed_anew(path):
    with zipfile.ZipFile(SIX) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in reversed(old.namelist()):
            new.writestr(name, old.read(name))


@pytest.mark.parametrize("write", [renamed, zipped_by_the_finder, packed_anew])
@pytest.mark.parametrize("name", ["x.workbench.zip", "x (1)", "x.csv"])
def test_a_project_opens_under_any_name(tmp_path, capsys, write, name):
    write(path := tmp_path / name)
    report = workbench.fit(workbench.load_project(SIX)).report()
    assert workbench.fit(workbench.load_project(path)).report() == report
    assert main(["fit", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == report
    with pytest.raises(workbench.WorkbenchError, match="load_project"):
        workbench.read_table(path)


def test_a_renamed_project_that_is_cut_short_is_a_damaged_project(tmp_path, capsys):
    (path := tmp_path / "x.zip").write_bytes(SIX.read_bytes()[:900])
    assert main(["fit", str(path)]) == 1
    assert "is not a project" in capsys.readouterr().err


def test_hand_ins_and_other_files(tmp_path):
    (tmp_path / "a.zip").write_bytes((FIXTURES / "version-2.handin").read_bytes())
    (tmp_path / "b.CSV").write_text('"format": "workbench-project"')
    files = [tmp_path / "a.zip", tmp_path / "b.CSV", FIXTURES / "flowers.ods", tmp_path / "gone.Workbench"]
    assert list(map(true_ending, files)) == [".handin", ".csv", ".ods", ".workbench"]


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("lab 1.2.workbench", "lab 1.2"),
        ("lab 1.2", "lab 1.2"),
        ("lab.workbench.zip", "lab"),
        ("lab.workbench (1).ZIP", "lab (1)"),
        ("lab.zip", "lab"),
    ],
)
def test_a_title_has_no_endings(name, title):
    assert project_title(Path(name)) == title


def test_saving_needs_the_proper_ending_even_over_a_project(tmp_path):
    zipped_by_the_finder(path := tmp_path / "x.zip")
    before = path.read_bytes()
    assert main(["fit", str(path), "--save", str(path)]) == 2
    with pytest.raises(workbench.WorkbenchError, match="does not end in"):
        workbench.save_project(path, workbench.load_project(path))
    assert path.read_bytes() == before
