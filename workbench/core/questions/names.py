"""The names of what a quantity can be about: weights, classes, outputs, settings and diagnoses."""

from collections.abc import Mapping

from workbench.core.data.dataset import Dataset
from workbench.core.models.fitting import Fit
from workbench.core.models.parts.linear import Coefficients
from workbench.core.models.setup import Setup
from workbench.core.validation.ranges import numeric_settings

INDEXED = ("weight", "coefficient", "class", "output")  # What a quantity's `index` can count.
WORDED = ("setting", "diagnosis")  # What its `word` can name.

DIAGNOSES = {
    "separable": "The classes are separable",
    "rank-deficient": "The features are dependent",
    "ill-conditioned": "The problem is ill-conditioned",
    "step-too-large": "The rate is too large",
    "step-too-small": "The rate is too small",
    "still-wandering": "The run does not settle",
    "still-learning": "The network is still learning",
    "plateau": "The run is stuck on a plateau",
    "saturated": "The sigmoid hardens into a step",
    "local-optimum": "Sigmoid squares ends in a local optimum",
    "local-minimum": "The network ends in a local minimum",
    "no-widest-margin": "Nothing picks the widest margin",
    "singular-covariance": "A covariance is singular",
    "dead-units": "Hidden units are dead",
    "saturated-units": "Hidden units are saturated",
    "units-alike": "Hidden units are all alike",
    "kink": "The run stops at a kink",
    "extreme-value": "A value is extreme",
    "constant-feature": "A column is constant",
    "empty-class": "A class has no training row",
}


def indexed_names(what: str, dataset: Dataset, fit: Fit | None) -> list[str]:
    """In the order of `index`. All but the classes need the fit."""
    if what == "class":
        return list(dataset.classes)
    if fit is None:
        return []
    if what == "weight":
        return fit.weight_names if fit.descent else []
    if what == "output":
        return fit.output_names
    if not fit.part(Coefficients):
        return []
    names = ["bias", *fit.classifier.transform.names]
    return (
        names
        if len(fit.output_names) == 1
        else [f"{name} [{own}]" for own in fit.output_names for name in names]
    )


def worded_names(what: str, dataset: Dataset, setup: Setup) -> Mapping[str, str]:
    """By `word`."""
    if what == "diagnosis":
        return DIAGNOSES
    return {
        name.replace("_", "-"): setting.spec.title
        for name, setting in numeric_settings(setup, dataset).items()
    }
