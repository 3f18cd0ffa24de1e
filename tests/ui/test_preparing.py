import re
import runpy
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from workbench.core.data.features import Features
from workbench.core.data.generators import Generator
from workbench.core.evaluation.report import report
from workbench.core.models.generative.kinds import Gaussian
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.setup import Setup
from workbench.core.models.tree.model import DecisionTree
from workbench.core.project.preparing import Recipe, prepared
from workbench.core.project.project import Project
from workbench.core.project.replacing import loses_data
from workbench.core.project.view import View
from workbench.files.projects import load_project, save_project
from workbench.files.scripts import write_script
from workbench.files.shipped import manual_pages
from workbench.ui.controls.formula_field import completions


@pytest.fixture
def penguins(user):
    user.menu("sample:penguins").menu("prepare")
    return user, user.window.preparing.dialog


def column(dataset, name):
    return dataset.values[:, dataset.index_of(name)]


def test_a_rule_is_previewed_applied_undone_and_removed(penguins):
    user, dialog = penguins
    whole = user.dataset
    QTest.keyClicks(dialog.where.field, "species != 'Gentoo'")
    user.settle()
    assert "220 of 344 rows" in dialog.where.result.text() and user.dataset is whole
    QTest.keyClick(dialog.where.field, Qt.Key.Key_Return)
    assert user.settle().dataset.classes == ("Adélie", "Chinstrap") and len(user.dataset) == 220
    assert "124 rows outside the rule" in " ".join(found.message for found in user.fit.diagnoses)
    assert user.menu("undo").dataset is whole and dialog.where.field.text() == ""
    back = user.menu("redo").push(dialog.where.remove).dataset
    assert back.classes == whole.classes and (back.labels.masks == whole.labels.masks).all()
    assert np.array_equal(back.values, whole.values, equal_nan=True)


def test_a_fault_is_named_and_what_was_typed_stays(penguins):
    user, dialog = penguins
    user.type(dialog.holdout.field, "yaer > 2008")
    assert "Did you mean “year”" in dialog.holdout.result.text()
    assert dialog.holdout.field.text() == "yaer > 2008" and not user.dataset.held_out.any()


def test_tab_completes_a_name(penguins):
    user, dialog = penguins
    QTest.keyClicks(dialog.where.field, "4000 < bo")
    QTest.keyClick(dialog.where.field, Qt.Key.Key_Tab)
    user.settle()
    assert dialog.where.field.text() == "4000 < `body mass (g)`"
    assert " of 344 rows" in dialog.where.result.text()


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("1 + s", (4, ["sex", "`size cm`", "sqrt(", "sigmoid(", "sd("])),
        ("`size c", (0, ["`size cm`"])),
        ("Sex == ", (7, ["'female'", "'male'"])),
        ("sex != 'F", (7, ["'female'"])),
        ("sex == 'male'", (13, [])),
        ("1e", (2, [])),
    ],
)
def test_completions(typed, expected):
    assert completions(typed, {"sex": ("female", "male"), "size cm": None}) == expected


@pytest.mark.slow
def test_a_label_from_a_formula_takes_its_source_out_of_the_model(penguins):
    user, dialog = penguins
    user.type(dialog.derived[0].field, "long = `bill length (mm)` > median(`bill length (mm)`)")
    assert "True in 171 of 344 rows, and missing in 2; median" in dialog.derived[0].result.text()
    user.push(dialog.label_links[0])
    used = [user.dataset.column_names[index] for index in user.fit.training.used]
    assert (user.dataset.classes, len(user.dataset), len(used)) == (("0", "1"), 342, 2)
    assert "bill length (mm)" not in (*used, *user.document.view.shown)
    user.pick(user.row("features.columns").button, "All but bill length (mm)")
    assert "species" in user.document.setup.features.columns
    user.push(dialog.derived[0].remove)
    assert "Choose another label first" in dialog.derived[0].result.text()
    user.choose(dialog.label_box, "species").push(dialog.derived[0].remove)
    assert (len(user.dataset), len(user.dataset.classes), len(dialog.derived)) == (344, 3, 1)


@pytest.mark.slow
def test_the_positive_class_and_the_reference_level_outlast_other_steps(penguins):
    user, dialog = penguins
    user.choose(dialog.label_box, "sex").choose(dialog.positive, "female")
    user.choose(dialog.category, "island").choose(dialog.reference, "Dream")
    user.type(dialog.holdout.field, "year == 2009").pick(user.row("features.columns").button, "All")
    assert user.dataset.classes == ("male", "female") and user.dataset.held_out.sum() == 117
    assert [n for n in user.fit.classifier.transform.names if "island" in n] == [
        "island=Biscoe",
        "island=Torgersen",
    ]


def test_edits_are_followed_by_the_formulas_and_outlast_a_change_of_steps(user, tmp_path):
    dialog = user.menu("prepare").window.preparing.dialog
    user.type(dialog.where.field, "x1 > mean(x1) - 1").type(dialog.derived[0].field, "both = x1 * x2")
    assert user.menu("undo").menu("redo").document.view.projection == "columns"
    rows = len(user.dataset)
    user.click(user.dataset.values[:, :2].mean(axis=0) + 0.123)
    assert len(user.dataset) == rows + 1
    assert (column(user.dataset, "both") == column(user.dataset, "x₁") * column(user.dataset, "x₂")).all()
    dataset = user.dataset
    user.document.edit_data("Edit a cell", dataset.with_values(np.array([0]), [2], np.array([[99.0]])))
    assert "“both” follows its formula" in user.settle().strip and column(user.dataset, "both")[0] != 99

    user.document.edit_data("Edit a cell", dataset.with_values(np.array([0]), [0], np.array([[-9.0]])))
    write_script(user.settle().fit, tmp_path / "fit.py", user.document.project.set_aside)
    assert runpy.run_path(str(tmp_path / "fit.py"))["N"] == rows + 1
    save_project(tmp_path / "p.workbench", user.document.project, user.document.view)
    saved = load_project(tmp_path / "p.workbench")[0]
    assert len(user.push(dialog.where.remove).dataset) == 81 and column(user.dataset, "x₁").min() == -9
    assert not loses_data(saved, user.document.project, may_be_edited=False)


