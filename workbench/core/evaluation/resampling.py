"""Other samples that might have been: from the generator, by bootstrap, or from a fitted model."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.data.bases import Expansion
from workbench.core.data.dataset import Dataset
from workbench.core.data.generators import Generator
from workbench.core.errors import WorkbenchError
from workbench.core.models.classifier import Classifier
from workbench.core.models.fitting import fit_unchecked
from workbench.core.models.generative.kinds import GenerativeClassifier
from workbench.core.models.linear.kinds import LinearModel
from workbench.core.project.project import Project, Setup
from workbench.core.settings import changed

FAN = 20


@lru_cache(maxsize=1)
def _drawn(generator: Generator) -> Dataset:
    return generator.draw()


def is_as_drawn(project: Project) -> bool:
    """Whether fresh samples from the generator would be samples of this data."""
    generator, dataset = project.generator, project.dataset
    if generator is None or generator.size != len(dataset):
        return False
    drawn = _drawn(generator)
    return np.array_equal(drawn.values, dataset.values) and np.array_equal(
        drawn.labels.masks, dataset.labels.masks
    )


def refits(project: Project, setup: Setup, seed: int) -> tuple[list[Classifier], bool]:
    """The setup fitted to each of `FAN` samples that can be fitted, and whether those were fresh ones."""
    fresh, dataset, found = is_as_drawn(project), project.dataset, []
    if setup.is_by_hand and isinstance(model := setup.model, LinearModel):  # The hand cannot be asked again.
        setup = changed(setup, {"model.optimizer": type(model)().optimizer, "model.start": None})
    training = np.flatnonzero(~dataset.held_out)
    for random in np.random.default_rng(seed).spawn(FAN):
        if fresh and project.generator:
            sample = replace(
                project.generator, seed=int(random.integers(2**32)), size=max(len(training), 2)
            ).draw()
        else:
            sample = dataset.take(random.choice(training, len(training)))
        try:
            found.append(fit_unchecked(sample, setup).classifier)
        except WorkbenchError:
            continue
    return found, fresh


def imagined_rows(classifier: Classifier, dataset: Dataset, size: int, seed: int) -> tuple[Floats, Ints]:
    """Rows drawn from a generative model, and their classes. Columns that it does not use are typical."""
    if not isinstance(classifier, GenerativeClassifier):
        raise WorkbenchError("Only a generative model can draw points.")
    inputs = classifier.transform.inputs
    if type(classifier.transform.expansion) is not Expansion or any(one.level is not None for one in inputs):
        raise WorkbenchError("A Gaussian over one-hot or derived features has no points to draw.")
    # The noise does not depend on the model, so that the points glide as it changes.
    random = np.random.default_rng(seed)
    picks, noise = (
        random.random((1 + len(classifier.tables), size)),
        random.standard_normal((size, len(inputs))),
    )
    places, rows = _pick(classifier.priors, picks[0]), np.tile(dataset.typical_row, (size, 1))
    for place, (mean, covariance) in enumerate(zip(classifier.means, classifier.covariances, strict=True)):
        own, scale = places == place, np.sqrt(np.diag(covariance))
        values, vectors = np.linalg.eigh(covariance / scale / scale[:, None])
        features = mean + noise[own] @ (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T * scale
        for one, feature in zip(inputs, features.T, strict=True):
            rows[own, one.column] = np.exp(np.minimum(feature, 700)) if one.log else feature
        for table, pick in zip(classifier.tables, picks[1:], strict=True):
            rows[own, table.column] = np.array(table.levels)[_pick(table.probabilities[place], pick[own])]
    return rows, classifier.classes[places]


def _pick(weights: Floats, shares: Floats) -> Ints:
    return np.minimum(
        np.searchsorted(np.cumsum(weights) / weights.sum(), shares, side="right"), len(weights) - 1
    )
