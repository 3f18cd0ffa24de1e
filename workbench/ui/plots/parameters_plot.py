"""The fitted numbers themselves: weights, or priors, means and covariances."""

from collections.abc import Iterator
from itertools import islice

from PySide6.QtGui import QWheelEvent

from workbench.core.fitting import Fit
from workbench.core.geometry.surface import weight_names
from workbench.core.models.generative import GenerativeClassifier
from workbench.core.models.linear import LinearClassifier
from workbench.core.wording import number
from workbench.live.bench import Bench
from workbench.live.scene import Scene
from workbench.ui.plots.plot import NotApplicable, Plot
from workbench.ui.plots.point_marks import class_marker
from workbench.ui.plots.sheet import Line, Sheet, lines_that_fit

_MOST_COLUMNS = 3  # Of a covariance matrix.


class ParametersPlot(Plot):
    title = "Parameters"
    about = "The weights at the playhead, or each class's prior, mean and covariance."

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._first = 0.0

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._first = max(0, self._first - event.angleDelta().y() / 40)
        self.bench.changed.emit()

    def compose(self, scene: Scene) -> None:
        if (fit := scene.fit) is None:
            raise NotApplicable(scene.why_no_fit)
        classifier = scene.classifier(fit)
        if isinstance(classifier, LinearClassifier):
            source = _weights(fit, classifier)
        else:
            assert isinstance(classifier, GenerativeClassifier)
            source = self._distributions(scene, fit, classifier)
        room = lines_that_fit(self.set_axes((0, 1, 0, 1), None, None), self.look.font_size) - 1
        heading, *lines = islice(source, int(self._first) + room + 2)
        self._first = min(self._first, max(len(lines) - room, 0))
        lines = lines[int(self._first) :]
        if len(lines) > room:
            lines[room - 1 :] = [Line(["Scroll for more"], muted=True)]
        self.draw({"sheet": [Sheet([heading, *lines], left=2)]})

    def _distributions(self, scene: Scene, fit: Fit, model: GenerativeClassifier) -> Iterator[Line]:
        names, across = model.transform.names, list(range(len(model.transform.names)))
        if len(across) > _MOST_COLUMNS:
            across = [
                f for column in scene.axes.columns if (f := model.transform.feature_of(column)) is not None
            ]
        yield Line(
            [
                "class, prior",
                "",
                " or ".join(["mean"] * bool(names) + ["P"] * bool(model.tables)),
                *(f"Σ {names[i]}" for i in across),
            ],
            muted=True,
        )
        for place, code in enumerate(model.classes):
            rows = [
                [name, *(number(value) for value in (mean, *covariances[across]))]
                for name, mean, covariances in zip(
                    names, model.means[place], model.covariances[place], strict=True
                )
            ]
            for table in model.tables:
                column = fit.dataset.columns[table.column]
                assert column.levels
                pairs = zip(table.levels, table.probabilities[place], strict=True)
                rows += [[f"{column.name}={column.levels[level]}", number(chance)] for level, chance in pairs]
            rows += [[""]] * (2 - len(rows))
            yield Line(
                [fit.dataset.classes[code], *rows[0]], class_marker(int(code), 9, self.theme), ruled=True
            )
            yield Line([f"π = {number(model.priors[place], 3)}", *rows[1]])
            yield from (Line(["", *row]) for row in rows[2:])


def _weights(fit: Fit, classifier: LinearClassifier) -> Iterator[Line]:
    transform = classifier.transform
    intercept, coefficients = transform.in_file_units(classifier.weights)
    scaled = transform.scaling is not None
    yield Line(["weight", "feature", "in the data’s units", *["standardized"] * scaled], muted=True)
    names = iter(weight_names(fit))
    for output, seen in enumerate(classifier.weights.T):
        plain = [*[intercept[output]] * transform.bias, *coefficients[:, output]]
        for place, feature in enumerate([*["bias"] * transform.bias, *transform.names]):
            numbers = [number(plain[place], 6), *[number(seen[place], 6)] * scaled]
            yield Line([next(names), feature, *numbers], ruled=not place)
