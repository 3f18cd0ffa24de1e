"""The rates, the curves and the cells of the Scores tab, and the sweeps and comparisons by rates."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn import metrics

from workbench.core.data.generators import Generator
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.neighbours import Neighbours
from workbench.core.models.setup import Setup
from workbench.core.optimizers.descent import GradientDescent
from workbench.core.project.project import Project, ValidationSplit
from workbench.core.project.view import Swept, View
from workbench.core.validation.studies import study_report
from workbench.files.lessons import shipped_lesson
from workbench.live.lessons.visit import Visit
from workbench.ui.views.scores.plot import CHARTS
from workbench.ui.views.scores.threshold_curves import thinned


def project(*models, shape="blobs", classes=2):
    dataset = Generator(shape=shape, size=200, noise=2, classes=classes).draw()
    setups = tuple(Setup(id=place, model=model) for place, model in enumerate(models or [Logistic()]))
    return Project(dataset, setups).with_split(ValidationSplit(fraction=0.3))


def opened(start, *models, **view):
    user = start(project(*models), View(**{"tab": "scores"} | view))
    return user, user.window.details.view()


def outcomes(user):
    """Each row's true class, its predicted class and its probability of B."""
    prediction = user.fresh_fit().classifier.predict(user.dataset.values)
    return user.dataset.labels.codes, prediction.codes, prediction.probabilities(2)[:, 1]


def middle_of(view, group, cell):
    """The middle of a cell, among the places at which the matrix says that it is."""
    matrix, frame = view.layers["confusion"][group], view.frame
    pixels = np.mgrid[0 : frame.width : 8, 0 : frame.height : 8].reshape(2, -1).T
    return frame.points(
        np.mean([at for at in pixels if matrix.cell_at(at, view.type, frame) == cell], axis=0)
    )


def test_the_rates_follow_the_threshold_slider_before_it_is_let_go(start):
    user, view = opened(start)
    before = user.words(view)
    user.slide(user.row("model.threshold").slider, 0.5, 0.2, release=False)
    truth, said, _ = outcomes(user)
    groups = [(truth[rows], said[rows]) for rows in (~user.dataset.held_out, user.dataset.held_out)]
    lines = user.words(view).splitlines()
    assert lines[0] == "positive: B training held out" and user.words(view) != before
    for title, score in ("recall (sensitivity)", metrics.recall_score), ("F1", metrics.f1_score):
        assert " ".join([title, *(f"{score(*group):.1%}" for group in groups)]) in lines
    QTest.mouseRelease(user.row("model.threshold").slider, Qt.MouseButton.LeftButton)


def test_a_cell_selects_its_rows_by_mouse_keyboard_and_menu(start):
    user, view = opened(start)
    (truth, said, _), ids, held_out = outcomes(user), user.dataset.ids, user.dataset.held_out
    missed = (truth == 1) & (said == 0)

    def chosen():
        return [list(matrix.chosen) for matrix in view.layers["confusion"]]

    user.move(place := middle_of(view, 0, (1, 0)), view)
    assert view.viewport().cursor().shape() == Qt.CursorShape.PointingHandCursor
    assert np.array_equal(user.click(place, view).document.selection, ids[missed & ~held_out])
    assert chosen() == [[(1, 0)], []] and "rows of B predicted as A (false negatives)" in user.strip
    other = view.position_of(middle_of(view, 1, (1, 0))).toPoint()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier, other)
    assert np.array_equal(user.settle().document.selection, ids[missed]) and chosen() == [[(1, 0)]] * 2
    assert np.array_equal(user.menu("outcome:true positive").document.selection, ids[(truth & said) == 1])
    assert chosen() == [[(1, 1)]] * 2
    user.type("model.threshold", "0.2")
    assert chosen() == [[], []]  # The cells hold other rows now.
    assert not len(user.click(place, view).click(place, view).document.selection)
    view.setFocus()
    for _ in range(2):
        user.key("Shift+Left")
    assert len(user.key("Return").document.selection) and len(chosen()[0]) == 1


@pytest.mark.parametrize("chart", ["precision-recall", "curves"])
def test_the_threshold_is_dragged_along_the_precision_recall_curve(start, chart):
    user, view = opened(start, chart=chart)
    truth, _, chances = (of_rows[~user.dataset.held_out] for of_rows in outcomes(user))
    assert f"training: AP {metrics.average_precision_score(truth, chances):.4f}" in user.words(view)
    precision, recall, _ = metrics.precision_recall_curve(truth, chances)
    aim = place = np.column_stack([recall, precision])[np.flatnonzero(recall >= 0.8)[-1]]
    if chart == "curves":
        place = view.frame.points(view.layers["curves"][1].pixels(aim, view.type, view.frame))
    said = chances >= user.click(place, view).document.setup.model.threshold
    reached = metrics.recall_score(truth, said), metrics.precision_score(truth, said)
    assert reached == pytest.approx(aim, abs=0.02)
    if chart == "precision-recall":
        assert np.allclose(user.dots("operating", view)[0], reached)
        assert f"base rate {truth.mean():.1%}" in user.words(view)
    assert user.menu("undo").document.setup.model.threshold == 0.5


def test_thinning_keeps_a_curves_ends_and_its_spikes():
    line = np.column_stack([np.linspace(0, 1, 200_000), np.full(200_000, 0.5)])
    line[77_777, 1] = 0.9
    kept = thinned(line)
    assert len(kept) < 2_100 and kept[:, 1].max() == 0.9 and np.array_equal(kept[[0, -1]], line[[0, -1]])


