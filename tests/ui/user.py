"""Works a window through real mouse and key events, and reads what it shows."""

import time

import numpy as np
from PySide6.QtCore import QCoreApplication, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from workbench.core.fitting import fit
from workbench.ui.forms.rows import Row

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, window):
        self.window, self.bench, self.document = window, window.bench, window.bench.document

    @property
    def dataset(self):
        return self.document.dataset

    @property
    def fit(self):
        return self.bench.scene().fit

    @property
    def strip(self):
        return self.window.strip.message.text()

    def fresh_fit(self):
        return fit(self.dataset, self.document.setup)

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        QCoreApplication.processEvents()
        while not condition():
            assert time.monotonic() < deadline, "The window did not get there"
            time.sleep(0.001)
            QCoreApplication.processEvents()
        return self

    def settle(self):
        return self.until(lambda: self.window.is_idle).until(lambda: self.window.is_idle)

    def _mouse(self, send, point, plot, button=LEFT, modifiers=PLAIN):
        plot = plot or self.window.plot
        send(plot.viewport(), button, modifiers, plot.position_of(np.asarray(point, dtype=float)).toPoint())

    def press(self, point, plot=None, **how):
        self._mouse(QTest.mousePress, point, plot, **how)
        return self

    def move(self, point, plot=None):
        plot = plot or self.window.plot
        QTest.mouseMove(plot.viewport(), plot.position_of(np.asarray(point, dtype=float)).toPoint())
        return self.settle()

    def release(self, point, plot=None, **how):
        self._mouse(QTest.mouseRelease, point, plot, **how)
        return self.settle()

    def click(self, point, plot=None, **how):
        return self.press(point, plot, **how).release(point, plot, **how)

    def drag(self, start, end, plot=None, **how):
        self.press(start, plot, **how)
        for share in (0.3, 0.6, 1):
            self.move(np.add(start, share * np.subtract(end, start)), plot)
        return self.release(end, plot, **how)

    def wheel(self, point, notches, plot=None):
        plot = plot or self.window.plot
        place, none = plot.position_of(np.asarray(point, dtype=float)), Qt.MouseButton.NoButton
        turn, phase = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(
            plot.viewport(), QWheelEvent(place, QPointF(), QPoint(), turn, none, PLAIN, phase, False)
        )
        return self.settle()

    def key(self, keys):
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))
        return self.settle()

    def push(self, button):
        """A button, or its accessible name."""
        if isinstance(button, str):
            visible = (b for b in self.window.findChildren(QAbstractButton) if b.isVisible())
            button = next(b for b in visible if button in (b.accessibleName(), b.text()))
        assert button.isVisible() and button.isEnabled()
        QTest.mouseClick(button, LEFT, PLAIN, QPoint(8, button.height() // 2))
        return self.settle()

    def menu(self, name):
        action = self.window.commands[name]
        assert action.isEnabled()
        action.trigger()
        return self.settle()

    def row(self, path):
        return next(
            (r for r in self.window.findChildren(Row) if r.isVisible() and r.entry.path == path), None
        )

    def type(self, field, text, settle=True):
        field = self.row(field).field if isinstance(field, str) else field
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        return self.settle() if settle else self

    def choose(self, box, text):
        box = self.row(box).box if isinstance(box, str) else box
        box.showPopup()
        index = box.model().index(box.findText(text), 0)
        assert index.isValid(), text
        box.view().setCurrentIndex(index)
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        box.hidePopup()
        self.window.activateWindow()
        return self.settle()

    def pick(self, picker, text):
        picker.menu().aboutToShow.emit()
        next(action for action in picker.menu().actions() if action.text() == text).trigger()
        return self.settle()

    def slide(self, slider, *shares, release=True):
        places = [QPoint(round(7 + share * (slider.width() - 14)), slider.height() // 2) for share in shares]
        QTest.mousePress(slider, LEFT, PLAIN, places[0])
        for place in places:
            QTest.mouseMove(slider, place)
            self.settle()
        if release:
            QTest.mouseRelease(slider, LEFT, PLAIN, places[-1])
        return self.settle()

    def colours(self, points, plot=None):
        """The painted (red, green, blue) at each point."""
        plot = plot or self.window.plot
        image = plot.viewport().grab().toImage()
        places = (plot.position_of(np.asarray(point, dtype=float)) for point in points)
        return np.array([image.pixelColor(int(p.x()), int(p.y())).getRgb()[:3] for p in places])

    def vertices(self, layer, plot=None):
        marks = (plot or self.window.plot).layers[layer]
        return np.vstack([line for mark in marks for line in getattr(mark, "lines", ())])

    def dots(self, layer, plot=None):
        marks = (plot or self.window.plot).layers[layer]
        return np.vstack([np.reshape(mark.points, (-1, 2)) for mark in marks if hasattr(mark, "points")])

    def words(self, plot=None):
        found = []
        for mark in (mark for marks in (plot or self.window.plot).layers.values() for mark in marks):
            found += [mark.text] if hasattr(mark, "text") else []
            found += [key.text for key in getattr(mark, "keys", ())]
            found += [" ".join(line.cells) for line in getattr(mark, "lines", ()) if hasattr(line, "cells")]
        return "\n".join(found)

    def everything_said(self):
        plots = (self.window.plot, self.window.upper.view(), self.window.details.view())
        return "\n".join([self.strip, self.window.side.readout.text(), *map(self.words, plots)])
