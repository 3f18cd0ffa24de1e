"""Trackpads, fingers and pens, by the events that Qt makes of them."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import (
    QInputDevice,
    QMouseEvent,
    QNativeGestureEvent,
    QPointingDevice,
    QTabletEvent,
    QWheelEvent,
)
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workbench.ui.self_test.driver import LEFT, PLAIN

NONE, Phase = Qt.MouseButton.NoButton, Qt.ScrollPhase
PIXEL = np.array([90.0, 60.0])


@pytest.fixture(params=["data", "weights"])
def plot(user, request):
    return user.window.plot if request.param == "data" else user.window.upper.view()


def pinch(plot, place, by):
    """To the system's window, so that Qt has to find the plot."""
    on_screen, window = plot.viewport().mapToGlobal(place), plot.window()
    inside, device = window.mapFromGlobal(on_screen), QPointingDevice.primaryPointingDevice()
    zoom = Qt.NativeGestureType.ZoomNativeGesture
    event = QNativeGestureEvent(zoom, device, 2, inside, inside, on_screen, by, QPointF())
    QApplication.sendEvent(window.windowHandle(), event)


def scroll(plot, place, by, phase, modifiers=PLAIN):
    on_screen, by = plot.viewport().mapToGlobal(place), QPoint(*by)
    QApplication.sendEvent(
        plot.viewport(), QWheelEvent(place, on_screen, by, by * 2, NONE, modifiers, phase, False)
    )


def spans(plot):
    return np.diff(np.reshape(plot.frame.window, (2, 2))).ravel()


def test_a_pinch_zooms_about_the_fingers_and_loses_no_step_between_frames(user, plot):
    point, before = plot.frame.points(PIXEL), spans(plot)
    place = plot.position_of(point)
    for _ in range(3):
        pinch(plot, place, 0.25)
    user.settle()
    assert spans(plot) == pytest.approx(before / 1.25**3, rel=0.03)
    # The band of notes takes a line from the plot, to say that points are now out of view.
    assert plot.frame.pixels(point) == pytest.approx(PIXEL, abs=6)


@pytest.mark.sampled("data-by0", "weights-by1")
@pytest.mark.parametrize("by", [(10, 0), (-6, 8)])
def test_two_fingers_pan(user, plot, by):
    point, before, aspect = plot.frame.points(PIXEL), spans(plot), user.document.view.equal_aspect
    place = plot.position_of(point)
    scroll(plot, place, (0, 0), Phase.ScrollBegin)
    for phase in (Phase.ScrollUpdate, Phase.ScrollUpdate, Phase.ScrollMomentum):
        scroll(plot, place, by, phase)
    scroll(plot, place, (0, 0), Phase.ScrollEnd)
    user.settle()
    assert plot.frame.pixels(point) == pytest.approx(PIXEL + 3 * np.array(by), abs=4)
    assert spans(plot) == pytest.approx(before, rel=0.03) and user.document.view.equal_aspect == aspect


@pytest.mark.sampled("data-how0", "data-how1")
@pytest.mark.parametrize(
    "how", [(Phase.NoScrollPhase, PLAIN), (Phase.ScrollUpdate, Qt.KeyboardModifier.ControlModifier)]
)
def test_a_wheel_zooms_though_it_reports_pixels_and_so_do_fingers_with_control(user, plot, how):
    before = spans(plot)
    scroll(plot, plot.position_of(plot.frame.points(PIXEL)), (0, 60), *how)
    assert user.settle() and spans(plot) == pytest.approx(0.85 * before, rel=0.03)


def test_a_finger_places_a_point_and_drags_it_without_exact_aim(user):
    plot, screen, rows = user.window.plot, QTest.createTouchDevice(), len(user.dataset)
    handle, point = user.window.windowHandle(), plot.frame.points(np.array([30.0, 30.0]))
    start = plot.viewport().mapTo(user.window, plot.position_of(point).toPoint())

    def touch(*steps):
        for name, offset in steps:
            sequence = QTest.touchEvent(handle, screen, False)
            getattr(sequence, name)(0, start + QPoint(*offset), handle)
            sequence.commit()
            user.settle()

    touch(("press", (0, 0)), ("release", (0, 0)))
    assert plot.frame.pixels(user.dataset.values[-1]) == pytest.approx((30, 30), abs=1)
    touch(("press", (13, 0)), ("move", (40, 10)), ("move", (63, 20)), ("release", (63, 20)))
    assert len(user.dataset) == rows + 1
    assert plot.frame.pixels(user.dataset.values[-1]) == pytest.approx((80, 50), abs=1)


def test_a_pen_places_and_drags_a_point(user):
    """Qt follows a pen's event with a mouse's only if no widget has taken it."""
    plot, rows, kinds = user.window.plot, len(user.dataset), QEvent.Type
    pen = QPointingDevice(
        "pen",
        7,
        QInputDevice.DeviceType.Stylus,
        QPointingDevice.PointerType.Pen,
        QInputDevice.Capability.Position,
        1,
        1,
    )
    for own, made, pixel, button, held in [
        (kinds.TabletPress, kinds.MouseButtonPress, (30.0, 30.0), LEFT, LEFT),
        (kinds.TabletMove, kinds.MouseMove, (80.5, 50.5), NONE, LEFT),
        (kinds.TabletRelease, kinds.MouseButtonRelease, (80.5, 50.5), LEFT, NONE),
    ]:
        place = plot.position_of(plot.frame.points(np.array(pixel)))
        on_screen = plot.viewport().mapToGlobal(place)
        event = QTabletEvent(own, pen, place, on_screen, 0.5, 0, 0, 0, 0, 0, PLAIN, button, held)
        QApplication.sendEvent(plot.viewport(), event)
        assert not event.isAccepted()
        QApplication.sendEvent(plot.viewport(), QMouseEvent(made, place, on_screen, button, held, PLAIN, pen))
        user.settle()
    assert len(user.dataset) == rows + 1
    assert plot.frame.pixels(user.dataset.values[-1]) == pytest.approx((80.5, 50.5), abs=0.1)