def test_the_copied_numbers_are_unrounded(start):
    user, view = opened(start)
    truth, said, chances = (of_rows[user.dataset.held_out] for of_rows in outcomes(user))
    _, matrix, scores = view.tabulate(user.workspace.scene())()
    assert [row[1:] for row in matrix.rows] == metrics.confusion_matrix(truth, said).tolist()
    assert {row[0]: row[2] for row in scores.rows}["recall (sensitivity)"] == metrics.recall_score(
        truth, said
    )
    _, curve = user.pick(view.picker, "Both curves").window.details.view().tabulate(user.workspace.scene())()
    precision, recall, cuts = metrics.precision_recall_curve(truth, chances)
    assert np.allclose(np.array(curve.rows)[::-1, [0, 2, 3]].T, [cuts, recall[:-1], precision[:-1]])


@pytest.mark.slow
@pytest.mark.parametrize(("shape", "classes"), [("blobs", 12), ("multilabel", 2), ("rare", 2)])
def test_every_chart_draws_and_copies_any_kind_of_labels(start, shape, classes):
    user = start(project(shape=shape, classes=classes), View(tab="scores"))
    view = user.window.details.view()
    for kind in CHARTS.values():
        user.pick(view.picker, kind.title).click((0.5, 0.5), view)
        assert not view.why_not and all(len(table.rows) for table in view.tabulate(user.workspace.scene())())
    assert user.window.commands["outcome:false negative"].isEnabled() == (shape == "rare")


@pytest.mark.slow
def test_a_hidden_result_has_no_cells_to_select(start):
    user = start()
    user.workspace.tutor.start(Visit(shipped_lesson("rare-classes"), "rare-classes"), 6)
    user.document.look(panes=("details",))
    view = user.settle().window.details.view()
    assert view.why_not and not user.window.commands["outcome:misclassified row"].isEnabled()
    assert not len(user.click((0.3, 0.3), view).document.selection)


def test_a_sweep_chooses_by_what_it_shows_and_keeps_the_costs(start):
    user, view = opened(start, Logistic(mistake_costs=(1, 9)), tab="sweep", swept=(Swept(name="threshold"),))
    document, fitted = user.document, view.drawn_sweep.results

    def reported():
        found = study_report("sweep", document.project, document.view)
        assert f"best threshold = {found['best']:g}" in user.words(view).splitlines()
        return found["best_by"]

    assert reported() == "cv_errors"
    user.pick(view.measure, "F1")
    assert reported() == "cv_f1" and "positive: B" in user.words(view) and view.drawn_sweep.results is fitted
    user.menu("best by:mistake-cost").click((0.3, 0.1), view)
    assert document.setup.model.mistake_costs is None and reported() == "cv_mistake_cost"
    assert "costs: false positive 1, false negative 9" in user.words(view)
    user.pick(view.measure, "% wrong")
    assert reported() == "cv_errors"


def test_the_comparison_has_each_models_rates(start):
    user, view = opened(start, Logistic(), Neighbours(), tab="comparison")
    lines = user.pick(view.picker, "Rates").words(view).splitlines()
    truth, said, _ = (of_rows[user.dataset.held_out] for of_rows in outcomes(user))
    assert lines[0] == "held out recall specificity precision F1" and lines[3].startswith("validation")
    assert lines[1].endswith(
        f"{metrics.precision_score(truth, said):.1%} {metrics.f1_score(truth, said):.1%}"
    )
    words = user.pick(view.picker, "Precision-recall").words(view)
    rows = study_report("comparison", user.document.project, user.document.view)
    assert all(f"{row['cv_average_precision']:.3f} {row['model']}" in words for row in rows)


def test_scrolled_rates_stay_under_the_name_of_their_rows(start):
    user = start(project(classes=12), View(tab="scores", chart="rates"))
    view = user.window.details.view()
    assert user.words(view).startswith("training rows recall")
    assert user.wheel((0.5, 0.5), -20, view).words(view).startswith("held out rows recall")


def test_a_cells_rows_are_ringed_over_a_crowd(start):
    dataset = Generator(shape="rare", size=1000).draw()
    user = start(Project(dataset, (Setup(),)), View(tab="scores")).menu("outcome:false negative")
    layers = list(user.window.plot.layers)
    assert layers.index("selection rings") > layers.index("points")
    missed = dataset.values[dataset.rows_of(user.document.selection)]
    assert len(missed) > 10 and np.array_equal(user.window.plot.layers["selection rings"][-1].points, missed)


def test_a_score_that_does_not_apply_gives_way_and_says_so(start):
    swept = (Swept(name="learning_rate", values=(0.1, 1)), Swept(name="steps", values=(5, 20)))
    user, view = opened(start, Logistic(l2=0.1, optimizer=GradientDescent()), tab="sweep", swept=swept)
    assert view.measure.text() == "steps to converge"
    assert "AIC needs logistic regression without a penalty" in user.menu("best by:aic").words(view)
    assert view.measure.text() == "log loss"


@pytest.mark.slow
def test_the_hint_gives_way_before_the_list_of_charts_does(start):
    user = start(project(Neighbours()))
    for width, said in ((1900, "click a cell to select its rows"), (1200, "")):
        user.window.resize(width, 768)
        picker, hint = user.settle().window.upper.view().controls
        assert picker.isVisible() and hint.shown_text() == said
