"""Newton's method and the exact solvers, written out. Each leaves the weights W."""

from typing import NamedTuple

import numpy as np

from workbench.core.objectives.linear import Objective
from workbench.core.objectives.losses import Hinge, SigmoidSquared, Softmax
from workbench.core.optimizers.exact import Exact
from workbench.core.optimizers.newton import Newton
from workbench.core.script import Script, comment
from workbench.files.scripts.objective import FORMULAS, add_gradient, add_value

_INTERIOR_POINT = '''\
def longest_step(state, change):
    """How much of the change keeps the state positive."""
    return 1 / max(1, (-change / state).max())


def solve_svm(S, R):
    """Minimise Σξ + ½wᵀRw where Sw + ξ − 1 = s, s ≥ 0 and ξ ≥ 0, by an interior-point method.

    A row of S is a row of the design times its target. α and μ are the multipliers of s and ξ.
    """
    w, state = np.zeros(S.shape[1]), np.outer([1, 2, 0.5, 0.5], np.ones(N))

    def newton_step(wanted):
        """On the conditions for an optimum, changing the products sα and ξμ by `wanted`."""
        s, xi, alpha, mu = state
        stiffness = 1 / (xi / mu + s / alpha)
        shortfall = 1 + s - xi - S @ w + wanted[0] / alpha - wanted[1] / mu
        step = solve(R + (S.T * stiffness) @ S, (alpha + stiffness * shortfall) @ S - R @ w)
        rise = stiffness * (shortfall - S @ step)
        changes = [(wanted[0] - s * rise) / alpha, (wanted[1] + xi * rise) / mu, rise, -rise]
        return step, np.array(changes)

    best, least = w, np.inf
    for _ in range(200):
        total = np.maximum(0, 1 - S @ w).sum() + w @ R @ w / 2
        if total < least:
            best, least = w, total
        products = state[:2] * state[2:]  # All are zero at the optimum.
        if total == 0 or not products.sum() > 1e-12 * total:
            break
        _, guess = newton_step(-products)  # Mehrotra's predictor, and then his corrector.
        trial = state + longest_step(state, guess) * guess
        aim = products.mean() * ((trial[:2] * trial[2:]).sum() / products.sum()) ** 3
        step, change = newton_step(aim - products - guess[:2] * guess[2:])
        length = 0.995 * longest_step(state, change)
        w, state = w + length * step, state + length * change
    return best'''


class _Coordinates(NamedTuple):
    """What a script calls things, in the coordinates that it solves in."""

    design: str = "A"
    penalty: str = "np.diag(penalty)"
    there: str = ""  # Takes a gradient there.
    back: str = ""  # Takes weights back.


def condition(objective: Objective) -> float:
    """Of the design with the penalty's rows. Infinite or huge if it is singular."""
    stacked = np.vstack([objective.preconditioner.root_gram, np.sqrt(objective.l2) * objective.penalised])
    return float(np.linalg.cond(stacked))


def add_newton(script: Script, objective: Objective, method: Newton) -> None:
    at, downhill = _add_coordinates(script, objective), method.backtracking
    if method.backtracking:
        add_value(script, objective)
    add_gradient(script, objective)
    _add_solve(script, downhill=downhill and isinstance(objective.loss, SigmoidSquared))
    design, penalty = at.design, f" + {at.penalty}" if objective.l2 else ""
    if isinstance(objective.loss, Softmax):
        free = "[:, 0]" if objective.l2 else ""
        body = [
            "    P = np.exp(log_softmax(A @ W.T))",
            "    H = np.zeros((K, g.shape[1], K, g.shape[1]))  # The Hessian, from each pair of classes.",
            "    for k in range(K):",
            "        for j in range(k):",
            f"            block = ({design}.T * P[:, k] * P[:, j]) @ {design} / N",
            "            H[k, :, j] = H[j, :, k] = -block",
            "            H[k, :, k] += block",
            "            H[j, :, j] += block",
            *[f"        H[k, :, k] += {at.penalty}"] * bool(objective.l2),
            f"    d = solve(H.reshape(g.size, g.size), -g.ravel()).reshape(g.shape){at.back}",
            *[f"    d{free} -= d{free}.mean(axis=0)  # Adding to every class alike changes no probability."]
            * (objective.bias or not objective.l2),
            "    return d",
        ]
    else:
        curvature = FORMULAS[type(objective.loss)].curvature
        body = [
            "    f, t = A @ W.T, T" if "t * f" in curvature else "    f = A @ W.T",
            f"    curvatures = {curvature}",
            f"    hessians = [({design}.T * c) @ {design} / N{penalty} for c in curvatures.T]",
            f"    return np.array([solve(H, -own) for H, own in zip(hessians, g)]){at.back}",
        ]
    script.add("def direction(W, g):", '    """−H⁻¹g, where H holds the second derivatives of J."""', *body)
    script.add(
        f"# Newton's method. {method.about}",
        "for step in range(steps):",
        f"    rate, g = {method.learning_rate!r}, gradient(W)",
        f"    d = direction(W, g{at.there})",
        method.backtracking
        and "    # Halve the step until J falls by a little of what the slope promises.\n"
        "    while not J(W + rate * d) <= J(W) * (1 + 1e-14) + 1e-4 * rate * (g * d).sum() and rate > 0:\n"
        "        rate /= 2",
        "    W = W + rate * d",
    )


