"""Finds held-out rows that are training rows too, which flatter the test score."""

import math

import numpy as np

from workbench.core.arrays import Bools, Masks
from workbench.core.data.dataset import Dataset
from workbench.core.errors import Diagnosis
from workbench.core.wording import count

_SIGNIFICANT = 5.5  # A log likelihood ratio that chance passes about once in 2,000 times.
_FAR_MORE = 3.0  # A ratio of odds.


def overlap_remark(dataset: Dataset, training: Bools, held_out: Bools) -> list[Diagnosis]:
    """Say so if far more held-out rows equal a training row than training rows equal another one."""
    if not (training.any() and held_out.any()):
        return []
    digests = _digests(dataset)
    distinct, copies = np.unique(digests[training], return_counts=True)
    repeats, trained = int(copies[copies > 1].sum()), int(training.sum())
    shared, tested = int(np.isin(digests[held_out], distinct).sum()), int(held_out.sum())
    if shared * (trained - repeats) <= _FAR_MORE * repeats * (tested - shared):
        return []
    apart = _log_likelihood(shared, tested) + _log_likelihood(repeats, trained)
    if apart - _log_likelihood(shared + repeats, tested + trained) < _SIGNIFICANT:
        return []
    message = (
        f"{shared:,} of the {count(tested, 'test row')} equal a training row, so the test score flatters "
        "the model. Test on rows that it has not seen."
    )
    return [Diagnosis("test-in-training", message)]


def _digests(dataset: Dataset) -> Masks:
    """Return a number for each row, which is the same for rows with the same values and label."""
    digests = dataset.labels.masks.copy()
    for column in dataset.values.T:
        digests *= np.uint64(0x9E3779B97F4A7C15)
        digests ^= digests >> np.uint64(32)
        digests += np.where(np.isnan(column), np.inf, column + 0.0).view(np.uint64)
        digests ^= digests >> np.uint64(29)
    return digests


def _log_likelihood(hits: int, rows: int) -> float:
    return sum(amount * math.log(amount / rows) for amount in (hits, rows - hits) if amount)
