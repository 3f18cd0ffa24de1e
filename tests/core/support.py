"""Small ways to make data and fits."""

import numpy as np

from workbench.core.dataset import Column, Dataset, Labels, masks_of
from workbench.core.features import Features
from workbench.core.fitting import fit
from workbench.core.project import Setup

SIX = ([1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1])


def table(values, codes, levels=None):
    """`levels` maps a column's index to its categories."""
    values = np.asarray(values, dtype=float).reshape(len(codes), -1)
    columns = [Column(f"x{i}", (levels or {}).get(i)) for i in range(values.shape[1])]
    return Dataset.of(columns, values, Labels(tuple("ABCDEFGHIJKL"[: max(codes) + 1]), masks_of(codes)))


def overlapping(classes=2, rows=90, columns=2, seed=0):
    """Correlated clouds that no boundary separates, as (values, codes)."""
    random = np.random.default_rng(seed)
    codes = np.arange(rows) % classes
    values = random.normal(size=(rows, columns)) + 0.7 * random.normal(size=(classes, columns))[codes]
    return values @ (np.eye(columns) + 0.3), codes


def fitted(dataset, model, **features):
    return fit(dataset, Setup(model=model, features=Features(**features)))


def said(result):
    return [diagnosis.code for diagnosis in result.diagnoses]


def file_weights(result):
    """(outputs, 1 + features), in the file's units."""
    return np.vstack(result.classifier.transform.in_file_units(result.classifier.weights)).T


def probabilities(result, values=None):
    values = result.dataset.values if values is None else np.asarray(values, dtype=float)
    return result.classifier.judge(values).probabilities(len(result.dataset.classes))


def predictions(result):
    return result.classifier.judge(result.dataset.values).codes
