"""A drag is a generator: it starts at the press, is sent each later pointer, and is closed on release."""

from collections.abc import Callable, Generator

from PySide6.QtCore import QObject, Qt

from workbench.core.project.view import Limits
from workbench.live.state.document import Document
from workbench.ui.canvas.canvas import Canvas, Pointer
from workbench.ui.views.base.plot import Plot

Drag = Generator[None, Pointer, None]


class Dragging(QObject):
    """A mouse reports faster than the screen draws, so of the moves within a frame only the last counts."""

    def __init__(self, canvas: Plot, start: Callable[[Pointer], Drag]) -> None:
        super().__init__(canvas)
        self._start, self._workspace, self._canvas = start, canvas.workspace, canvas
        self._waiting: Pointer | None = None
        self._drag: Drag | None = None
        self._button = Qt.MouseButton.NoButton
        canvas.pressed.connect(self._press)
        canvas.moved.connect(self._follow)
        self._workspace.drawn.connect(self._catch_up)
        canvas.released.connect(self._release)

    @property
    def active(self) -> bool:
        return self._drag is not None

    def finish(self) -> None:
        drag, self._drag, self._waiting = self._drag, None, None
        if drag and not drag.gi_running:  # type: ignore[attr-defined]
            drag.close()
        if self._canvas.is_dragged:
            self._canvas.is_dragged = False
            self._canvas.let_go.emit()

    def _press(self, pointer: Pointer) -> None:
        if self._drag and pointer.button != self._button:
            return
        self.finish()  # A release can be lost, to a menu or another window.
        self._drag, self._button = self._start(pointer), pointer.button
        self._canvas.is_dragged = True
        self._move(None)

    def _follow(self, pointer: Pointer) -> None:
        if self._drag:
            self._waiting = pointer
            self._catch_up()

    def _catch_up(self) -> None:
        if self._waiting and not self._workspace.is_behind:
            pointer, self._waiting = self._waiting, None
            self._move(pointer)

    def _move(self, pointer: Pointer | None) -> None:
        if self._drag:
            try:
                self._drag.send(pointer)  # type: ignore[arg-type]
            except StopIteration:
                self.finish()

    def _release(self, pointer: Pointer) -> None:
        if pointer.button == self._button:
            if self._waiting:
                self._move(self._waiting)
            self.finish()


def pan(canvas: Canvas, press: Pointer, show: Callable[[Limits], None]) -> Drag:
    frame = canvas.frame
    while True:
        pointer = yield
        show(frame.panned(pointer.pixel - press.pixel))


def as_one_edit(document: Document, drag: Drag) -> Drag:
    """Make a whole drag one undo entry. Any other edit, such as an undo from the keyboard, ends it."""
    document.begin()
    began = document.before_gesture
    try:
        next(drag)
        while True:
            left_as = document.project
            pointer = yield
            if document.before_gesture is not began or document.project is not left_as:
                return
            drag.send(pointer)
    except StopIteration:
        return
    finally:
        drag.close()
        document.end()
