import threading
from collections import defaultdict
from dataclasses import replace
from itertools import permutations
from unittest import mock

import pytest

from tests.live.test_fitter import moved
from workbench.core.evaluation.report import report
from workbench.core.models.fitting import check, fit_unchecked
from workbench.core.models.linear.kinds import LeastSquares, Logistic, SigmoidSquares, Svm
from workbench.core.models.setup import Setup
from workbench.core.project.comparing import with_race
from workbench.core.project.editing import opening_project
from workbench.live.fits import batches, fit_request


def race(workspace, settle):
    document = workspace.document
    document.edit("Race", with_race(document.project, document.setup))
    settle()
    return document


def test_a_dragged_race_runs_every_entrant_on_the_same_points(qapp, workspace, settle):
    document, seen = race(workspace, settle), defaultdict(set)

    def note():
        for setup_id, result in workspace.fitter.results.items():
            seen[setup_id].add(result.dataset.values[0, 0])

    workspace.fitter.changed.connect(note)
    with mock.patch.object(batches, "_LONGEST_BATCH", 60):
        document.begin()
        while min(map(len, seen.values()), default=0) < 5:
            document.edit("Move", replace(document.project, dataset=moved(document, 0.01)))
            qapp.processEvents()
        settle()
    assert len(seen) == 4 and len(set(map(frozenset, seen.values()))) == 1
    assert all(result.dataset is document.dataset for result in workspace.fitter.results.values())


def test_an_entrant_that_hangs_does_not_hold_up_a_dragged_race(qtbot, workspace, settle, monkeypatch):
    document, gate, usual = race(workspace, settle), threading.Event(), fit_request.fit_unchecked
    monkeypatch.setattr(
        fit_request,
        "fit_unchecked",
        lambda data, setup, *rest: (setup.id or gate.wait(60)) and usual(data, setup, *rest),
    )
    document.begin()
    for _ in range(2):
        document.edit("Move", replace(document.project, dataset=moved(document, 0.01)))
    try:
        qtbot.waitUntil(lambda: workspace.fitter.results[1].dataset is document.dataset, timeout=30_000)
        assert workspace.fitter.results[0].dataset is not document.dataset
    finally:
        gate.set()


@pytest.mark.parametrize(
    "model", [Logistic(l2=0.01), Logistic(l1=0.02), LeastSquares(), Svm(), SigmoidSquares()]
)
def test_a_fit_beside_a_rival_is_the_fit_alone_to_the_last_bit(model):
    project = replace(opening_project(), setups=(Setup(model=model),))
    data, setups = project.dataset, with_race(project, project.setups[0]).setups
    alone = [fit_unchecked(data, setup) for setup in setups]
    for own, rival in permutations(alone, 2):
        beside = fit_unchecked(data, own.setup, others=[rival])
        assert beside.training is rival.training
        assert (
            beside.descent.run.weights == own.descent.run.weights
        ).all() and beside.descent.optimum.value == own.descent.optimum.value
        assert report(check(beside)) == report(check(own))
    assert fit_unchecked(moved(project, 1), setups[0], others=alone).training is not alone[1].training
