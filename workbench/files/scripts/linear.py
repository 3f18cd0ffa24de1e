"""The part of a script that fits a linear model. It leaves w, b, scores and any probabilities."""

import numpy as np

from workbench.core.models.fitting import Fit
from workbench.core.models.linear.kinds import LeastSquares, LinearClassifier, LinearModel, Logistic, Svm
from workbench.core.objectives.linear import Objective
from workbench.core.objectives.losses import Softmax
from workbench.core.optimizers.descent import Descent
from workbench.core.optimizers.exact import Exact
from workbench.core.optimizers.newton import Newton
from workbench.core.optimizers.perceptron import PerceptronRule
from workbench.core.script import Script, comment, packed
from workbench.files.scripts import solvers, steps
from workbench.files.scripts.objective import FORMULAS, add_design, add_penalty

_WELL_CONDITIONED = 1e5
_MOST_SVC_ROWS = 5_000  # Its time grows with their square.
_ENDINGS = {
    "converged": "converged",
    "step-limit": "ended without converging",
    "diverged": "diverged",
    "no-optimum": "ended. J has no minimum here",
}


def suits_scikit_learn(fit: Fit) -> bool:
    """Whether it has the model, the fit is at its only optimum, and the way there was not chosen."""
    model, objective = fit.setup.model, fit.objective
    assert isinstance(model, LinearModel) and objective and fit.run
    if fit.outcome != "converged" or len(objective.design) == objective.bias:
        return False
    if solvers.condition(objective) > _WELL_CONDITIONED or not np.ptp(objective.targets, axis=1).all():
        return False
    if isinstance(model, Logistic):
        usual = model.optimizer == Newton(steps=model.optimizer.step_limit)
        return usual and not fit.run.path[0].weights.any()
    if isinstance(model, Svm):
        return isinstance(model.optimizer, Exact) and _suits_svc(objective, fit)
    return isinstance(model, LeastSquares) and model.optimizer == Exact()


def _suits_svc(objective: Objective, fit: Fit) -> bool:
    """Not if a range of biases is equally good, nor where it crawls: on a hard or crowded margin."""
    size = np.square(objective.design).sum(axis=0).mean()
    if not objective.bias or objective.rows > _MOST_SVC_ROWS or not size < 1e4 * objective.l2:
        return False
    signs = objective.targets
    margins = signs * objective.scores(fit.waypoint(None).weights)
    slopes = [  # Of J, as the bias moves either way.
        (-way * signs * (margins < 1 - 1e-6 * way * signs)).sum(axis=1) for way in (-1, 1)
    ]
    on_margin = (np.abs(margins - 1) < 1e-4).sum(axis=1)
    return bool(np.min(slopes) > 0 and on_margin.max() <= 2 * len(objective.design))


def add_linear(script: Script, fit: Fit, features: str) -> None:
    classifier, objective = fit.classifier, fit.objective
    assert isinstance(classifier, LinearClassifier) and objective
    probable = classifier.model.has_probabilities(len(classifier.classes), classifier.multilabel)
    if suits_scikit_learn(fit):
        _add_scikit_learn(script, classifier, objective)
    else:
        script.add(_targets(classifier, objective))
        add_design(script, objective)
        _add_own(script, fit, classifier.model, objective)
        script.add(
            "b, w = W[:, 0], W[:, 1:]" if objective.bias else "b, w = np.zeros(len(W)), W  # No bias.",
            "scores = X @ w.T + b",
            probable and f"probabilities = {_probabilities(classifier)}",
        )
    if classifier.is_binary:
        outputs = "CLASSES[1:]"
    else:
        outputs = "CLASSES" if objective.outputs == len(classifier.classes) else '["the class code"]'
    scaled = objective.standardized
    script.add(
        scaled and "# The weights, back in the data's own units.",
        scaled and "w = w / scale",
        scaled and objective.bias and "b = b - w @ mean",
        f"for output, bias, weights in zip({outputs}, b, w):",
        '    print("Weights for", output)',
        objective.bias and '    print(f"  {bias:14.7g}  bias")',
        f"    for feature, weight in zip({features}, weights):",
        '        print(f"  {weight:14.7g}  {feature}")',
    )


def _targets(classifier: LinearClassifier, objective: Objective) -> str:
    if classifier.multilabel:
        members, meaning = "Y[train, :K]", "a column for each label"
    elif classifier.is_binary:
        members, meaning = "y[train, None] == 1", "the second class is positive"
    elif objective.outputs > 1:
        members, meaning = "y[train, None] == np.arange(K)", "a column for each class"
    else:
        return "T = y[train, None] + 1.0  # The targets: the class codes 1 to K."
    return (
        f"T = np.where({members}, 1.0, {-1.0 if objective.loss.signed else 0.0})  # The targets: {meaning}."
    )


