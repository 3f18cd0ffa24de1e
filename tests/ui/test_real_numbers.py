"""The window on tables whose numbers are large, graded, repeated or fitted exactly."""

from dataclasses import replace

import numpy as np
import pytest

import workbench
from workbench.core.models.linear.kinds import LeastSquares
from workbench.core.models.setup import Setup
from workbench.core.project.editing import without_labels
from workbench.core.project.project import Project
from workbench.core.project.view import Segment, View
from workbench.ui.views.registry import TABS, is_offered
from workbench.ui.views.validation.headings import worded_table

pytestmark = pytest.mark.slow
X = np.linspace(0, 1, 30)[:, None]


def numbers(size, noise=0.3, **setup):
    y = size * (3 * X[:, 0] + 0.1 + noise * np.random.default_rng(0).normal(size=len(X)))
    dataset = workbench.from_arrays(X, y, target=True)._dataset
    return Project(dataset, (Setup(**{"model": LeastSquares()} | setup),))


@pytest.mark.parametrize(
    ("kind", "name", "ends"), [("bayesian-linear", "noise_sd", (10, 1000)), ("tree", "prune", (0.2, 2000))]
)
def test_a_slider_follows_the_size_of_the_target(start, kind, name, ends):
    user = start(numbers(1, model={"kind": kind}))
    for size, end in zip((1, 100), ends, strict=True):
        user.document.edit("Scale", numbers(size, model={"kind": kind}))
        user.slide(user.settle().row(f"model.{name}").slider, 0.5, 1)
        assert getattr(user.document.setup.model, name) == end


def test_least_squares_after_a_network_is_solved_exactly(start):
    user = start(numbers(500)).choose("model", "Neural network").choose("model", "Least squares")
    assert user.document.setup.model == LeastSquares()


@pytest.mark.parametrize("noise", [0, 1e-9])
def test_j_is_zero_just_when_the_squared_error_is(start, noise):
    lines = start(numbers(7.3, noise)).window.side.readout.text().splitlines()
    assert ("J = 0" in lines) == ("Mean squared error 0 · R² 1" in lines) == (not noise)


@pytest.mark.parametrize("noise", [0, 1e-6])
def test_boostings_j_is_zero_if_only_rounding_is_left(noise):
    x = np.arange(12.0) // 3
    y = 7.3 * x + noise * (-1) ** np.arange(12)
    data = workbench.from_arrays(x[:, None], y, target=True)
    fitted = workbench.fit(data, model="gradient-boosting", learning_rate=0.5, rounds=45)
    assert (fitted.report()["objective"] == 0) == (not noise)


def test_a_sweep_as_a_table_has_the_windows_words(start):
    user = start(numbers(1)).menu("tab:sweep").menu("as table").settle()
    table = user.window.details.numbers.cells.table
    assert table.headings[:3] == ["Penalty λ", "training MSE", "validation MSE"]
    assert [row[-1] for row in table.rows].count("yes") == 1
    assert table.note == "The best is chosen by validation MSE."


def test_a_result_is_not_taken_for_a_setting_of_its_name():
    rows = [{"l2": 0.1, "cv_errors": 3, "aic": None, "steps": 7}]
    table = worded_table(rows, {"l2": "Penalty λ", "steps": "Steps"})
    assert table.headings == ["Penalty λ", "validation rows wrong", "steps"]


def test_a_narrow_comparison_keeps_the_validation_score(start):
    user = start(numbers(500)).menu("tab:comparison")
    plot = user.window.details.view()
    assert user.words(plot).startswith("training validation")
    plot.setFixedWidth(200)
    user.workspace.changed.emit()
    assert user.settle().words(plot).startswith("validation training")


@pytest.mark.parametrize("grades", [3, 6])
def test_the_preview_offers_to_predict_grades_as_a_number(user, tmp_path, grades):
    rows = (f"{row * 37 % 101 / 8},{row * 11 % 97},{3 + row % grades}" for row in range(60))
    (path := tmp_path / "wine.csv").write_text("\n".join(["acid,sugar,quality", *rows]))
    user.window.opener.open(path)
    dialog = user.settle().window.opener.dialog
    assert dialog.as_target.isVisible() == (grades == 6) and not dialog.no_label.isVisible()
    if grades == 6:
        assert user.push(dialog.as_target).push(dialog.confirm).dataset.outcome_names == ("quality",)


