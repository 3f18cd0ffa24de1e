"""The update rule, with the numbers of the step that is about to be made."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.models.parts.descent import Trajectory
from workbench.core.wording import count, number
from workbench.live.state.scene import Scene
from workbench.live.work.derived import Derived
from workbench.live.workspace import Workspace
from workbench.ui.canvas.captions import joined_notes
from workbench.ui.canvas.equation import EquationHeading, Sum, Vector
from workbench.ui.canvas.marks import Mark
from workbench.ui.style.typeset import Formula, typeset
from workbench.ui.views.base.plot import NotApplicable, Plot


class StepPlot(Plot):
    title = "Step"
    about = (
        "The update rule with this step's numbers. Also shows its arrows in Weights, and each point's pull."
    )
    needs = Trajectory

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._rule: Derived[Formula] = workspace.derived()

    def is_all_words(self, scene: Scene) -> bool:
        return True

    def compose(self, scene: Scene) -> None:
        fit = self.fit_of(scene)
        trajectory = fit.need(Trajectory)
        # At the end there is no next step, so the last one is shown.
        point = next((p for p in trajectory.run.path[scene.index(fit) :: -1] if p.leaving), None)
        if point is None or point.leaving is None:
            raise NotApplicable(scene.veil.message if scene.veil else "This run ended where it began.")
        frame, line = self.set_axes((0, 1, 0, 1)), 1.35 * self.look.font_size
        latex = trajectory.optimizer.rule_on(trajectory.objective)
        rule = self._rule.get(latex, lambda: typeset(latex), work=np.inf) if latex else None
        names, theme = fit.weight_names, self.theme
        room = max(2, int(frame.height / line - 6.4))
        rows = len(names) if len(names) <= room else room - 1

        more = ["⋮"] if rows < len(names) else []

        def entries(vector: Floats) -> list[str]:
            return [number(value, 4) for value in vector[:rows]] + more

        short_names = [name if len(name) <= 10 else name[:8] + "…]" for name in names[:rows]]
        vectors = [Vector("", "", short_names + more)]
        vectors.append(Vector("", f"step {point.step:,}", entries(point.weights), theme.text))
        for factor, vector, name in point.terms:
            before = f"{'−' if factor < 0 else '+'} {number(abs(factor))}"
            vectors.append(Vector(before, name, entries(vector), theme.text))
        landing = entries(point.leaving.weights)
        vectors.append(Vector("=", f"step {point.step + 1:,}", landing, theme.setups[fit.setup.id]))
        notes = ["standardized weights"] if fit.setup.features.standardize else []
        if trajectory.objective.penalty.l1:
            notes.append("J₀ is J without λ₁‖w‖₁")
        if trajectory.objective.row_weights is not None:
            notes.append("class weights c, scaled to a mean of 1")
        if more:
            notes.append(f"{rows} of {count(len(names), 'weight')}")
        if point is not scene.waypoint(fit):
            notes.append("the last step made")
        heading: list[Mark] = [EquationHeading(rule, 2.8 * line)] if rule else []
        numbers = Sum(vectors, 3.1 * line)
        self.draw({"rule": heading, "numbers": [numbers], "notes": joined_notes(notes, "bottom left")})
