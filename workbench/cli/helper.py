"""The process that a window starts for its long runs."""

import os
from importlib import import_module
from typing import NoReturn


def run() -> NoReturn:
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from threadpoolctl import threadpool_limits

    from workbench.helper.serving import serve

    import_module("workbench.live.fits.running")  # So that the first call need not wait for it.
    with threadpool_limits(1):  # As in the window, or the last digits could differ.
        serve()
