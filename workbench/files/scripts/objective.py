"""A linear model's objective, written out in numpy."""

from typing import NamedTuple

from workbench.core.objectives import losses
from workbench.core.objectives.linear import Objective
from workbench.core.script import Script

SIGMOID = """\
def sigmoid(f):
    return np.exp(-np.logaddexp(0, -f))  # 1 / (1 + exp(−f)), without overflow."""

LOG_SOFTMAX = """\
def log_softmax(f):
    f = f - f.max(axis=1, keepdims=True)  # Against overflow.
    return f - np.log(np.exp(f).sum(axis=1, keepdims=True))"""


class Formulas(NamedTuple):
    """A loss of the scores f and the targets t, its derivatives by f, and the function that they call."""

    value: str
    slope: str
    curvature: str = ""
    helper: str = ""


FORMULAS: dict[type[losses.Loss], Formulas] = {
    losses.Squared: Formulas("0.5 * (f - t) ** 2", "f - t", "np.ones_like(f)"),
    losses.LogLoss: Formulas(
        "np.logaddexp(0, -t * f)", "-t * sigmoid(-t * f)", "sigmoid(f) * sigmoid(-f)", SIGMOID
    ),
    losses.Softmax: Formulas("-t * log_softmax(f)", "np.exp(log_softmax(f)) - t", helper=LOG_SOFTMAX),
    losses.SigmoidSquared: Formulas(
        "0.5 * sigmoid(-t * f) ** 2",
        "-t * sigmoid(-t * f) ** 2 * sigmoid(t * f)",
        "sigmoid(-t * f) ** 2 * sigmoid(t * f) * (2 * sigmoid(t * f) - sigmoid(-t * f))",
        SIGMOID,
    ),
    losses.Hinge: Formulas("np.maximum(0, 1 - t * f)", "-t * (t * f < 1)"),
    losses.PerceptronLoss: Formulas("np.maximum(0, -t * f)", "-t * (t * f <= 0)"),
}


def add_design(script: Script, objective: Objective) -> None:
    script.add(
        "A = np.column_stack([np.ones(N), X[train]])  # The design. Its ones carry the bias."
        if objective.bias
        else "A = X[train]  # The design."
    )


def add_penalty(script: Script, objective: Objective) -> None:
    if objective.l2:
        script.add(
            f"penalty = np.full(A.shape[1], {objective.l2!r})  # λ, for each weight.",
            objective.bias and "penalty[0] = 0  # The bias is not penalised.",
        )


def add_value(script: Script, objective: Objective) -> None:
    in_words, in_code = (", plus (λ/2)‖w‖²", " + (penalty * W**2).sum() / 2") if objective.l2 else ("", "")
    script.add(
        "def J(W):",
        f'    """The mean {objective.loss.name} loss{in_words}."""',
        "    f, t = A @ W.T, T",
        f"    losses = {FORMULAS[type(objective.loss)].value}",
        f"    return losses.sum() / N{in_code}",
    )


def add_gradient(script: Script, objective: Objective, *, batched: bool = False) -> None:
    argument, rows, size = (", batch", "[batch]", "len(batch)") if batched else ("", "", "N")
    penalty = ", plus (λ/2)‖w‖²" if objective.l2 else ""
    script.add(
        f"def gradient(W{argument}):",
        f'    """Of the mean {objective.loss.name} loss{" of a batch" if batched else ""}{penalty}."""',
        f"    f, t = A{rows} @ W.T, T{rows}  # Scores and targets.",
        f"    slopes = {FORMULAS[type(objective.loss)].slope}  # ∂loss/∂f",
        f"    return slopes.T @ A{rows} / {size}{' + penalty * W' if objective.l2 else ''}",
    )
