"""The fitted numbers themselves: weights, or priors, means and covariances."""

from collections.abc import Iterator
from itertools import islice

from PySide6.QtGui import QWheelEvent

from workbench.core.geometry.surface import weight_names
from workbench.core.models.fitting import Fit
from workbench.core.models.generative.kinds import GenerativeClassifier
from workbench.core.models.linear.kinds import LinearClassifier
from workbench.core.wording import number
from workbench.live.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.sheet import Line, Sheet, lines_that_fit
from workbench.ui.views.base.plot import NotApplicable, Plot
from workbench.ui.views.base.point_marks import class_marker

_MOST_COLUMNS = 3  # Of a covariance matrix.


class ParametersPlot(Plot):
    title = "Parameters"
    about = "The weights at the playhead, or each class's prior, mean and covariance."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._first = 0.0

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._first = max(0, self._first - event.angleDelta().y() / 40)
        self.workspace.changed.emit()

    def is_all_words(self, scene: Scene) -> bool:
        return True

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
        self.draw({"sheet": [Sheet([heading, *lines], left=2 if fit.objective else 1)]})

    def _distributions(self, scene: Scene, fit: Fit, model: GenerativeClassifier) -> Iterator[Line]:
        names = model.transform.names
        is_small = len(names) <= _MOST_COLUMNS
        spreads = [f"cov. with {name}" for name in names] if is_small else ["variance"]
        yield Line(
            ["", " or ".join(["mean"] * bool(names) + ["P"] * bool(model.tables)), *spreads], muted=True
        )
        pair = [f for column in scene.axes.columns if (f := model.transform.feature_of(column)) is not None]
        for place, (code, covariance) in enumerate(zip(model.classes, model.covariances, strict=True)):
            heading = f"{fit.dataset.classes[code]}: prior {number(model.priors[place])}"
            yield Line([heading], class_marker(int(code), 9, self.theme), ruled=True)
            for index, (name, mean) in enumerate(zip(names, model.means[place], strict=True)):
                yield Line(
                    [
                        name,
                        *map(
                            number, (mean, *(covariance[index] if is_small else [covariance[index, index]]))
                        ),
                    ]
                )
            if len(pair) == 2 and not is_small:
                yield Line(["covariance of those shown", "", number(covariance[pair[0], pair[1]])])
            for table in model.tables:
                column = fit.dataset.columns[table.column]
                assert column.levels
                for level, chance in zip(table.levels, table.probabilities[place], strict=True):
                    yield Line([f"{column.name} = {column.levels[level]}", number(chance)])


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
