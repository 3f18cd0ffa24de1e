"""The fitted numbers themselves."""

from itertools import islice

from PySide6.QtGui import QWheelEvent

from workbench.live.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.sheet import Line, Sheet, lines_that_fit
from workbench.ui.views.base.plot import NotApplicable, Plot
from workbench.ui.views.base.point_marks import class_marker


class ParametersPlot(Plot):
    title = "Parameters"
    about = "What the model has learned, such as its weights at the playhead."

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
        rows = scene.classifier(fit).parameters(fit.dataset, scene.axes.columns)
        room = lines_that_fit(self.set_axes((0, 1, 0, 1), None, None), self.look.font_size) - 1
        heading, *others = islice(rows, int(self._first) + room + 2)
        lines = [
            Line([*words, *numbers], None if code is None else class_marker(code, 9, self.theme), ruled=ruled)
            for words, numbers, code, ruled in others
        ]
        self._first = min(self._first, max(len(lines) - room, 0))
        lines = lines[int(self._first) :]
        if len(lines) > room:
            lines[room - 1 :] = [Line(["Scroll for more"], muted=True)]
        top = Line([*heading.words, *heading.numbers], muted=True)
        self.draw({"sheet": [Sheet([top, *lines], left=len(heading.words))]})
