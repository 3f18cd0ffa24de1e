"""Linear algebra for the inner loops, where NumPy's general routines cost more than the arithmetic."""

import numpy as np

from workbench.core.arrays import Floats

_NARROW = 4  # Up to this many features, plain dot products and Python's own floats beat BLAS and LAPACK.


def largest(array: Floats) -> float:
    """The largest magnitude, or NaN if there is one. Several times faster than `max` on a few entries."""
    sizes = abs(array)
    return sizes.item(sizes.argmax())


def gram(features: Floats) -> Floats:
    """Σ x xᵀ over the rows of a (features, rows) array."""
    return np.vecdot(features[:, None], features) if len(features) <= _NARROW else features @ features.T


def weighted_gram(features: Floats, weights: Floats) -> Floats:
    """Σ w x xᵀ, for weights that are not negative."""
    if len(features) <= _NARROW:
        return np.asarray(np.vecdot((features * weights)[:, None], features))
    return gram(
        features * np.sqrt(weights)
    )  # BLAS computes only half of a product that it knows is symmetric.


def solve_if_easy(matrix: Floats, vector: Floats) -> Floats | None:
    """By elimination, or None unless the symmetric matrix is small and plainly positive definite."""
    size = len(vector)
    if size > _NARROW:
        return None
    rows, solution = matrix.tolist(), vector.tolist()
    for k, row in enumerate(rows):
        if not row[k] > max(1e-3 * matrix.item(k, k), 1e-200):
            return None
        for i in range(k + 1, size):
            factor = row[i] / row[k]
            solution[i] -= factor * solution[k]
            for j in range(i, size):
                rows[i][j] -= factor * row[j]
    for k in reversed(range(size)):
        for j in range(k + 1, size):
            solution[k] -= rows[k][j] * solution[j]
        solution[k] /= rows[k][k]
    return np.array(solution)
