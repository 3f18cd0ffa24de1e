"""The end of a script: from scores or probabilities to `predictions` and their errors."""

from workbench.core.models.fitting import Fit
from workbench.core.models.linear.kinds import LeastSquares, LinearClassifier
from workbench.core.script import Script
from workbench.files.scripts.data import Data


def add_predictions(script: Script, fit: Fit, data: Data) -> None:
    if fit.classifier.multilabel:
        unfitted = len(data.classes) > len(fit.classifier.classes)
        top = getattr(fit.setup.model, "top", None)
        script.add(
            f"chosen = {_past_threshold(fit, 'scores')}"
            if top is None
            else f"# Each row gets its {top} highest-scoring labels.\n"
            f'chosen = np.argsort(-scores, axis=1, kind="stable").argsort(axis=1) < {top}',
            "predictions = [[CLASSES[k] for k in np.flatnonzero(row)] for row in chosen]",
            "wrong = (chosen != Y[:, :K]).any(axis=1) | Y[:, K:].any(axis=1)"
            if unfitted
            else "wrong = (chosen != Y).any(axis=1)  # In any label.",
        )
    else:
        script.add(
            f"chosen = {_winner(fit)}", "predictions = [CLASSES[k] for k in chosen]", "wrong = chosen != y"
        )
    script.add(
        'print(f"Training errors: {wrong[train].sum()} of {N}")',
        data.has_split and 'print(f"Held-out errors: {wrong[~train].sum()} of {len(data) - N}")',
    )


def _winner(fit: Fit) -> str:
    classifier = fit.classifier
    if not isinstance(classifier, LinearClassifier):
        if len(classifier.classes) > 2:
            return "probabilities.argmax(axis=1)"
        return (
            f"(probabilities[:, 1] >= {vars(fit.setup.model)['threshold']!r}).astype(int)  # The threshold."
        )
    if classifier.is_binary:
        return _past_threshold(fit, "scores[:, 0]", "np.where({}, 1, 0)")
    if classifier.weights.shape[1] == 1:
        return "np.clip(np.ceil(scores[:, 0] - 0.5), 1, K).astype(int) - 1  # The nearest code."
    return "scores.argmax(axis=1)"


def _past_threshold(fit: Fit, scores: str, form: str = "{}") -> str:
    threshold = getattr(fit.setup.model, "threshold", None)
    if threshold is None:
        return form.format(f"{scores} >= 0")
    if isinstance(fit.setup.model, LeastSquares):
        return form.format(f"{scores} >= {threshold!r}") + "  # The threshold."
    cut = "0" if threshold == 0.5 else f"np.log({threshold!r} / (1 - {threshold!r}))"
    return form.format(f"{scores} >= {cut}") + f"  # From a probability of {threshold!r} up."
