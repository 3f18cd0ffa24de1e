"""Frames a second in a drag under Bayesian logistic regression, in turn with the plain kind."""

from statistics import median

from tests.benchmarks.figures import finish, options
from tests.benchmarks.rig import MODELS, project_for, running

SECONDS = 1.5


def main(size):
    frames = {"newton": [], "bayesian": []}
    with running(project_for("newton", size)) as rig:
        for _ in range(5):
            for name, counts in frames.items():
                rig.workspace.document.edit_setup("Change the model", {"model": MODELS[name]})
                rig.settle()
                counts.append(len(rig.drag_for(SECONDS)) / SECONDS)
    plain, own = map(median, frames.values())
    finish(100 * own / plain, f"{own:.0f} against {plain:.0f} frames a second")


main(**options())