def add_exact(script: Script, objective: Objective, method: Exact) -> None:
    if isinstance(objective.loss, Hinge):
        at = _add_coordinates(script, objective)
        _add_solve(script)
        script.add(_INTERIOR_POINT)
        script.add(
            f"R = N * {at.penalty}"
            if objective.l2
            else f"R = np.diag(np.zeros({at.design}.shape[1]))  # λ = 0",
            f"W = np.array([solve_svm({at.design} * t[:, None], R) for t in T.T]){at.back}",
        )
    elif method.solver == "lstsq":
        at = _add_coordinates(script, objective)
        if objective.l2:
            script.add(
                "# Least squares. The penalty enters as the extra rows √(λN)·I, with targets of zero.",
                f"rows = np.vstack([{at.design}, np.diag(np.sqrt(N * penalty)){at.there}])",
                "targets = np.vstack([T, np.zeros((len(penalty), T.shape[1]))])",
                "lengths = np.linalg.norm(rows, axis=0)  # Columns of one length lose the fewest digits.",
                f"W = (np.linalg.lstsq(rows / lengths, targets, rcond=None)[0].T / lengths){at.back}",
            )
        else:
            script.add(f"W = np.linalg.lstsq({at.design}, T, rcond=None)[0].T{at.back}  # Least squares.")
    else:
        script.add(
            "# Least squares, by the normal equations.",
            f"normal = A.T @ A{' + N * np.diag(penalty)' if objective.l2 else ''}",
            "W = np.linalg.solve(normal, A.T @ T).T"
            if method.solver == "solve"
            else "W = (np.linalg.inv(normal) @ (A.T @ T)).T",
        )


def _add_solve(script: Script, *, downhill: bool = False) -> None:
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


def _add_coordinates(script: Script, objective: Objective) -> _Coordinates:
    """Those of `Preconditioner`, if they are not the script's own."""
    balance, size = objective.preconditioner, len(objective.design)
    if balance.design is objective.design:
        return _Coordinates()
    whitened, dependent = bool(np.tril(balance.basis, -1).any()), balance.rank < size
    if objective.standardized and objective.bias:
        scaling = ["B = np.eye(A.shape[1])"]
    elif objective.bias:
        scaling = [
            "B = np.diag(1 / np.where(np.ptp(A, axis=0) > 0, A.std(axis=0), 1))  # Scale…",
            "B[0, 1:] = -(A @ B)[:, 1:].mean(axis=0)  # …and centre.",
        ]
    else:
        scaling = ["B = np.diag(1 / np.where(A.any(axis=0), abs(A).max(axis=0), 1))"]
    whitening = []
    if whitened or dependent:
        whitening = [
            '_, singular, turn = np.linalg.svd(np.linalg.qr(A @ B, mode="r") / np.sqrt(N))',
            f"rank = {balance.rank}  # The features are dependent: other directions change no score."
            if dependent
            else "rank = len(singular)",
            "B = B @ turn.T",
            "B[:, :rank] /= singular[:rank]  # Whiten, since the features are all but collinear.",
        ]
    shortest = dependent and not objective.l2
    script.add(
        comment("Solve for the weights of Z = AB, whose columns are so balanced that no digits are lost."),
        *scaling,
        *whitening,
        shortest and "null = np.linalg.qr(B[:, rank:])[0]",
        shortest and "B = B[:, :rank] - null @ (null.T @ B[:, :rank])  # For the shortest weights.",
        "Z = A @ B",
        dependent and not shortest and "Z[:, rank:] = 0",
    )
    return _Coordinates("Z", "(B.T * penalty) @ B", " @ B", " @ B.T")