def test_a_class_that_is_renamed_is_renamed_in_the_rows_set_aside(penguins):
    user, dialog = penguins
    user.type(dialog.where.field, "year > 2007")
    user.document.edit_data("Rename", user.dataset.with_classes(["A", "Chinstrap", "Gentoo"]))
    assert user.settle().push(dialog.where.remove).dataset.labels.counts.tolist() == [152, 68, 124]


def test_the_selection_is_held_out_and_a_share_replaces_a_rule(penguins):
    user, dialog = penguins
    user.type(dialog.holdout.field, "year == 2009")
    user.document.select(user.dataset.ids[:3])
    assert user.settle().menu("hold out selection").dataset.held_out.sum() == 123
    assert dialog.holdout.field.text() == ""
    assert user.menu("hold out selection").dataset.held_out.sum() == 120
    user.menu("hold out").type("split.train_rows", "300")
    assert user.dataset.held_out.sum() == 44 and user.row("split.fraction").field.text() == "0.128"
    assert "fewer than all 344" in user.type("split.train_rows", "400").strip
    assert user.type("split.fraction", "0").dataset.held_out.sum() == 0


def test_a_table_with_no_label_opens_to_have_one_made(user, tmp_path):
    values = np.random.default_rng(0).normal(size=(40, 3)).round(3)
    (path := tmp_path / "sales.csv").write_text(
        "\n".join(["tv,radio,sales", *(",".join(map(str, r)) for r in values)])
    )
    user.window.opener.open(path)
    preview = user.settle().window.opener.dialog
    user.push(preview.by_formula).push(preview.confirm)
    dialog = user.window.preparing.dialog
    user.type(dialog.derived[0].field, "good = sales > 0")
    assert user.fit.training.used == [0, 1] and user.dataset.labels.counts[1] == (values[:, 2] > 0).sum()
    user.menu("read again").push(preview.confirm)
    assert user.dataset.labels.name == "good"


@pytest.mark.parametrize("model", [Logistic(l2=0.01), DecisionTree(depth=1)])
def test_the_plot_works_out_a_column_that_follows_its_axes(start, model):
    rings = prepared(Project(Generator(shape="rings").draw()), Recipe(derived=("r = x1^2 + x2^2",)))
    setup = Setup(model=model, features=Features(columns=("r",)))
    user = start(replace(rings, setups=(setup,)), View(shown=("x₁", "x₂")))
    radii = np.hypot(*user.vertices("boundary").T)
    assert len(radii) > 50 and np.ptp(radii) < 0.1 * radii.mean()
    assert "slice" not in user.words() and "does not use" not in user.words()


def test_the_manuals_exercise_gives_the_numbers_that_it_prints(penguins):
    user, dialog = penguins
    page = " ".join(manual_pages()["exercise"].split())
    user.type(dialog.derived[0].field, re.search("``(.+?)`` and", page)[1]).push(dialog.label_links[0])
    user.type(dialog.holdout.field, "year == 2009").push("Close")
    user.window.activateWindow()
    assert "0.238" in page and "0.2379" in user.menu("tab:parameters").everything_said()
    for threshold in "0.5", "0.2":
        field = user.row("model.threshold").field
        QTest.mouseClick(field, Qt.MouseButton.LeftButton)  # The first click selects the old value.
        QTest.keyClicks(field, f"{threshold}\r")
        rates = report(user.settle().fit)["test"]
        assert f"| {threshold} | {rates['recall']:.1%} | {rates['specificity']:.1%} |" in page


def test_class_settings_follow_the_positive_class_and_go_with_the_label(penguins):
    user, dialog = penguins
    user.choose(dialog.label_box, "sex")
    user.document.edit_setup("Set", {"model": Gaussian(priors=(0.2, 0.8), mistake_costs=(1, 3))})
    assert user.settle().choose(dialog.positive, "female").document.setup.model.priors == (0.8, 0.2)
    user.type(dialog.derived[0].field, "late = year > 2008").push(dialog.label_links[0])
    assert user.document.setup.model == Gaussian() and "of the old classes are gone" in user.strip


def test_a_rule_does_not_bring_chosen_test_rows_into_training(penguins):
    user, dialog = penguins
    user.document.select(user.dataset.ids[:3])
    user.settle().menu("hold out selection").type(dialog.holdout.field, "year == 2009")
    assert "3 rows of a test table or a selection" in dialog.holdout.result.text()
    assert user.dataset.held_out.sum() == 3


def test_a_plane_with_no_points_keeps_its_classes(user):
    dialog = user.menu("clear").menu("prepare").window.preparing.dialog
    QTest.keyClick(dialog.label_box, Qt.Key.Key_Down)
    assert "No row has a value of “x₁”" in user.settle().strip
    dialog.close()
    assert user.click((0, 0)).dataset.labels.membership.tolist() == [[True, False]]
