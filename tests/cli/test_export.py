import csv
import os
import re
import struct
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from workbench.cli.dispatch import main
from workbench.core.project.layers import LAYERS
from workbench.ui.views.registry import PLOTS

MANUAL = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
GD = "--label k --optimizer gd --steps 20"


def rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def process(*words, **environment):
    """With no display, and every import listed on standard error."""
    plain = {
        k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    return subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "workbench", "export", *words],
        env=plain | {"PYTHONPATH": str(Path(__file__).parents[2])} | environment,
        capture_output=True,
        check=True,
    )


def test_predictions_are_those_of_fit(shell):
    report = shell.report(f"export table.csv out.CSV {GD} --predict table.csv --save p.workbench")
    assert report == shell.report("fit p.workbench --predict table.csv")
    expected = [one["probabilities"][1] for one in report["predictions"]]
    assert [float(row["P(b)"]) for row in rows("out.CSV")] == pytest.approx(expected)


def test_a_step_and_the_path(shell):
    assert shell.text(f"export table.csv out.csv {GD} --step 0").endswith("“out.csv”, at step 0 of 20.\n")
    assert {row["P(b)"] for row in rows("out.csv")} == {"0.5"}
    assert "at step 20 of 20" in shell.text(f"export table.csv out.csv {GD} --step 99")
    report = shell.report(f"export table.csv out.csv {GD} --path")
    assert (len(rows("out.csv")), float(rows("out.csv")[-1]["J"])) == (21, report["objective"])


def test_a_table_ignores_the_saved_playhead(shell):
    shell.text("export six.workbench usual.csv")
    shell.text("export six.workbench last.csv --step 40")
    assert rows("usual.csv") == rows("last.csv")


@pytest.mark.sampled("out.csv")
@pytest.mark.parametrize("out", ["out.csv", "out.py"])
def test_tables_and_scripts_load_no_qt(shell, out):
    done = process("six.workbench", out)
    assert (b"numpy" in done.stderr, b"PySide6" in done.stderr) == (True, False)
    assert Path(out).stat().st_size > 500


def test_a_picture_needs_no_display(shell):
    flags = ["--width", "500", "--height", "400", "--scale", "2"]
    process("six.workbench", "out.PNG", *flags, QT_QPA_PLATFORM="xcb")
    assert struct.unpack(">II", Path("out.PNG").read_bytes()[16:24]) == (1000, 800)


def test_flags_reach_the_picture(shell, monkeypatch):
    calls = []
    headless = SimpleNamespace(export_picture=lambda *given, **looks: calls.append((*given, looks)))
    monkeypatch.setitem(sys.modules, "workbench.ui.export.headless", headless)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    assert "at step 12 of 40" in shell.text("export six.workbench a.svg")
    shell.text(
        "export six.workbench b.pdf --plot all --dark --width 300 --step 3 --show 4,x₁ --setup 1 --l2 2"
    )
    (_, view, _, looks), (project, other, path, other_looks) = calls
    assert (view.step, view.shown, view.window[0], looks) == (12, ("x₂", "x₁"), -6, {})
    assert (other.step, other.shown, other.window, path.name) == (3, ("colour", "x₁"), None, "b.pdf")
    assert (project.setup(other.setup).model.l2, other_looks) == (
        2,
        {"plot": "all", "dark": True, "width": 300},
    )


def test_flags_choose_what_a_plot_shows(shell, monkeypatch):
    views = []
    headless = SimpleNamespace(export_picture=lambda _, view, *rest, **looks: views.append(view))
    monkeypatch.setitem(sys.modules, "workbench.ui.export.headless", headless)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    start = "export six.workbench a.png --plot all"
    shell.text(f"{start} --layers fan,truth --layers fan --chart roc --side-by-side")
    assert "at step" not in shell.text(f"{start} --layers none --measure gap --pace passes --surface errors")
    one, two = views
    assert (one.layers, one.chart, one.tab, one.side_by_side) == (("fan", "truth"), "roc", "scores", True)
    assert (two.layers, two.measure, two.tab, two.pace, two.surface) == (
        (),
        "gap",
        "loss",
        "passes",
        "errors",
    )