def test_a_stack_with_a_held_out_row_has_its_components_colour(start):
    points = np.random.default_rng(0).normal(size=(40, 2)) + np.repeat([[0, 0], [20, 20]], 20, axis=0)
    points[1], points[21] = points[0], points[20]
    dataset = workbench.from_arrays(points, no_label=True)._dataset
    dataset = replace(dataset, held_out=np.isin(np.arange(40), [1, 21]))
    user = start(Project(dataset, (Setup(model={"kind": "mixture"}),)))
    marks = [mark for mark in user.window.plot.layers["points"] for mark in mark.marks]
    for place, neighbour in ((0, 2), (20, 22)):
        (large, hollow), (alone,) = (
            [mark.marker for mark in marks if (mark.points == points[row]).all(axis=1).any()]
            for row in (place, neighbour)
        )
        assert large.fill == hollow.edge == alone.fill and large.size > alone.size


def test_a_boosted_leaf_names_only_its_tightest_bounds(start):
    user = start(numbers(1, model={"kind": "gradient-boosting", "rounds": 1, "depth": 3}))
    total = user.fit.predictor.total
    assert total.size > 7
    for node in range(total.size):
        sides = [rule.split()[-2] for rule in total.rules(node)]
        assert len(sides) == len(set(sides))


def test_a_curve_that_zigzags_is_thinner(start):
    x = np.arange(120.0)
    dataset = workbench.from_arrays(x[:, None], x % 2 + (x > 60), target=True)._dataset
    user = start(Project(dataset, (Setup(model={"kind": "tree", "leaves": 2}),)))
    (calm,) = user.window.plot.layers["curve"]
    (jagged,) = user.type("model.leaves", "any").window.plot.layers["curve"]
    assert (calm.width, jagged.width) == (3, 1)
    assert "total" not in user.window.side.readout.text()


def clusters(labels=None):
    points = np.random.default_rng(0).normal(size=(60, 2)) + np.repeat([[0, 0], [6, 3]], 30, axis=0)
    dataset = workbench.from_arrays(points, labels or ["a", "b"] * 30)._dataset
    project = Project(dataset, (Setup(model={"kind": "mixture"}),))
    return project if labels else without_labels(project)[0]


@pytest.mark.parametrize("project", [numbers(1), numbers(1, model={"kind": "knn"}), clusters()])
def test_a_tab_that_is_no_longer_offered_leaves_nothing_on_the_data(start, project):
    user = start(project)

    def drawn():
        return {name for name, marks in user.settle().window.plot.layers.items() if marks}, user.words()

    plain = drawn()
    gone = [tab for tab in TABS if tab != "network" and not is_offered(tab, user.workspace.scene())]
    assert {"step", "section"} <= set(gone)
    for tab in gone:
        user.document.look(tab=tab, section=Segment(0, 0, 1, 1))
        assert drawn() == plain, tab


def test_the_probe_draws_no_cross_section_without_labels(start):
    user = start(clusters(), View(tab="parameters")).key("P").drag((0, 3), (5, 0))
    assert (user.document.view.tab, user.document.view.section) == ("parameters", None)
    assert "cross-section" not in user.window.editor.hint


def test_the_neighbours_of_a_number_have_headings_over_their_parameters(start):
    user = start(numbers(1, model={"kind": "knn"}), View(tab="parameters"))
    (table,) = user.window.details.view("parameters").tabulate(user.workspace.scene())()
    assert table.headings == ["feature", "a distance of 1"]
    assert [row[1] for row in table.rows] == [pytest.approx(X.std())]


def test_a_sweep_offers_folds_only_while_they_matter(start):
    user = start(clusters(), View(tab="sweep"))
    plot = user.window.details.view("sweep")
    assert "no folds" in user.words(plot) and not plot.folds.isVisible()
    user.document.look(sweep_measure="likelihood")
    assert user.settle() and plot.folds.isVisible()


@pytest.mark.parametrize(("classes", "name"), [(["3", "4"], "4 #2"), (["a", "b"], "b 2")])
def test_a_component_s_number_stands_apart_from_a_class_s(start, classes, name):
    user = start(clusters(classes * 30))
    assert name in user.words(user.window.upper.view("components"))
