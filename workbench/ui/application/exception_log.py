"""An unexpected exception is logged and reported. The window stays, and so does the work."""

import logging
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from types import TracebackType

from workbench.live.keeping.storage import home


@contextmanager
def reported(tell: Callable[[str], None]) -> Iterator[None]:
    log, path = logging.getLogger("workbench"), home() / "workbench.log"
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
    file = RotatingFileHandler(path, maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    handlers: list[logging.Handler] = [file, logging.StreamHandler()]
    seen: set[str] = set()

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        # Telling the user draws a frame, and a fault in drawing would then repeat for ever.
        if (place := "".join(traceback.format_tb(trace))) not in seen:
            seen.add(place)
            with suppress(OSError):
                log.error("Unexpected exception", exc_info=(kind, error, trace))
            tell(f"Something went wrong ({kind.__name__}), but your work is still here. See {path}.")

    usual, sys.excepthook = sys.excepthook, hook
    log.handlers += handlers
    try:
        yield
    finally:
        sys.excepthook = usual
        for handler in handlers:
            log.removeHandler(handler)
            handler.close()
