"""The first-order optimizers and L-BFGS, written out. Each moves the weights W on from their start."""

from workbench.core.objectives.linear import Objective
from workbench.core.optimizers.descent import Adam, Descent, Momentum
from workbench.core.optimizers.lbfgs import STEPS_AT_ONCE
from workbench.core.optimizers.perceptron import PerceptronRule
from workbench.core.script import Script
from workbench.files.scripts.objective import add_gradient, add_value

_BATCHES = '''\
def batches(size, seed):
    """The rows, shuffled anew for each pass. A pass's last batch may be smaller."""
    random = np.random.default_rng(seed)
    while True:
        yield from np.split(random.permutation(N), range(size, N, size))'''


def add_descent(script: Script, objective: Objective, method: Descent) -> None:
    size = method.batch_rows(objective.rows)
    batched = size < objective.rows
    add_gradient(script, objective, batched=batched)
    loop = "for step in range(steps):"
    if batched:
        script.add(_BATCHES)
        loop = f"for step, batch in zip(range(steps), batches(size={size}, seed={vars(method)['seed']})):"
    if isinstance(method, Momentum):
        state = [f"beta = {method.momentum!r}", "velocity = np.zeros_like(W)"]
        update = ["velocity = beta * velocity - rate * g", "W = W + velocity"]
    elif isinstance(method, Adam):
        state = [
            f"beta1, beta2 = {method.beta1!r}, {method.beta2!r}",
            "m, v = np.zeros_like(W), np.zeros_like(W)  # Running means of g and of g².",
        ]
        update = [
            "m = beta1 * m + (1 - beta1) * g",
            "v = beta2 * v + (1 - beta2) * g**2",
            "m_hat, v_hat = m / (1 - beta1 ** (step + 1)), v / (1 - beta2 ** (step + 1))",
            "W = W - rate * m_hat / (np.sqrt(v_hat) + 1e-8)",
        ]
    else:
        state, update = [], ["W = W - rate * g"]
    script.add(
        f"# {method.title}. {method.about}",
        f"first_rate, decay = {method.learning_rate!r}, {method.decay!r}"
        if method.decay
        else f"rate = {method.learning_rate!r}",
        *state,
        loop,
        bool(method.decay) and "    rate = first_rate / (1 + decay * step)",
        f"    g = gradient(W{', batch' if batched else ''})",
        *(f"    {line}" for line in update),
    )


def add_perceptron_rule(script: Script, objective: Objective, method: PerceptronRule) -> None:
    script.add(
        "# The perceptron rule goes round the rows in order, and takes a step at each mistake.",
        bool(objective.l2) and "# It ignores λ.",
        f"rate = {method.learning_rate!r}",
        "row = step = clean = 0",
        "while step < steps and clean < N:",
        "    mistaken = T[row] * (W @ A[row]) <= 0",
        "    W = W + rate * np.outer(mistaken * T[row], A[row])",
        "    step, clean = (step + 1, 0) if mistaken.any() else (step, clean + 1)",
        "    row = (row + 1) % N",
    )


def add_lbfgs(script: Script, objective: Objective, steps: int) -> None:
    script.uses("scipy.optimize", "minimize")
    add_value(script, objective)
    add_gradient(script, objective)
    script.add(
        "def J_and_gradient(flat):",
        '    """SciPy wants the weights as one vector."""',
        "    return J(flat.reshape(W.shape)), gradient(flat.reshape(W.shape)).ravel()",
    )
    restarts = steps > STEPS_AT_ONCE
    most = f"min(steps - done, {STEPS_AT_ONCE})" if restarts else "steps"
    lines = [
        f"options = dict(maxiter={most}, maxfun=50 * steps + 50, maxls=50, ftol=0, gtol=0)",
        'found = minimize(J_and_gradient, W.ravel(), jac=True, method="L-BFGS-B", options=options)',
        "W = found.x.reshape(W.shape)",
    ]
    script.add(
        "# L-BFGS. With tolerances of zero, it runs for the given steps.",
        restarts and f"for done in range(0, steps, {STEPS_AT_ONCE}):  # Its memory starts afresh each time.",
        *("    " * restarts + line for line in lines),
    )
