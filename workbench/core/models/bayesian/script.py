"""The part of a script that finds the posterior. It leaves w, b, covariance and probabilities."""

from dataclasses import replace

from workbench.core.data.feature_script import add_features
from workbench.core.data.features import Features, Transform
from workbench.core.data.training import Training
from workbench.core.models.bayesian.predictive import add_predictive
from workbench.core.script import Script
from workbench.core.sigmoids import SIGMOID


def add_any_features(script: Script, training: Training, features: Features, transform: Transform) -> str:
    """Add the lines of `add_features`, also where there are no training rows."""
    if len(training.values):
        return add_features(script, training, features, transform)
    origin = [float(training.dataset.columns[index].name in features.log) for index in training.used]
    script.add(
        "# There are no training rows, so the features are laid out around the origin.",
        f"X, train = np.vstack([X, {origin}]), np.append(train, True)",
    )
    names = add_features(script, training, replace(features, fill=False), transform)
    script.add("X, train = X[:-1], train[:-1]")
    return names


def add_posterior(script: Script, prior_sd: float, *, bias: bool) -> None:
    script.add(
        f"prior_sd = {prior_sd!r}  # σ, for every weight.",
        "design = np.column_stack([np.ones(len(X)), X])  # Its ones carry the bias."
        if bias
        else "design = X",
        "A, z, D = design[train], np.where(y[train] == 1, 1.0, -1.0), design.shape[1]",
    )
    script.add(SIGMOID)
    script.add(
        "def energy(W):",
        '    """−log posterior, up to a constant."""',
        "    return np.logaddexp(0, -z * (A @ W)).sum() + W @ W / (2 * prior_sd**2)",
    )
    script.add(
        "def covariance_root(W):",
        '    """A triangular R for which R Rᵀ is the inverse of the energy\'s Hessian."""',
        "    rows = A * np.sqrt(sigmoid(A @ W) * sigmoid(-A @ W))[:, None]",
        '    return np.linalg.inv(np.linalg.qr(np.vstack([rows, np.eye(D) / prior_sd]), mode="r"))',
    )
    add_predictive(script)
    script.add(
        "# Newton's method finds the mode. Each step is halved until it does not climb.",
        "W = np.zeros(D)",
        "for step in range(500):",
        "    R = covariance_root(W)",
        "    pull = R.T @ (A.T @ (z * sigmoid(-z * (A @ W))) - W / prior_sd**2)",
        "    d = R @ pull",
        "    while energy(W + d) > energy(W) * (1 + 1e-14):",
        "        d /= 2",
        "    W = W + d",
        "    if pull @ pull <= 1e-18 * energy(W):",
        "        break",
    )
    script.add(
        "# Laplace's approximation is the Gaussian with this covariance around the mode.",
        "R = covariance_root(W)",
        "covariance = R @ R.T",
        "log_evidence = np.log(abs(np.diag(R)) / prior_sd).sum() - energy(W)",
        'print(f"Log evidence: {log_evidence:.7g}")',
    )
    script.add(
        "f, variance = design @ W, np.square(design @ R).sum(axis=1)",
        "probabilities = np.column_stack([mean_sigmoid(-f, variance), mean_sigmoid(f, variance)])",
        "b, w = W[:1], W[None, 1:]" if bias else "b, w = np.zeros(1), W[None]  # No bias.",
    )


def choice(threshold: float) -> str:
    if threshold == 0.5:
        return "chosen = np.where(f >= 0, 1, 0)  # Just there, the probability is 0.5 or more."
    return f"chosen = np.where(probabilities[:, 1] >= {threshold!r}, 1, 0)"
