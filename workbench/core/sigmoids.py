"""The sigmoid and its relatives, without overflow, and the same as exported scripts spell them."""

import numpy as np

from workbench.core.arrays import Bools, Floats

SIGMOID = """\
def sigmoid(f):
    return np.exp(-np.logaddexp(0, -f))  # 1 / (1 + exp(−f)), without overflow."""

LOG_SOFTMAX = """\
def log_softmax(f):
    f = f - f.max(axis=1, keepdims=True)  # Against overflow.
    return f - np.log(np.exp(f).sum(axis=1, keepdims=True))"""


def sigmoid(scores: Floats) -> Floats:
    small = np.exp(-np.abs(scores))
    return np.asarray(np.where(scores >= 0, 1.0, small) / (1 + small))


def softplus(scores: Floats) -> Floats:
    """Return log(1 + exp(f)), without overflow."""
    return np.asarray(np.maximum(scores, 0) + np.log1p(np.exp(-np.abs(scores))))


def log_softmax(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=-2, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-2, keepdims=True)))


def logit(probability: float) -> float:
    return float(np.log(probability) - np.log1p(-probability))


def softmax_log_odds(scores: Floats) -> Floats:
    """Return the log odds (classes, rows) of each class against all others."""
    logs = log_softmax(scores)
    return np.asarray(logs - np.log(np.maximum(-np.expm1(logs), 1e-300)))


def true_log_odds(scores: Floats, membership: Bools) -> Floats:
    """Return the log odds (1, rows) of each row's own class under a softmax."""
    others = np.logaddexp.reduce(np.where(membership, -np.inf, scores), axis=0)
    return np.asarray(np.where(membership, scores, 0).sum(axis=0) - others)[None]
