"""Checks that a resting window shows a fresh fit, and that a busy one admits to old results."""

import re
from dataclasses import replace
from time import perf_counter

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.geometry.projection import project
from workbench.core.geometry.regions import Regions
from workbench.core.models.boosting.tree_sum import TreeSum
from workbench.core.models.fitting import Unfit, fit
from workbench.core.wording import number
from workbench.live.work.staleness import MOMENT
from workbench.ui.canvas.marks import Dots
from workbench.ui.views.base.plot import Plot
from workbench.ui.views.data.overlays.curves import curve_of
from workbench.ui.views.data.overlays.model_marks import boundary_grid


def fresh_fits(scene):
    """Those of runs that were not stopped, after comparing each with the window's own."""
    found = {}
    for setup in scene.project.setups:
        result = scene.results[setup.id]
        assert result.dataset is scene.dataset
        if any(one.code == "unchecked" for one in getattr(result, "diagnoses", ())):
            continue
        if scene.veil and (scene.veil.cuts or scene.veil.hides(setup)):  # secrecy.py checks these.
            continue
        if (
            "stopped" in (result.reason.message if isinstance(result, Unfit) else result.outcome)
            and not setup.is_by_hand
        ):
            continue
        try:
            found[setup.id] = fresh = fit(scene.dataset, setup)
        except WorkbenchError as error:
            assert result.reason.message == str(error)
            continue
        assert (result.outcome, result.diagnoses) == (fresh.outcome, fresh.diagnoses)
        assert fresh.descent is None or np.array_equal(result.descent.run.weights, fresh.descent.run.weights)
    return found


def check_every_point_is_drawn(plot, positions):
    """By itself, or in a stack or a bar that counts it."""
    dots = [mark.points for mark in plot.painted["points"][0].marks if isinstance(mark, Dots)]
    if stacks := plot.points.stacks:
        assert stacks.totals.sum() == len(stacks.rows)
    if plot.points.bars:
        dots.append(stacks.points)
    drawn = {tuple(point) for points in dots for point in points if not np.isnan(point).any()}
    assert drawn == {tuple(point) for point in positions if not np.isnan(point).any()}


def check_curve(plot, scene, regressor):
    """With the target upright, the curve is that of a fresh fit."""
    if plot.is_projected or plot.setup_id is not None or not scene.axes.has_target_up:
        return
    lines = [line for mark in plot.painted["curve"] for line in mark.lines]
    expected = curve_of(regressor, scene, plot.frame)
    assert len(lines) == len(expected)
    assert all(np.array_equal(*pair, equal_nan=True) for pair in zip(lines, expected, strict=True))


def check_data_plot(user, plot, scene, fresh):
    setup_id, axes, dataset = (
        scene.setup.id if plot.setup_id is None else plot.setup_id,
        plot.projector.axes or scene.axes,
        scene.dataset,
    )
    assert "points" in plot.painted, plot.why_not or plot.failure
    positions = axes.positions(dataset)
    check_every_point_is_drawn(plot, positions)
    if setup_id not in scene.fits:
        assert not plot.painted["boundary"]
    if setup_id not in fresh or axes.is_doubled:
        return
    classifier = fresh[setup_id].at(scene.step(scene.fits[setup_id]))
    if dataset.target is not None:
        check_curve(plot, scene, classifier)
        return
    if plot.is_projected:  # But for the sign of an axis, which follows earlier frames.
        anew = project(axes.kind, fresh[setup_id], classifier).places
        assert np.allclose(np.abs(positions), np.abs(anew), equal_nan=True)
    if plot.projector.kind == "score":
        assert np.array_equal(axes.predict_across(positions).codes, classifier.predict(dataset.values).codes)
    elif scene.shows("boundary"):
        final, is_plane = fresh[setup_id].classifier, not (plot.is_projected or axes.is_line)
        # Every step is traced on the grid that suits the last.
        grid = boundary_grid(plot.frame, axes, final, final.work_per_node if is_plane else final.work_per_row)
        expected = [
            line
            for lines in Regions(grid, classifier.predict(axes.rows(grid.points, dataset))).boundaries
            for line in lines
        ]
        lines = [line for mark in plot.painted["boundary"] for line in mark.lines]
        assert len(lines) == len(expected)
        if axes.is_line:  # Beside other models' curves, each is a short tick.
            lines, expected = ([line[:, 0] for line in own] for own in (lines, expected))
        # On the plot's grid a sum of trees is added up in another order, so its last digits may differ.
        rounding = 1e-12 * np.abs(plot.frame.window).max() if classifier.part(TreeSum) else 0
        for one, other in zip(lines, expected, strict=True):
            np.testing.assert_allclose(one, other, rtol=0, atol=rounding, err_msg=repr(fresh[setup_id].setup))
    if scene.shows("mistakes") and plot.painted["mistakes"]:
        prediction = classifier.predict(dataset.values)
        wrong = (
            prediction.valid & (prediction.masks != dataset.labels.masks) & fresh[setup_id].training.usable
        )
        marks = plot.painted["mistakes"]
        if (stacks := plot.points.stacks) and not stacks.multilabel:  # A stack has arcs in place of rings.
            assert wrong[stacks.rows].any() <= (len(marks) > 1)
            wrong[stacks.rows] = False
        # In a crowd the rings come in several marks, each fainter than the last.
        ringed = np.vstack([one.points for one in marks if isinstance(one, Dots) and not one.marker.arcs])
        assert sorted(map(str, ringed.tolist())) == sorted(map(str, positions[wrong].tolist()))


