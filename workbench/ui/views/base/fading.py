"""How a plot admits that what it shows is out of date, or incomplete."""

from collections.abc import Callable, Sequence

from workbench.core.models.fitting import Fit
from workbench.core.wording import listing
from workbench.live.state.scene import Scene
from workbench.live.work.derived import ValuesRead
from workbench.ui.canvas.canvas import Layers
from workbench.ui.canvas.captions import Note
from workbench.ui.canvas.marks import Mark, Opacity
from workbench.ui.style.theme import FADED
from workbench.ui.views.base.strata import Stratum


class Fading:
    def __init__(self) -> None:
        self._overdue: set[str] = set()  # Whose results are overdue, in the words of `Stratum.fades_with`.
        self._refitting = ""
        self._is_mixed = False

    def follow(self, scene: Scene, fits: list[Fit], chosen: int) -> None:
        late = [fit.setup.id for fit in fits if fit.setup.id in scene.overdue]
        self._overdue = {"chosen" if setup_id == chosen else "others" for setup_id in late}
        self._refitting = "refitting" if late else ""
        if late and len(scene.project.setups) > 1:
            self._refitting += f" {listing(scene.titles[setup_id] for setup_id in late)}"

    def mixed_runs(self, scene: Scene, fits: list[Fit], *, lags: bool = False) -> list[str]:
        """Return a note once any of several runs has lagged in a drag. It then stays, to keep still."""
        self._is_mixed = (
            scene.in_gesture
            and len(fits) > 1
            and (self._is_mixed or lags or not all(map(scene.is_current, fits)))
        )
        return ["runs may be from different moments of the drag"] if self._is_mixed else []

    def applied(self, layers: Layers, read: ValuesRead, stratum: Callable[[str], Stratum]) -> Layers:
        """Return the layers with what is overdue faded, and a note on what is overdue or has failed."""
        unexplained = ValuesRead([one for one in read if not one.explained])
        lags, words = unexplained.is_overdue, []
        if lags or self._overdue:
            words.append(f"Out of date: {self._refitting or 'redrawing'}…")
            faded: dict[str, Sequence[Mark]] = {}
            for name, marks in layers.items():
                if not marks:
                    faded[name] = marks
                    continue
                whose = stratum(name).fades_with
                is_old = whose and (lags or whose == "any" or whose in self._overdue)
                faded |= {f"opacity of {name}": [Opacity(FADED if is_old else 1)], name: marks}
            layers = faded
        words += {f"A part is not drawn. {one.error}" for one in unexplained if one.error}
        if words:
            return {**layers, "warning": [Opacity(1), Note("\n".join(words), "top", strong=True)]}
        return layers
