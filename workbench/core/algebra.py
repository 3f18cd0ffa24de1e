"""Linear algebra for the inner loops, where NumPy's general routines cost more than the arithmetic."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import chain

import numpy as np

from workbench.core.arrays import Floats, frozen
from workbench.core.blocks import is_large, row_spans, spans_of
from workbench.core.script import Script

_NARROW = 4  # Up to this many features, plain dot products and Python's own floats beat BLAS and LAPACK.
# In rows × columns². NumPy's QR holds the GIL, for some 30 ms at the first size. A block takes 10 ms.
_QR_AT_ONCE, _QR_BLOCK = 500_000_000, 120_000_000


def largest(array: Floats) -> float:
    """Return the largest magnitude in an array, or NaN if it holds one. On a few entries it beats `max`."""
    sizes = abs(array)
    return sizes.item(sizes.argmax())


@lru_cache(maxsize=4)
def identity(size: int) -> Floats:
    return frozen(np.eye(size))


def gram(features: Floats) -> Floats:
    """Return Σ x xᵀ over the rows of a (features, rows) array."""
    if len(features) <= _NARROW:
        return np.asarray(np.vecdot(features[:, None], features))
    if is_large(features.size):
        blocks = (features[:, span] for span in row_spans(features.shape[1], len(features)))
        return np.asarray(sum(block @ block.T for block in blocks))
    return features @ features.T


def weighted_gram(features: Floats, weights: Floats) -> Floats:
    """Return Σ w x xᵀ, for weights that are not negative."""
    if len(features) <= _NARROW:
        return np.asarray(np.vecdot((features * weights)[:, None], features))
    if is_large(features.size):
        spans = row_spans(len(weights), len(features))
        return np.asarray(sum(gram(features[:, span] * np.sqrt(weights[span])) for span in spans))
    return gram(features * np.sqrt(weights))  # BLAS computes only half of a symmetric product.


def sum_of_squares(features: Floats) -> float:
    spans = row_spans(features.shape[1], len(features))
    return sum(float(np.square(features[:, span]).sum()) for span in spans)


def is_tall(rows: int, columns: int) -> bool:
    """Return whether such a matrix is factorised a block of rows at a time."""
    return rows > columns and (rows * columns**2 > _QR_AT_ONCE or is_large(rows * columns))


def triangle(
    block: Callable[[slice], Floats], rows: int, columns: int, below: Floats | None = None
) -> Floats:
    """Return the R of a matrix's QR. `block` gives any span of its rows, and more rows may stand `below`."""
    extra = [] if below is None else [below]
    if not is_tall(rows, columns):
        whole = block(slice(None))
        return np.asarray(np.linalg.qr(np.vstack([whole, *extra]) if extra else whole, mode="r"))
    from scipy.linalg.lapack import dtpqrt  # The R of a triangle stacked on a block.

    upper: Floats = np.zeros((columns, columns), order="F")
    spans = spans_of(rows, min(_QR_BLOCK // columns**2 + 1, 16_384))
    for part in chain(map(block, spans), extra):
        upper = np.asarray(dtpqrt(0, min(columns, 32), upper, part, overwrite_a=True)[0], dtype=float)
    return upper


def condition_below(matrix: Floats, limit: float) -> bool:
    """Return whether a Gram matrix's condition number is below the limit."""
    if len(matrix) <= _NARROW:
        rows = matrix.tolist()
        tops = [sum(map(abs, row)) for row in rows]
        least = max(tops) / limit
        if all(2 * rows[k][k] - top > least for k, top in enumerate(tops)):
            return True
    if not math.isfinite(matrix.trace()):
        return False
    spectrum = np.linalg.eigvalsh(matrix)
    return bool(spectrum[0] > spectrum[-1] / limit)


def solve_if_easy(matrix: Floats, vector: Floats) -> Floats | None:
    """Solve a symmetric system if it is 3 × 3 and plainly positive definite, or else return None."""
    if len(vector) != 3:
        return None
    (a, b, c), (_, d, e), (_, _, f) = matrix.tolist()
    x, y, z = vector.tolist()
    if not (a > 1e-200 and (second := d - b / a * b) > 1e-3 * abs(d) + 1e-200):
        return None
    e, y = e - b / a * c, y - b / a * x
    if not (third := f - c / a * c - e / second * e) > 1e-3 * abs(f) + 1e-200:
        return None
    z = (z - c / a * x - e / second * y) / third
    y = (y - e * z) / second
    return np.array([(x - b * y - c * z) / a, y, z])


def solve_symmetric(matrix: Floats, vector: Floats, *, downhill: bool = False) -> tuple[Floats, int]:
    """Return a solution that ignores flat directions, and the rank. `downhill` flips negative curvature."""
    if (solution := solve_if_easy(matrix, vector)) is not None:
        return solution, len(vector)
    scale = np.sqrt(np.abs(np.diag(matrix)))
    scale[scale < 1e-140] = 1
    values, vectors = np.linalg.eigh(matrix / scale / scale[:, None])
    curved = np.abs(values) > max(1e-13 * np.abs(values).max(), 1e-200)
    values, vectors = values[curved], vectors[:, curved]
    along = vectors.T @ (vector / scale) / (np.abs(values) if downhill else values)
    return vectors @ along / scale, len(values)


def add_solve(script: Script, *, downhill: bool = False) -> None:
    also = ", and takes negative curvature as positive" if downhill else ""
    kept = "abs(values[curved])" if downhill else "values[curved]"
    script.add(
        "def solve(H, g):",
        f'    """H⁻¹g for a symmetric H. It ignores flat directions{also}."""',
        "    size = np.sqrt(abs(np.diag(H)))",
        "    size[size < 1e-140] = 1",
        "    values, vectors = np.linalg.eigh(H / np.outer(size, size))",
        "    curved = abs(values) > max(1e-13 * abs(values).max(), 1e-200)",
        f"    values, vectors = {kept}, vectors[:, curved]",
        "    return vectors @ (g / size @ vectors / values) / size",
    )
