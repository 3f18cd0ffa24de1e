"""Axes that do not slip under the pointer."""

import numpy as np

from workbench.core.project.view import Limits


class SteadyWindow:
    """Axes that hold still in a gesture, and afterwards move only if the picture no longer suits them."""

    def __init__(self) -> None:
        self._window: Limits | None = None
        self._subject: object = None

    def follow(self, wanted: Limits, subject: object, *, settled: bool, slack: float = 0.05) -> Limits:
        """Return the window to show. `slack` is the share of the wanted one that may be cut off."""
        if self._window is None or subject != self._subject:
            self._window, self._subject = wanted, subject
        elif settled:
            now, new = np.reshape(self._window, (2, 2)), np.reshape(wanted, (2, 2))
            span = new[:, 1] - new[:, 0]
            cut_off = (np.maximum(now[:, 0] - new[:, 0], new[:, 1] - now[:, 1]) > slack * span).any()
            if cut_off or (span < 0.4 * (now[:, 1] - now[:, 0])).any():
                self._window = wanted
        return self._window
