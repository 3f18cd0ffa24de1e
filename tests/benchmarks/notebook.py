"""The notebook's way to see an edit: fit with scikit-learn, and draw with matplotlib."""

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
from sklearn.tree import DecisionTreeClassifier

from tests.oracles import logistic_oracle


class Notebook:
    """The figure is kept between edits, which is to the notebook's advantage."""

    def __init__(self, scene, size):
        self._model = {
            "newton": logistic_oracle(size / 100, solver="newton-cholesky"),
            "qda": QuadraticDiscriminantAnalysis(),
            "neighbours": make_pipeline(StandardScaler(), KNeighborsClassifier(5)),
            "kernel": make_pipeline(StandardScaler(), SVC(gamma=1, C=100 / size)),
            "tree": DecisionTreeClassifier(),
        }[scene]
        self._canvas = FigureCanvasAgg(Figure(figsize=(6.1, 5.8), dpi=100))
        self._axes = self._canvas.figure.add_subplot()

    def seconds_for(self, values, codes):
        values, began = np.ascontiguousarray(values), perf_counter()
        self._axes.clear()
        DecisionBoundaryDisplay.from_estimator(
            self._model.fit(values, codes), values, ax=self._axes, alpha=0.4
        )
        self._axes.scatter(*values.T, c=codes, s=20)
        self._canvas.draw()
        return perf_counter() - began
