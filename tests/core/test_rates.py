"""Recall, specificity, precision, F1 and the precision-recall curve, against scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import PolynomialFeatures
from statsmodels.discrete.discrete_model import Logit

import workbench
from workbench.core.data.features import Features
from workbench.core.data.generators import Generator
from workbench.core.errors import WorkbenchError
from workbench.core.evaluation.ranking import roc
from workbench.core.evaluation.rates import RATES, ClassCounts
from workbench.core.evaluation.report import report
from workbench.core.models.fitting import fit
from workbench.core.models.linear.kinds import Logistic
from workbench.core.models.neighbours import Neighbours
from workbench.core.models.setup import Setup
from workbench.core.project.project import Project, Step, Validation, ValidationSplit
from workbench.core.project.question import Answer, Condition, Quantity
from workbench.core.project.view import View
from workbench.core.questions.kinds.goal import GoalQuestion
from workbench.core.questions.kinds.number import NumberQuestion
from workbench.core.questions.marking import mark_of
from workbench.core.questions.quantities import measure, quantities_for
from workbench.core.questions.step_scene import StepScene
from workbench.core.validation.folds import Folds, cross_validate
from workbench.core.validation.report import cv_report


def expected_rates(truth, said):
    """Of one class, from whether each row is in it and is said to be."""
    return pytest.approx(
        {
            "recall": metrics.recall_score(truth, said),
            "specificity": metrics.recall_score(~truth, ~said),
            "precision": metrics.precision_score(truth, said),
            "f1": metrics.f1_score(truth, said),
        }
    )


def rates_in(scores):
    return {rate: scores[rate] for rate in RATES}


def rare_rows(seed=0, rows=300):
    random = np.random.default_rng(seed)
    truth = random.random(rows) < 0.2
    return random.normal(size=(rows, 2)) + truth[:, None], truth


@pytest.mark.parametrize("threshold", [0.2, 0.5])
def test_the_report_has_the_rates_of_the_positive_class(threshold):
    values, truth = rare_rows()
    result = workbench.fit(workbench.from_arrays(values, np.where(truth, "yes", "no")), threshold=threshold)
    chances, scores = result.probabilities(values)[:, 1], result.report()["train"]
    assert scores["positive"] == "yes" and rates_in(scores) == expected_rates(truth, chances >= threshold)
    assert scores["average_precision"] == pytest.approx(metrics.average_precision_score(truth, chances))
    no, yes = scores["by_class"]
    assert (no["class"], no["rows"], no["recall"]) == ("no", (~truth).sum(), scores["specificity"])
    assert rates_in(yes) == rates_in(scores)


@pytest.mark.parametrize("shape", ["blobs", "multilabel"])
def test_many_classes_have_rates_only_by_class(shape):
    data = Generator(shape=shape, size=150, noise=2, classes=3).draw()
    fitted = fit(data, Setup())
    scores, said = report(fitted)["train"], fitted.classifier.predict(data.values).masks
    assert len(data.classes) > 2 and {scores[key] for key in (*RATES, "positive", "average_precision")} == {
        None
    }
    for code, (one, truth) in enumerate(zip(scores["by_class"], data.labels.membership.T, strict=True)):
        assert rates_in(one) == expected_rates(truth, (said >> code & 1) == 1)


def test_a_rate_of_no_rows_is_absent():
    assert [ClassCounts(0, 3, 0, 97).rate(rate) for rate in RATES] == [0, 1, None, 0]
    assert [ClassCounts(0, 0, 0, 5).rate(rate) for rate in RATES] == [None, 1, None, None]


def test_cross_validated_rates_pool_the_folds():
    data = Generator(shape="moons", size=120, noise=3).draw()
    setup = Setup(model=Neighbours(neighbours=3), features=Features(standardize=False))
    folds, truth = Folds.of(data, [setup], Validation()), data.labels.codes == 1
    said = cross_val_predict(KNeighborsClassifier(3), data.values, truth, cv=PredefinedSplit(folds.numbers))
    assert rates_in(cv_report(cross_validate(folds, setup))) == expected_rates(truth, said)


@pytest.mark.parametrize("levels", [1, 2, 7, 10**6])
@pytest.mark.parametrize("seed", range(3))
def test_the_precision_recall_curve_is_exact_with_ties(levels, seed):
    values, truth = rare_rows(seed)
    scores = np.floor(levels / (1 + np.exp(-values[:, 0])))
    precision, recall, cuts = metrics.precision_recall_curve(truth, scores)
    curve = roc(scores, truth)
    assert np.array_equal(curve.cuts, cuts[::-1])
    assert np.allclose(curve.precision_points, np.column_stack([recall, precision])[-2::-1])
    assert curve.average_precision == pytest.approx(metrics.average_precision_score(truth, scores))
    assert curve.base_rate == truth.mean()


@pytest.mark.parametrize("rate", RATES)
def test_a_standard_error_is_the_scatter_over_samples(rate):
    usual = ClassCounts(120, 80, 60, 740)
    samples = np.random.default_rng(0).multinomial(1000, np.array(usual) / 1000, 3000)
    scatter = np.std([ClassCounts(*sample).rate(rate) for sample in samples])
    assert usual.standard_error(rate) == pytest.approx(scatter, rel=0.05)


def swept(values, truth, **options):
    return workbench.fit(workbench.from_arrays(values, truth), **options).report()["sweep"]


@pytest.mark.parametrize("rate", RATES)
def test_a_sweep_chooses_the_highest_rate(rate):
    values, truth = rare_rows()
    thresholds = [0.1, 0.3, 0.5, 0.7, 0.999]
    found = swept(values, truth, sweep={"threshold": thresholds}, best_by=rate)
    data = workbench.from_arrays(values, truth)
    each = [workbench.fit(data, threshold=one, folds=5).report()["cv"][rate] for one in thresholds]
    assert (
        found[f"cv_{rate}"] == each and found["best_by"] == f"cv_{rate}" and found["cv_precision"][-1] is None
    )
    assert found["best"] == thresholds[np.nanargmax(np.array(each, dtype=float))]


def test_a_sweep_of_the_threshold_keeps_the_models_costs():
    values, truth = rare_rows()
    options = {"sweep": {"threshold": [0.05, 0.2, 0.5]}, "mistake_costs": (1, 4)}
    found = swept(values, truth, **options, best_by="mistake-cost")
    alarms, missed = (1 - np.array([found["cv_specificity"], found["cv_recall"]])) * np.bincount(truth)[
        :, None
    ]
    assert found["cv_mistake_cost"] == pytest.approx((alarms + 4 * missed) / len(truth))
    assert (found["best"], found["best_by"]) == (0.2, "cv_mistake_cost")
    assert swept(values, truth, **options)["best_by"] == "cv_errors"


def test_a_sweep_chooses_the_degree_by_aic():
    values, truth = rare_rows()
    found = swept(values, truth, l2=0, sweep={"degree": [1, 2, 3]}, best_by="aic")
    designs = (PolynomialFeatures(degree).fit_transform(values) for degree in (1, 2, 3))
    expected = [Logit(truth, design).fit(disp=0).aic for design in designs]
    assert found["aic"] == pytest.approx(expected) and found["best"] == 1 + np.argmin(expected)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"best_by": "f1"}, "needs a sweep"),
        ({"best_by": "f2", "sweep": "l2=1"}, "one of errors, log-loss, recall"),
        ({"best_by": "aic", "sweep": "l2=1"}, "without a penalty"),
        ({"best_by": "mistake-cost", "sweep": "l2=1"}, "the mistake costs"),
        ({"best_by": "precision", "sweep": "threshold=0.9999"}, "not 0/0"),
    ],
)
def test_a_score_that_cannot_choose_is_refused(options, words):
    with pytest.raises(WorkbenchError, match=words):
        swept(*rare_rows(), **options)


def step_with(question, *, held_out=0.3, classes=2, **settings):
    project = Project(
        Generator(size=120, noise=2, classes=classes).draw(), (Setup(model=Logistic(**settings)),)
    )
    return Step(project.with_split(ValidationSplit(fraction=held_out)), View(), question=question)


def test_questions_read_the_rates_and_aic_as_the_report_has_them():
    scene = StepScene.as_written(step_with(NumberQuestion(), l2=0))
    found = report(scene.fit(None))
    for prefix, scores in (("", found["train"]), ("held-out-", found["test"])):
        assert {rate: measure(Quantity(name=prefix + rate), scene) for rate in RATES} == rates_in(scores)
    assert [measure(Quantity(name=name), scene) for name in ("deviance", "aic")] == [
        found["deviance"],
        found["aic"],
    ]


@pytest.mark.parametrize(
    ("changes", "listed"),
    [
        ({"l2": 0}, {"recall", "held-out-recall", "aic"}),
        ({"l2": 0.1, "held_out": 0}, {"recall"}),
        ({"l2": 0, "classes": 3}, {"aic"}),
        ({"l2": 0, "class_weights": (1, 2)}, {"recall", "held-out-recall"}),
    ],
)
def test_the_editor_lists_exactly_the_quantities_that_can_be_read(changes, listed):
    step, names = step_with(NumberQuestion(), **changes), {"recall", "held-out-recall", "aic"}
    assert quantities_for(step).keys() & names == listed
    for name in names - listed:
        with pytest.raises(WorkbenchError):
            measure(Quantity(name=name), StepScene.as_written(step))


def test_a_goal_can_ask_for_a_recall():
    condition = Condition(quantity=Quantity(name="held-out-recall"), relation=">=", value=0.95)
    step = step_with(GoalQuestion(conditions=(condition,), locks=("data",)))

    def mark(threshold):
        project = step.project.with_setup(Setup(model=Logistic(threshold=threshold)))
        attempt = StepScene(step, replace(project, answer=Answer(committed=True)))
        return mark_of(StepScene.as_written(step), attempt)

    assert mark(0.01).is_right and mark(0.9) == (
        False,
        "not reached: the held-out recall (sensitivity) is too low",
    )