def check_what_is_drawn(user):
    window, scene = user.window, user.workspace.scene()
    assert not scene.in_gesture
    with np.errstate(all="ignore"):
        fresh = fresh_fits(scene)
        for plot in window.data_view.plots:
            if plot.isVisible():
                plot.viewport().repaint()
                check_data_plot(user, plot, scene, fresh)
    said = [user.strip, window.side.readout.text() if window.side.isVisible() else ""]
    said += [user.words(plot) for plot in window.findChildren(Plot) if plot.isVisible()]
    unfinished = r"(?i)\bnan\b|unexpectedly|Fitting…|Computing…|out of date|cut short|Before this change"
    assert not re.search(
        unfinished,
        "\n".join(said),
    ), said
    if (
        (own := fresh.get(scene.setup.id))
        and own.descent
        and own.setup.model.optimizer
        and window.side.isVisible()
    ):
        value = own.descent.waypoint(scene.step(scene.fit)).value
        assert f"J = {number(own.descent.objective.target_units.tidied(value), 5)}" in said[1]


def check_nothing_stale_passes_for_current(user):
    """Right after a frame, as from `workspace.drawn`. If a frame is owed, it is drawn first.

    An old result may stand unlabelled only for a moment, which this times with its own clock across calls.
    """
    window, workspace = user.window, user.workspace
    if window.clock.pending and not getattr(user, "is_drawing", False):
        user.is_drawing = True  # A caller that listens for frames is called again.
        window.clock.draw_now()
        user.is_drawing = False
    scene, now = workspace.scene(), perf_counter()
    earlier, user.old_results = getattr(user, "old_results", {}), {}
    plots = [plot for plot in window.findChildren(Plot) if plot.isVisible() and not plot.why_not]
    for setup_id, result in scene.results.items():
        setup = scene.project.setup(setup_id)
        assert result.setup.model.kind == setup.model.kind
        if result.dataset is scene.dataset and replace(result.setup, name=setup.name) == setup:
            assert setup_id not in scene.overdue
            continue
        # Each call adds little, since a window whose events are held up cannot draw the label.
        stood, at = earlier.get(result, (0, now))
        user.old_results[result] = (stood := stood + min(now - at, MOMENT / 5)), now
        if setup_id not in scene.overdue:
            assert stood < 4 * MOMENT, f"an old result of {setup.title} passes for current"
        elif setup_id in scene.fits:
            for plot in plots:
                if result in plot.shown_fits(scene):
                    assert "Out of date" in user.words(plot), plot.title
            if window.side.isVisible():
                assert window.side.models.buttons[setup_id].words[1] == "out of date"
                assert setup_id != scene.setup.id or "out of date" in window.side.readout.text()
    for plot in window.data_view.plots:
        if plot.isVisible() and (drawn := plot.models.drawn_fit):
            setup = scene.project.setup(scene.setup.id if plot.setup_id is None else plot.setup_id)
            assert (drawn.setup.id, drawn.setup.model.kind) == (setup.id, setup.model.kind)