def _probabilities(classifier: LinearClassifier) -> str:
    if classifier.multilabel:
        return "sigmoid(scores)"
    return "sigmoid(np.hstack([-scores, scores]))" if classifier.is_binary else "np.exp(log_softmax(scores))"


def _add_scikit_learn(script: Script, classifier: LinearClassifier, objective: Objective) -> None:
    model, l2 = classifier.model, objective.l2
    module, options = "sklearn.linear_model", [] if objective.bias else ["fit_intercept=False"]
    strength = "C=1 / (l2 * N)" if l2 else "C=np.inf"
    if isinstance(model, Logistic):
        name = "LogisticRegression"
        options += [strength, 'solver="newton-cholesky"', "tol=1e-12", "max_iter=1000"]
    elif isinstance(model, Svm):
        module, name, options = "sklearn.svm", "SVC", ['kernel="linear"', strength, "tol=1e-6"]
    else:
        name = "Ridge" if l2 else "LinearRegression"
        options += ["alpha=l2 * N"] if l2 else []
    script.uses(module, name)
    making = packed(f"model = {name}(", options, ")")
    if l2:
        knob = "alpha is λN" if name == "Ridge" else "C is 1/(λN)"
        making = f"l2 = {l2!r}  # λ. With J = mean loss + (λ/2)‖w‖², scikit-learn's {knob}.\n{making}"
    elif isinstance(model, Logistic):
        making = f"# An infinite C means no penalty.\n{making}"
    if name == "LogisticRegression":
        making = f"# From scikit-learn 1.10 on, alpha = 1/C takes the place of C.\n{making}"
    if name in ("Ridge", "LinearRegression"):
        script.add(
            _targets(classifier, objective),
            making,
            "model.fit(X[train], T)",
            "w, b = np.atleast_2d(model.coef_), model.intercept_ + np.zeros(T.shape[1])",
            "scores = X @ w.T + b",
        )
    elif classifier.is_binary or isinstance(objective.loss, Softmax):
        script.add(
            making,
            "model.fit(X[train], y[train])",
            "w, b = model.coef_, model.intercept_",
            "scores = X @ w.T + b",
            isinstance(model, Logistic) and "probabilities = model.predict_proba(X)",
        )
    else:
        script.uses("sklearn.base", "clone")
        target = "Y[train, k]" if classifier.multilabel else "y[train] == k"
        script.add(
            making,
            f"# One model for each {'label' if classifier.multilabel else 'class, against the rest'}.",
            f"models = [clone(model).fit(X[train], {target}) for k in range(K)]",
            "w, b = np.vstack([m.coef_ for m in models]), np.hstack([m.intercept_ for m in models])",
            "scores = X @ w.T + b",
            isinstance(model, Logistic)
            and "probabilities = np.column_stack([m.predict_proba(X)[:, 1] for m in models])",
        )


def _add_own(script: Script, fit: Fit, model: LinearModel, objective: Objective) -> None:
    assert fit.run
    method, taken, start = model.optimizer, fit.run.last.step, fit.run.path[0].weights
    if isinstance(method, Exact):
        add_penalty(script, objective)
        solvers.add_exact(script, objective, method)
        return
    if taken and not isinstance(method, PerceptronRule):
        add_penalty(script, objective)
    first = "The start" if fit.has_path else "The weights as they were set by hand"
    script.add(
        comment(
            f"{first}, with a row for each output.",
            objective.standardized and bool(start.any()) and "They are for the standardized features.",
        ),
        packed("W = np.array([", map(repr, start.tolist()), f"]).reshape({objective.outputs}, -1)")
        if start.any()
        else "W = np.zeros((T.shape[1], A.shape[1]))",
        bool(taken)
        and f"steps = {taken}  # Then the workbench's run {_ENDINGS.get(fit.outcome, 'was stopped')}.",
        fit.has_path and not taken and "# The workbench's run took no step from there.",
    )
    if taken or model.has_probabilities(len(fit.classifier.classes), fit.classifier.multilabel):
        script.add(FORMULAS[type(objective.loss)].helper)
    if not taken:
        return
    if isinstance(method, Descent):
        steps.add_descent(script, objective, method)
    elif isinstance(method, PerceptronRule):
        steps.add_perceptron_rule(script, objective, method)
    elif isinstance(method, Newton):
        solvers.add_newton(script, objective, method)
    else:
        steps.add_lbfgs(script, objective, taken)
