"""Recall, specificity, precision, F1 and the precision-recall curve, against scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

import workbench
from workbench.core.data.features import Features
from workbench.core.data.generators import Generator
from workbench.core.evaluation.ranking import roc
from workbench.core.evaluation.rates import RATES, ClassCounts
from workbench.core.evaluation.report import report
from workbench.core.models.fitting import fit
from workbench.core.models.neighbours import Neighbours
from workbench.core.models.setup import Setup
from workbench.core.project.project import Validation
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
