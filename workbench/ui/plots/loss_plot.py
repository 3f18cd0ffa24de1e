"""The objective along the run."""

import numpy as np

from workbench.core.geometry.axes import padded_range
from workbench.live.bench import Bench
from workbench.live.scene import Scene
from workbench.ui.plots.canvas import Pointer
from workbench.ui.plots.captions import Label
from workbench.ui.plots.dragging import Drag, Dragging
from workbench.ui.plots.markers import Marker
from workbench.ui.plots.marks import Dots, Lines, Mark
from workbench.ui.plots.plot import NotApplicable, Plot, SteadyWindow
from workbench.ui.plots.ticks import Scale


class LossPlot(Plot):
    title = "Loss"
    about = "J at each step of the run. Drag along it to move the playhead."

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._steady = SteadyWindow()
        Dragging(self, self._scrub)

    def compose(self, scene: Scene) -> None:
        fit, theme = scene.fit, self.theme
        if fit is None:
            raise NotApplicable(scene.why_no_fit)
        if not (fit.run and fit.has_path):
            raise NotApplicable("This fit takes no steps, so it has no curve.")
        run, best = fit.run, [fit.optimum.value] if fit.optimum else []
        log = run.values.max() > 1000 * max(run.values[0], 1e-3)  # A run that blows up.
        values, floor = (np.log10(v) if log else np.asarray(v) for v in (run.values, best))
        last = max(run.last.step, 1)
        wanted = (-0.02 * last, 1.02 * last, *padded_range(np.append(values, floor), 0.08))
        window = self._steady.follow(wanted, (scene.table_number, log), settled=scene.is_settled, slack=0.015)
        self.set_axes(window, Scale("step", whole=True), Scale("J (log scale)" if log else "J", log))

        points, now = np.column_stack([run.steps, values]), run.index_at(scene.view.step)
        colour = theme.setups[fit.setup.id]
        optimum: list[Mark] = []
        for level in floor:
            line = np.array([(window[0], level), (window[1], level)])
            optimum = [
                Lines([line], theme.muted, dashed=True),
                Label(line[1], "optimum", theme.muted, (-1, -0.7)),
            ]
        self.draw(
            {
                "grid": [self.grid_lines()],
                "optimum": optimum,
                "playhead": [Lines([np.array([(points[now, 0], y) for y in window[2:]])], theme.muted)],
                "curve": [
                    Lines([points[now:]], theme.faded(colour, 0.45), 1.0, jagged=True),
                    Lines([points[: now + 1]], colour, 2.0, jagged=True),
                    Dots(points[now], Marker("circle", 9, colour, theme.card, 1.2)),
                ],
            }
        )

    def _scrub(self, pointer: Pointer) -> Drag:
        playback = self.bench.playback
        playback.pause()
        while run := playback.run:
            playback.seek(run.index_at(round(pointer.point[0])))
            pointer = yield
