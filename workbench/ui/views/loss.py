"""A measure of each run, against its steps, its passes over the data, or its time."""

from collections import defaultdict
from functools import partial

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.evaluation.curves import Curve, curve
from workbench.core.geometry.axes import padded_range
from workbench.core.models.fitting import Fit
from workbench.core.project.view import Measure, Pace
from workbench.live.derived import Derived
from workbench.live.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.canvas import Pointer
from workbench.ui.canvas.captions import Key, Label, Note
from workbench.ui.canvas.marks import Dots, Lines, Mark
from workbench.ui.canvas.ticks import Scale
from workbench.ui.controls.widgets import Picker, label
from workbench.ui.views.base.dragging import Drag, Dragging
from workbench.ui.views.base.path_marks import LagNote, cut_short_marks, dot, trail
from workbench.ui.views.base.plot import NotApplicable, Plot, SteadyWindow
from workbench.ui.views.base.section_marks import level_line

MEASURES = {"objective": "J", "gap": "J − J*", "gradient": "‖∇J‖", "norm": "‖w‖", "errors": "errors (%)"}
PACES = {"step": "step", "passes": "passes over the data", "seconds": "compute time (s)"}


class LossPlot(Plot):
    title = "Loss"
    about = "J, or another measure, along the run. Drag along it to move the playhead."

    @staticmethod
    def applies(scene: Scene) -> bool:
        return any(setup.has_path for setup in scene.project.setups)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._steady, self._lag = SteadyWindow(), LagNote()
        self._curves: dict[int, Derived[tuple[Floats, Curve] | None]] = defaultdict(
            partial(workspace.derived, "slow")
        )
        self.measure = Picker("Measure", "What the curves show. J* is the lowest possible J.")
        self.pace = Picker("Pace", "What the runs are compared by, here and in the playback.", 22)
        self.measure.picked.connect(lambda name: workspace.document.look(measure=name))
        self.pace.picked.connect(lambda name: workspace.document.look(pace=name))
        self.controls = [self.measure, label("against", "muted"), self.pace]
        Dragging(self, self._scrub)

    def legend(self, scene: Scene) -> list[Key]:
        return self.setup_keys(scene, self.shown_fits(scene))

    def shown_fits(self, scene: Scene) -> list[Fit]:
        return [fit for fit in scene.fits.values() if fit.has_path]

    def compose(self, scene: Scene) -> None:
        view, theme = scene.view, self.theme
        fits = sorted(self.shown_fits(scene), key=lambda fit: fit is scene.fit)
        if not (fits and scene.leader):
            raise NotApplicable(
                "This fit takes no steps, so it has no curve." if scene.fit else scene.why_no_fit
            )
        self.measure.offer(MEASURES, view.measure)
        self.pace.offer(PACES, view.pace)
        curves = {fit: found for fit in fits if (found := self._curve(scene, fit))}
        notes = []
        if view.measure == "gap" and len(curves) < len(fits):
            notes.append("no curve where there is no optimum J*")
        best = [fits[-1].optimum.value] if fits[-1].optimum and view.measure == "objective" else []
        blows_up = any(
            c.values.max() > 1000 * max(c.values[0], 1e-3 if view.measure == "objective" else 1)
            for _, c in curves.values()
        )
        log = view.measure in ("gap", "gradient") or blows_up

        def height(values: Floats) -> Floats:
            return np.log10(values) if log else values

        heights = [height(v) for _, c in curves.values() for v in (c.values, c.held_out) if v is not None]
        last = getattr(scene.leader.last, view.pace) or 1
        wanted = (
            -0.02 * last,
            1.02 * last,
            *padded_range(np.concatenate([height(np.array(best)), *heights]), 0.08),
        )
        subject = (scene.table_number, log, view.measure, view.pace, tuple(fit.setup.id for fit in curves))
        window = self._steady.follow(wanted, subject, settled=scene.is_settled, slack=0.015)
        across = Scale(PACES[view.pace] if self.look.standalone else "", whole=view.pace == "step")
        frame = self.set_axes(
            window, across, Scale(f"{MEASURES[view.measure]} (log)" if log else MEASURES[view.measure], log)
        )

        marks: list[Mark] = []
        whole: dict[int, Lines] = {}
        for fit, (places, own) in curves.items():
            points = np.column_stack([places, height(own.values)])
            whole[fit.setup.id] = Lines([points], theme.setups[fit.setup.id])
            now = max(0, int(np.searchsorted(own.indices, scene.index(fit), side="right")) - 1)
            if own.held_out is not None:
                marks.append(
                    Lines(
                        [np.column_stack([places, height(own.held_out)])],
                        theme.setups[fit.setup.id],
                        dashed=True,
                    )
                )
                notes = ["solid: train · dashed: held out"]
            marks += [
                *trail(points, now, fit.setup.id, frame),
                Dots(points[now], dot(fit.setup.id, 9, frame)),
                *cut_short_marks(scene, fit, points[-1], frame),
            ]
        if len(curves) == 1 and scene.fit not in curves:  # Several have their names on their lines.
            notes.insert(0, f"the run of {scene.titles[next(iter(curves)).setup.id]}")
        lags = not all(self._curves[fit.setup.id].is_current for fit in curves)
        notes += self._lag.lines(scene, fits, lags=lags)
        if any(len(c.indices) < len(f.run.path) for f, (_, c) in curves.items() if f.run):
            notes.append("measured at some of the steps")
        floor = [level_line(frame, level) for level in height(np.array(best))]
        optimum: list[Mark] = [Lines(floor, theme.muted, dashed=True)]
        labels = [mark for mark in marks if isinstance(mark, Label)]
        optimum += [
            Label(line[1], "optimum", theme.muted, (-1, -0.9), backed=True, clear_of=labels) for line in floor
        ]
        playhead = getattr(scene.leader.path[scene.leader.index_at(view.step)], view.pace)
        self.draw_with_labels_on_top(
            {
                "grid": [self.grid_lines()],
                "optimum": optimum,
                "playhead": [Lines([np.array([(playhead, y) for y in window[2:]])], theme.muted)],
                "curve": marks,
                "names": self.line_names(scene, whole, [*labels, *optimum]),
                "notes": [Note(" · ".join(notes))] if notes else [],
            }
        )

    def _curve(self, scene: Scene, fit: Fit) -> tuple[Floats, Curve] | None:
        assert fit.run
        measure, pace = scene.view.measure, scene.view.pace
        work = (
            len(fit.run.path) * (5_000 + len(fit.dataset) * fit.classifier.work_per_row)
            if measure == "errors"
            else 0
        )
        compute = partial(_placed_curve, fit, measure, pace)
        return self._curves[fit.setup.id].get(
            fit, compute, work=work, subject=(scene.subject(fit), measure, pace)
        )

    def _scrub(self, pointer: Pointer) -> Drag:
        playback = self.workspace.playback
        playback.pause()
        while run := playback.run:
            places = np.array([getattr(point, self.workspace.document.view.pace) for point in run.path])
            playback.seek(int(np.abs(places - pointer.point[0]).argmin()))
            pointer = yield


def _placed_curve(fit: Fit, measure: Measure, pace: Pace) -> tuple[Floats, Curve] | None:
    if fit.run is None or (found := curve(fit, measure)) is None:
        return None
    return np.array([getattr(fit.run.path[index], pace) for index in found.indices], dtype=float), found
