"""How well an exact solver has solved a least-squares problem."""

import numpy as np

from workbench.core.models.parts.descent import Descent
from workbench.core.models.predictor import Part
from workbench.core.objectives.linear import LinearObjective
from workbench.core.wording import number


class Accuracy(Part):
    absence = "solves no normal equations"

    def of(self, descent: Descent) -> tuple[float, float]:
        """Return ‖Xw − y‖, and the condition number of X with the penalty's rows, both weighted as J is."""
        objective = LinearObjective.required(descent.objective, "A residual")
        residuals = objective.scores(descent.run.last.weights) - objective.targets
        return float(np.linalg.norm(objective.rooted(residuals))), objective.design_condition()

    def readout(self, descent: Descent) -> str:
        residual, condition = self.of(descent)
        norm = "‖Xw − y‖" if descent.objective.row_weights is None else "‖√c (Xw − y)‖"
        return f"{norm} = {number(residual)}    κ = {number(condition, 3)}"
