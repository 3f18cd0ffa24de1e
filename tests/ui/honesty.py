"""Checks that what a resting window shows is a fresh fit of its project."""

import re

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.geometry.regions import Regions
from workbench.core.models.fitting import Unfit, fit
from workbench.core.wording import number
from workbench.ui.views.base.plot import Plot
from workbench.ui.views.data.overlays.model_marks import boundary_grid


def fresh_fits(scene):
    """Those of runs that were not stopped, after comparing each with the window's own."""
    found = {}
    for setup in scene.project.setups:
        result = scene.results[setup.id]
        assert result.dataset is scene.dataset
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
        assert fresh.run is None or np.array_equal(result.run.weights, fresh.run.weights)
    return found


def check_data_plot(user, plot, scene, fresh):
    setup_id, axes, dataset = (
        scene.setup.id if plot.setup_id is None else plot.setup_id,
        scene.axes,
        scene.dataset,
    )
    positions = axes.positions(dataset)
    drawn = {tuple(point) for mark in plot.painted["points"][0].marks for point in np.nan_to_num(mark.points)}
    assert drawn == set(map(tuple, np.nan_to_num(positions)))
    if setup_id not in scene.fits:
        assert not plot.painted["boundary"]
    if setup_id not in fresh or axes.is_doubled:
        return
    classifier = fresh[setup_id].at(scene.step(scene.fits[setup_id]))
    if scene.shows("boundary"):
        grid = boundary_grid(plot.frame, axes, classifier, fresh[setup_id].classifier.work_per_row)
        expected = [
            line
            for lines in Regions(grid, classifier.predict(axes.rows(grid.points, dataset))).boundaries
            for line in lines
        ]
        lines = [line for mark in plot.painted["boundary"] for line in mark.lines]
        assert len(lines) == len(expected)
        assert all(
            np.array_equal(one, other, equal_nan=True) for one, other in zip(lines, expected, strict=True)
        )
    if scene.shows("mistakes") and plot.painted["mistakes"]:
        prediction = classifier.predict(dataset.values)
        wrong = (
            prediction.valid & (prediction.masks != dataset.labels.masks) & fresh[setup_id].training.usable
        )
        assert np.array_equal(plot.painted["mistakes"][0].points, positions[wrong], equal_nan=True)


def check_what_is_drawn(user):
    window, scene = user.window, user.workspace.scene()
    assert not scene.in_gesture
    with np.errstate(all="ignore"):
        fresh = fresh_fits(scene)
        for plot in window.data_view.plots:
            if plot.isVisible():
                plot.viewport().repaint()
                check_data_plot(user, plot, scene, fresh)
    said = [user.strip, window.side.readout.text()]
    said += [user.words(plot) for plot in window.findChildren(Plot) if plot.isVisible()]
    assert not re.search(r"(?i)\bnan\b|unexpectedly|Fitting…|Computing…", "\n".join(said)), said
    if (own := fresh.get(scene.setup.id)) and own.run:
        assert f"J = {number(own.waypoint(scene.step(scene.fit)).value, 5)}" in said[1]