def test_the_manual_names_every_plot_and_layer():
    rows = {line.split("`")[1]: line for line in MANUAL.splitlines() if line.startswith("| `--")}
    assert re.findall(r"`([\w-]+)`", rows["--plot NAME"]) == [*PLOTS, "all", "data"]
    assert re.findall(r"`(\w+)`", rows["--layers NAMES"]) == [*LAYERS, "none"]


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("table.csv", 2, "OUT"),
        ("table.csv out.jpg", 2, ".png"),
        ("table.csv ./table.csv", 2, "SOURCE"),
        ("six.workbench table.csv --predict table.csv", 2, "--predict"),
        ("table.csv out.csv --dark", 2, "--dark"),
        ("table.csv out.csv --side-by-side", 2, "--side-by-side does not"),
        ("table.csv out.png --layers glitter", 2, "regions"),
        ("table.csv out.png --pace years", 2, "passes"),
        ("table.csv out.png --chart roc", 2, "--plot scores"),
        ("table.csv out.png --plot all --chart roc --measure gap", 2, "only one"),
        ("table.csv out.png --path", 2, "--path"),
        ("table.csv out.gif --step 1", 2, "--step"),
        ("table.csv out.csv --step 1 --path", 2, "--step"),
        ("table.csv out.png --step -1", 2, "--step"),
        ("table.csv out.png --label k --classes a", 1, "second class"),
        ("table.csv out.png --label k --show x", 1, "2 different columns"),
        ("table.csv out.png --label k --show 1,2", 1, "no column “k”"),
        ("table.csv out.png --label k --model gaussian --step 1", 1, "no steps"),
        ("six.workbench out.csv --setup LDA --path", 1, "no path"),
        ("six.workbench gone/out.csv", 1, "cannot be written"),
    ],
)
def test_refusals(shell, line, status, words):
    assert words in shell.refusal(f"export {line}", status)


def test_a_script_leaves_its_source_alone(shell):
    lines = ["k,x", *(f"{'ab'[row % 2]},{row * 37 % 101 / 7}" for row in range(5000))]
    Path("table.csv").write_text(text := "\n".join(lines))
    assert "“table.py”" in shell.text("export table.csv table.py --label k")
    assert Path("table.csv").read_text() == text


def test_the_manual_has_every_flag(shell, capsys):
    with pytest.raises(SystemExit):
        shell.text("export --help")
    own = capsys.readouterr().out.partition("what is written:")[2].split()
    assert {word.rstrip(",") in MANUAL for word in own if word.startswith("--")} == {True}


def test_a_trees_chosen_node_is_exported_and_saved(tmp_path):
    picture, project = tmp_path / "split.svg", tmp_path / "tree.workbench"
    words = ["lesson:trees:7", str(picture), "--plot", "split", "--node", "R", "--save", str(project)]
    assert main(["export", *words]) == 0
    assert "41 rows at x₁" in " ".join(picture.read_text(encoding="utf-8").split())
    assert main(["export", str(project), str(again := tmp_path / "again.svg"), "--plot", "split"]) == 0
    assert "41 rows at x₁" in " ".join(again.read_text(encoding="utf-8").split())
    assert main(["export", "lesson:logistic", str(picture), "--node", "R"]) != 0


def test_the_columns_are_written_as_a_table(shell):
    shell.text(f"export table.csv summary.csv {GD} --plot columns")
    label, first, *_ = rows("summary.csv")
    cells = [float(row[first["column"]]) for row in rows("table.csv")]
    assert (label["column"], label["type"]) == ("k", "label")
    assert (float(first["min"]), float(first["mean"])) == pytest.approx((min(cells), sum(cells) / len(cells)))


@pytest.mark.slow
def test_the_pairs_plot_shows_the_columns_that_are_named(shell):
    one, other = [name for name in rows("table.csv")[0] if name != "k"][:2]
    process("table.csv", "pairs.svg", "--label", "k", "--plot", "pairs", "--pairs", other)
    picture = Path("pairs.svg").read_text(encoding="utf-8")
    assert f">{other}<" in picture and f">{one}<" not in picture
