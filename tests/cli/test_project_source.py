from dataclasses import replace
from pathlib import Path

import pytest

from workbench.core.models.setup import Setup
from workbench.core.settings import changed
from workbench.files.projects import load_project, save_project


def test_a_saved_fit_gives_the_same_report(shell):
    flags = "--label k --features z,x --log z --holdout 0.25 --optimizer sgd --seed 3 --degree 2"
    assert shell.report(f"fit table.csv {flags} --save p.WORKBENCH") == shell.report("fit p.WORKBENCH")


@pytest.mark.parametrize(
    ("flags", "model", "optimizer"),
    [
        ("", "logistic", "sgd"),
        ("--setup 1", "logistic", "newton"),
        ("--setup svm", "svm", "exact"),
        ("--setup 'Least squares · Adam'", "least-squares", "adam"),
    ],
)
def test_the_setup_is_chosen_by_the_view_a_number_or_a_title(shell, flags, model, optimizer):
    report = shell.report(f"fit six.workbench {flags}")
    assert (report["model"], report["optimizer"]) == (model, optimizer)


def test_flags_change_only_the_chosen_setup(shell):
    before, view = load_project("six.workbench")
    shell.text("fit six.workbench --setup 3 --l2 0.5 --save six.workbench")
    after, new_view = load_project("six.workbench")
    assert after.setups == before.with_setup(changed(before.setups[2], {"model.l2": 0.5})).setups
    assert (new_view, after.generator) == (replace(view, setup=1), before.generator)
    assert (after.dataset.held_out == before.dataset.held_out).all()


def test_other_columns_move_the_plot(shell):
    report = shell.report("fit six.workbench --features 3,x₁ --log 3 --save p.workbench")
    project, view = load_project("p.workbench")
    assert (report["features"], len(project.dataset.columns)) == (["log(mass, g)", "x₁"], 4)
    assert (view.shown, view.window) == (("mass, g", "x₁"), None)


def test_the_split_can_change(shell):
    usual = shell.report("fit six.workbench")
    assert shell.report("fit six.workbench --holdout 0.25") == usual
    assert shell.report("fit six.workbench --split-seed 1")["objective"] != usual["objective"]
    assert shell.report("fit six.workbench --holdout 0")["test"] is None


def test_other_tables_go_with_a_project(shell):
    Path("more.csv").write_text("z;y;x;k\n1,5;2;3;a\n4;5;6,5;b\n")
    flags = "--test more.csv --predict more.csv --separator ';'"
    shell.text("fit table.csv --label k --l2 0.1 --save p.workbench")
    tested = shell.report(f"fit p.workbench {flags} --save tested.workbench")
    Path("more.csv").write_text("z,y,x,k\n1.5,2,3,a\n4,5,6.5,b\n")
    assert tested == shell.report("fit table.csv --label k --l2 0.1 --test more.csv --predict more.csv")
    assert shell.report("fit tested.workbench --split-seed 5")["test"] == tested["test"]
    assert "--holdout 0" in shell.refusal("fit tested.workbench --test more.csv")


def test_a_saved_setting_that_is_unused_is_a_diagnosis_as_in_the_window(shell):
    project, view = load_project("six.workbench")
    twins = (changed(Setup(), {"model.start": (1.0,)}), Setup(id=1))
    save_project("p.workbench", replace(project, setups=twins), view)
    assert "unused-setting" in shell.text("fit p.workbench")
    assert "Several setups" in shell.refusal("fit p.workbench --setup 'Logistic · Newton'")


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("six.workbench --label 1", 2, "--label 1 is for reading a table"),
        ("six.workbench --classes A,B", 2, "--classes"),
        ("six.workbench --no-header", 2, "--no-header"),
        ("six.workbench --skip-stray --predict table.csv", 2, "--skip-stray"),
        ("six.workbench --setup LDA --l2 1", 2, "--l2"),
        ("six.workbench --setup 7", 1, "2 “Noisy”"),
        ("six.workbench --features 5", 1, "no column “5”"),
        ("six.workbench --start 1,2 --save p.workbench", 1, "--start zero"),
        ("table.csv --setup 1", 2, "is a table"),
        ("table.csv --save table.csv", 2, ".workbench"),
        ("table.csv --label k --save gone/p.workbench", 1, "cannot be written"),
        ("gone.workbench", 1, "cannot be opened"),
    ],
)
def test_refusals(shell, line, status, words):
    assert words in shell.refusal(f"fit {line}", status)
