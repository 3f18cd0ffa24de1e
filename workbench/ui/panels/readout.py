"""The numbers at the playhead."""

import math

from PySide6.QtWidgets import QWidget

from workbench.core.models.fitting import Fit
from workbench.core.models.generative.kinds import GenerativeClassifier
from workbench.core.models.linear.kinds import LeastSquares, LinearClassifier
from workbench.core.optimizers.exact import residual_and_condition
from workbench.core.wording import count, number
from workbench.live.derived import Derived
from workbench.live.scene import Scene
from workbench.live.workspace import Errors, Workspace
from workbench.ui.controls.widgets import LiveText, column, frame, set_shown

_LETTERS = 36  # In a line.


class Readout(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._solver: Derived[tuple[float, float]] = workspace.derived()
        self.heading = LiveText(bold=True)
        self.lines = [LiveText() for _ in range(7)]
        column(frame("rule"), 4, self.heading, *self.lines, on=self, spacing=0)

    def text(self) -> str:
        return "\n".join(line.text() for line in (self.heading, *self.lines) if line.text())

    def show_scene(self, scene: Scene) -> None:
        fit = scene.fit
        texts = (
            [*self._model_lines(scene, fit), *_error_lines(self._workspace.errors(scene, fit), fit)]
            if fit
            else []
        )
        step = f"At step {scene.waypoint(fit).step:,}" if fit and fit.has_path else "Result"
        self.heading.set_text(step if fit else "No result")
        for index, line in enumerate(self.lines):
            line.set_text(texts[index] if index < len(texts) else "")
            set_shown(line, index < max(len(texts), 3))

    def _model_lines(self, scene: Scene, fit: Fit) -> list[str]:
        classifier = scene.classifier(fit)
        if isinstance(classifier, GenerativeClassifier):
            return ["π = " + ", ".join(number(prior, 3) for prior in classifier.priors[:12])]
        assert isinstance(classifier, LinearClassifier) and fit.objective
        point, objective = scene.waypoint(fit), fit.objective
        # At a kink of the loss the subgradient need not vanish, even at the optimum.
        slope = f"    ‖∇J‖ = {number(math.hypot(*point.gradient), 3)}" * bool(fit.has_path)
        if fit.setup.is_by_hand:
            slope = f"    best possible {number(fit.optimum.value, 5)}" if fit.optimum else ""
        lines = [*_formula(classifier), f"J = {number(point.value, 5)}{slope}"]
        if isinstance(fit.setup.model, LeastSquares) and fit.setup.model.optimizer.kind == "exact":
            found = self._solver.get(
                objective,
                lambda: residual_and_condition(objective, point.weights),
                work=objective.design.size,
            )
            lines.append(f"‖Xw − y‖ = {number(found[0])}    κ = {number(found[1], 3)}" if found else "")
        return lines


def _formula(classifier: LinearClassifier) -> list[str]:
    """In the file's units. The Parameters tab has every weight in full."""
    intercept, coefficients = classifier.transform.in_file_units(classifier.weights)
    if len(intercept) > 1:
        return [f"{count(len(intercept), 'output')}, {count(classifier.weights.size, 'weight')}"]
    pairs = zip(coefficients[:40, 0], classifier.transform.names, strict=False)
    terms = [f" {'−' if weight < 0 else '+'} {number(abs(weight), 3)} {name}" for weight, name in pairs]
    # The names decide where lines break, so that the breaks do not move with the digits.
    lines, room = [f"f = {number(intercept[0], 3)}"], _LETTERS - 10
    for term, name in zip(terms, classifier.transform.names, strict=False):
        if (room := room - len(name) - 9) < 0 and term is not terms[0]:
            if len(lines) == 2:
                return [lines[0], lines[1] + " + …"]
            lines.append("  ")
            room = _LETTERS - len(name) - 9
        lines[-1] += term
    return lines


def _error_lines(errors: Errors | None, fit: Fit) -> list[str]:
    if errors is None:
        return [""]
    verdict = "have a wrong label" if fit.classifier.multilabel else "misclassified"
    lines = ["{:,} of {:,} {}".format(*errors.train, verdict)]
    if errors.held_out[1]:
        lines.append("{:,} of {:,} held out {}".format(*errors.held_out, verdict))
    if fit.classifier.multilabel:
        lines.append(
            f"Hamming {number(errors.hamming, 3)} · exact match {1 - errors.train[0] / errors.train[1]:.1%}"
        )
    return lines
