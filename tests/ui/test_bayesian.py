"""Bayesian logistic regression in the window."""

import numpy as np
import pytest

from tests.core.support import overlapping, table
from tests.core.test_bayesian import few
from workbench.core.data.bases import Linear, Rbf
from workbench.core.data.features import Features
from workbench.core.models.bayesian.model import BayesianLogistic
from workbench.core.models.setup import Setup
from workbench.core.project.layers import LAYERS
from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.ui.export.figure import usual_layout
from workbench.ui.views import registry

CLOUDS = table(*overlapping(rows=40, seed=4))


def project(dataset, basis=Linear, **settings):
    return Project(dataset, (Setup(model=BayesianLogistic(**settings), features=Features(basis=basis())),))


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "basis"), [(0, Linear), (0, Rbf), (1, Linear), (2, Linear)])
def test_every_view_and_layer_survives_the_first_points(start, rows, basis, tmp_path):
    user = start(project(few([1] * rows), basis), View(layers=tuple(LAYERS), probe=(0.3, 0.2)))
    assert "mode alone" in user.words() and "predictive" in user.words()
    for name in registry.tab_views(user.workspace.scene())[0]:
        assert user.menu(f"tab:{name}").settle(), name
    for projection in ("score", "principal", "fisher", "columns"):
        user.document.look(projection=projection)
        assert user.settle()
    user.window.exporter.write_picture(usual_layout("all", ".svg"), tmp_path / "all.svg")
    assert user.settle() and "Bayesian" in (tmp_path / "all.svg").read_text(encoding="utf-8")


def test_each_click_on_an_empty_plane_narrows_the_posterior(start):
    empty = Project(few([]), (Setup(model=BayesianLogistic(), features=Features(standardize=False)),))
    user, volumes = start(empty, View(window=(-3, 3, -3, 3))), []
    for point in [(1, 1), (-1, 0.5), (0.5, -1)]:
        volumes.append(np.linalg.det(user.fit.classifier.root))
        user.click(point)
    assert len(user.dataset) == 3 and volumes[0] == pytest.approx(8) and (np.diff(volumes) < 0).all()


def test_the_contours_and_a_raised_threshold_follow_the_predictive_probability(start):
    user = start(project(CLOUDS, threshold=0.7), View(layers=("boundary", "probability", "regions")))

    def scores(layer):
        return user.fit.classifier.scores(user.vertices(layer))

    assert abs(scores("mode")[0]) == pytest.approx(np.log(9))
    mode, predictive = scores("boundary")
    assert predictive == pytest.approx(np.log(7 / 3), abs=0.01) and np.ptp(mode) > 0.1
    assert "mode alone" in user.words()


def test_the_sweep_sets_the_evidence_beside_validation(start):
    user = start(project(CLOUDS)).menu("tab:sweep")
    plot = user.window.details.view()
    user.pick(plot.measure, "log evidence")
    sweep = plot.drawn_sweep
    best = max(sweep.trials, key=lambda place: sweep.trials[place].log_evidence)
    assert f"evidence: best {sweep.label(best)}" in user.words(plot)
    assert f"validation: best {sweep.label(sweep.best)}" in user.words(plot)


@pytest.mark.slow
@pytest.mark.parametrize(("columns", "title"), [(2, "along the arrow"), (4, "along w, by the mode alone")])
def test_the_cross_section_of_many_columns_goes_along_w(start, columns, title):
    values = np.random.default_rng(0).normal(size=(60, columns))
    user = start(project(table(values, (values[:, -1] > 0).astype(int)))).menu("tab:section")
    assert title in " ".join(user.window.details.view().sentences(user.workspace.scene()))
