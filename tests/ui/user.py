"""Works a window's controls too, and reads what it shows."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu

from workbench.ui.forms.rows import Row
from workbench.ui.self_test.driver import LEFT, PLAIN, Driver

RIGHT = Qt.MouseButton.RightButton


class User(Driver):
    @property
    def strip(self):
        return self.window.strip.message.text()

    def banner(self, topic):
        banner = self.window.banners[topic]
        return banner.message.text() if banner.isVisible() else ""

    def submenu(self, title):
        """Its entries, as they are when it opens."""
        menu = next(menu for menu in self.window.findChildren(QMenu) if menu.title() == title)
        menu.aboutToShow.emit()
        return [entry for entry in menu.actions() if entry.isEnabled()]

    def wheel(self, point, notches, plot=None):
        plot = plot or self.window.plot
        place, none = plot.position_of(np.asarray(point, dtype=float)), Qt.MouseButton.NoButton
        turn, phase = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(
            plot.viewport(), QWheelEvent(place, QPointF(), QPoint(), turn, none, PLAIN, phase, False)
        )
        return self.settle()

    def push(self, button):
        """A button, or its accessible name."""
        if isinstance(button, str):
            visible = (b for b in self.window.findChildren(QAbstractButton) if b.isVisible())
            button = next(b for b in visible if button in (b.accessibleName(), b.text()))
        assert button.isVisible() and button.isEnabled()
        QTest.mouseClick(button, LEFT, PLAIN, QPoint(8, button.height() // 2))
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

    def dots(self, layer, plot=None):
        marks = (plot or self.window.plot).layers[layer]
        return np.vstack([np.reshape(mark.points, (-1, 2)) for mark in marks if hasattr(mark, "points")])

    def everything_said(self):
        panes = (self.window.upper, self.window.details)
        plots = (self.window.plot, *(pane.view() for pane in panes if pane.current))
        return "\n".join([self.strip, self.window.side.readout.text(), *map(self.words, plots)])
