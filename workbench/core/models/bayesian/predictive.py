"""The mean of σ(f) over a Gaussian f.

σ is the distribution function of a Gaussian with a random scale s = 2K, where K follows Kolmogorov's law.
So the mean of σ(f) is that of Φ(mean / √(variance + s²)) over s, which is smooth whatever the variance.
"""

from functools import cache

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.script import Script, packed

_NODES = 8
_FAR = -30.0  # Standard deviations. A little further out, Φ underflows.


@cache
def _rule() -> tuple[Floats, Floats]:
    """Return gauss's quadrature in log s: the values of s², and their weights."""
    logs, terms = np.linspace(-1.2, 2.7, 160), np.arange(1, 41)[:, None]
    powers = np.square(terms) * np.exp(2 * logs) / 2
    density = np.maximum(((-1) ** (terms + 1) * powers * np.exp(-powers)).sum(axis=0), 0)
    polynomials = np.linalg.qr(np.sqrt(density)[:, None] * np.vander(logs, _NODES, increasing=True)).Q
    nodes, vectors = np.linalg.eigh(polynomials.T * logs @ polynomials)
    return np.exp(2 * nodes), np.square(vectors[0])


def predictive_log_odds(mean: Floats, variance: Floats) -> Floats:
    """Return the log odds of the mean of σ(f), which have the mean's sign and keep their digits far out."""
    from scipy.special import log_ndtr, ndtr

    squares, weights = _rule()
    size = np.abs(mean)
    # As σ(f) = exp(f)·σ(−f), a tail is a known factor times the same mean about a nearer centre.
    factor = np.minimum(variance / 2 - size, 0)
    places = np.add.outer(squares, variance)
    np.divide(np.where(factor < 0, size - variance, -size), np.sqrt(places, out=places), out=places)
    with np.errstate(divide="ignore"):
        rarer = np.log(weights @ ndtr(places))
    if (far := places[0] < _FAR).any():
        rarer[far] = np.logaddexp.reduce(log_ndtr(places[:, far]) + np.log(weights)[:, None])
    rarer += factor
    return np.asarray(np.sign(mean) * np.maximum(np.log1p(-np.exp(rarer)) - rarer, 1e-300))


def add_predictive(script: Script) -> None:
    squares, weights = (map(repr, numbers.tolist()) for numbers in _rule())
    script.uses("scipy.special", "ndtr")
    script.add(
        "def mean_sigmoid(f, variance):",
        '    """Over a Gaussian around f. σ is a mixture of Gaussian steps Φ(f/s): a quadrature over s."""',
        packed("    s_squared = np.array([", squares, "])"),
        packed("    shares = np.array([", weights, "])"),
        "    return ndtr(f[:, None] / np.sqrt(variance[:, None] + s_squared)) @ shares",
    )
