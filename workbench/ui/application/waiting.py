"""Waiting for windows in a program that goes on afterwards, and that the user may interrupt."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, QTimer

_LOOKS_EVERY = 100  # Milliseconds.


def wait_while(is_wanted: Callable[[], object]) -> None:
    loop, timer = QEventLoop(), QTimer(interval=_LOOKS_EVERY)
    timer.timeout.connect(loop.quit)
    timer.start()
    while is_wanted():
        loop.exec()
    timer.stop()


@contextmanager
def on_interrupt(wind_up: Callable[[], object]) -> Iterator[None]:
    """Answers Ctrl+C from the event loop, and raises it at the end. Within a slot it would be lost."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    interrupts = answered = 0

    def note(*_: object) -> None:
        nonlocal interrupts
        interrupts += 1

    def look() -> None:
        nonlocal answered
        if answered < interrupts:
            answered = interrupts
            wind_up()

    timer = QTimer(interval=_LOOKS_EVERY)
    timer.timeout.connect(look)
    timer.start()
    signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        timer.stop()
    if interrupts:
        raise KeyboardInterrupt
