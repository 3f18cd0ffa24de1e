"""What must hold of every step that is shipped, whatever it teaches."""

import re

import numpy as np
import pytest

from tests.lessons.support import step
from workbench.core.models.parts.timeline import Timeline
from workbench.core.project.layers import LAYERS
from workbench.core.project.lesson import MAX_STEPS, MAX_TEXT, MAX_TITLE, pieces
from workbench.core.project.view import PANES
from workbench.core.settings import changed
from workbench.files.lessons import catalogue, shipped_lesson
from workbench.ui.controls.numbers import parse_number
from workbench.ui.forms.entries import entries_of
from workbench.ui.style.typeset import typeset_or_none
from workbench.ui.views.registry import PLOTS, TABS

TEACHING_ORDER = [
    "linear-regression",
    "bias-variance",
    "hyperplane",
    "losses",
    "perceptron",
    "regression-on-labels",
    "noisy-labels",
    "one-hot",
    "multilabel",
    "normal-equations",
    "gradient-descent",
    "stochastic",
    "momentum",
    "logistic",
    "likelihood-or-squares",
    "softmax",
    "newton",
    "gradient-check",
    "separable",
    "gaussians",
    "cancer",
    "naive-bayes",
    "logistic-or-lda",
    "overfitting",
    "lasso",
    "rare-classes",
    "neighbours",
    "kernels",
    "network",
    "uncertainty",
    "gaussian-process",
    "trees",
    "forests",
    "boosting",
    "mixtures",
]


@pytest.fixture(params=[own.name for own in catalogue()])
def scenes(request):
    """A lesson's steps. They load here, so that one broken file fails only its own tests."""
    return [step(request.param, place + 1) for place in range(len(shipped_lesson(request.param).steps))]


def within_reach(scene):
    """The step's setups, and what its own drop-downs turn them into: a method brings its own sliders."""
    for setup in scene.project.setups:
        yield setup
        for entry in entries_of(setup, scene.dataset):
            if entry.path in scene.view.sliders:
                yield from (changed(setup, {entry.path: kind()}) for kind in entry.spec.kinds)


def test_the_catalogue_has_the_lessons_in_teaching_order():
    assert [own.name for own in catalogue()] == TEACHING_ORDER


@pytest.mark.parametrize("listing", catalogue(), ids=lambda own: own.name)
def test_a_lesson_has_a_title_a_summary_and_a_cover(listing):
    steps = shipped_lesson(listing.name).steps
    assert 0 < len(listing.title) <= MAX_TITLE and 0 < len(listing.summary) <= MAX_TEXT
    assert 1 <= listing.cover_step <= len(steps) <= MAX_STEPS
    assert listing.cover_plot in PLOTS


@pytest.mark.parametrize("name", [own.name for own in catalogue()])
def test_every_step_has_its_words_and_every_formula_typesets(name):
    for own in shipped_lesson(name).steps:
        assert 0 < len(own.title) <= MAX_TITLE
        assert 0 < len(own.text) <= MAX_TEXT and len(own.task) <= MAX_TEXT, own.title
        assert own.task or own.question, own.title
        for part, is_formula in pieces(own.text) + pieces(own.task):
            # A dollar sign or a backslash left in the text is a formula that was not recognised.
            assert typeset_or_none(part) if is_formula else not {"$", "\\"} & set(part), part


@pytest.mark.parametrize("name", [own.name for own in catalogue()])
def test_a_number_in_a_task_can_be_typed_as_it_is_written(name):
    for own in shipped_lesson(name).steps:
        for written in re.findall(r"\d+(?:[.,]\d+)*", own.task):
            assert parse_number(written) == float(written.replace(",", "")), own.title


def test_every_model_of_every_step_fits_with_all_its_settings_in_use(scenes):
    for scene in scenes:
        ids = [setup.id for setup in scene.project.setups]
        assert scene.view.setup in ids and len(set(ids)) == len(ids), scene.words
        for fitted in scene.fits:
            assert not np.isnan(fitted.predictor.filled_scores(fitted.training.values)).any(), scene.words
            assert "unused-setting" not in [found.code for found in fitted.diagnoses], scene.words


def test_every_step_names_views_and_columns_that_exist(scenes):
    for scene in scenes:
        view = scene.view
        assert set(view.layers) <= set(LAYERS), scene.words
        assert view.panes and set(view.panes) <= set(PANES), scene.words
        assert view.tab in ("", *TABS), scene.words
        assert {*(view.shown or ()), view.along} - {""} <= set(scene.dataset.column_names), scene.words


def test_an_open_loss_tab_has_a_run_to_show(scenes):
    for scene in scenes:
        if "details" in scene.view.panes and scene.view.tab == "loss":
            assert any(setup.offers(Timeline) for setup in scene.project.setups), scene.words


def test_every_slider_applies_to_one_of_the_steps_models(scenes):
    for scene in scenes:
        assert scene.view.sliders is not None, scene.words
        offered = {entry.path for setup in within_reach(scene) for entry in entries_of(setup, scene.dataset)}
        assert set(scene.view.sliders) <= offered, scene.words
