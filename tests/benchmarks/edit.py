"""From a mouse event to the painted frame with the refitted boundary, in turn with a notebook."""

from time import perf_counter

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tests.benchmarks.figures import finish, options, spread, words
from tests.benchmarks.rig import project_for, running
from tests.oracles import logistic_oracle


def notebook(figure, model, values, codes):
    """The figure is kept between edits, which is to the notebook's advantage."""
    axes = figure.axes[0]
    axes.clear()
    DecisionBoundaryDisplay.from_estimator(model.fit(values, codes), values, ax=axes, alpha=0.4)
    axes.scatter(*values.T, c=codes, s=20)
    figure.canvas.draw()


def main(scene, size):
    model = {
        "newton": logistic_oracle(size / 100, solver="newton-cholesky"),
        "qda": QuadraticDiscriminantAnalysis(),
        "neighbours": make_pipeline(StandardScaler(), KNeighborsClassifier(5)),
        "kernel": make_pipeline(StandardScaler(), SVC(gamma=1, C=100 / size)),
    }[scene]
    figure, ours, theirs = Figure(figsize=(6.1, 5.8), dpi=100), [], []
    FigureCanvasAgg(figure)
    figure.add_subplot()
    with running(project_for(scene, size)) as rig:
        document = rig.workspace.document
        rig.take_hold()
        for turn in range(103 if size <= 20_000 else 33):
            rig.settle()
            rig.frames.clear()
            before, began = document.dataset, perf_counter()
            rig.drag_to(turn)
            rig.until(
                lambda before=before: (
                    document.dataset is not before and any(f == id(document.dataset) for _, f in rig.frames)
                )
            )
            ours.append(next(when for when, fitted in rig.frames if fitted == id(document.dataset)) - began)
            rig.settle()
            values, began = np.ascontiguousarray(document.dataset.values), perf_counter()
            notebook(figure, model, values, document.dataset.labels.codes)
            theirs.append(perf_counter() - began)
    ours, theirs = spread(ours[3:]), spread(theirs[3:])
    finish(
        theirs["median"] / ours["median"],
        f"{words(ours)} against {words(theirs)}",
        ours=ours,
        baseline=theirs,
    )


main(**options())
