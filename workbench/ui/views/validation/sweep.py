"""How the model does at each value of one setting, or of two."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from workbench.core.errors import WorkbenchError
from workbench.core.evaluation.rates import RATES
from workbench.core.evaluation.scorecard import Scorecard
from workbench.core.geometry.axes import padded_range
from workbench.core.models.setup import Setup
from workbench.core.project.view import Limits, SweepMeasure, Swept
from workbench.core.validation.criteria import CRITERIA, costs_in_force
from workbench.core.validation.ranges import offered_settings
from workbench.core.validation.studies import shown_sweep, sweep_stages
from workbench.core.validation.sweep import Place, Sweep
from workbench.core.validation.truth import Risk
from workbench.core.wording import count, listing, number
from workbench.live.state.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.canvas import Pointer
from workbench.ui.canvas.captions import Label, joined_notes
from workbench.ui.canvas.colour_scale import SideBar
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Cached, Dots, Lines, Mark
from workbench.ui.canvas.ticks import Scale
from workbench.ui.controls.widgets import add_entry, button, label, lazy_menu, literal, set_shown
from workbench.ui.style.markers import Marker
from workbench.ui.views.base.describing import extent
from workbench.ui.views.base.dragging import Drag, Dragging, as_one_edit
from workbench.ui.views.base.plot import NotApplicable
from workbench.ui.views.base.steady_window import SteadyWindow
from workbench.ui.views.validation import evidence, sweep_marks
from workbench.ui.views.validation.base import ValidationPlot, unsettled_note
from workbench.ui.views.validation.curves import HEADROOM, Curves, measure_scale
from workbench.ui.views.validation.measures import MeasurePicker, usual_measures
from workbench.ui.views.validation.sweep_marks import positions, scale_of

WHY_HIDDEN = "Choose by validation. A value chosen on the held-out rows makes their score too good."
_WITHOUT_FOLDS = frozenset(("aic", "bic"))


def _best_words(sweep: Sweep, best: Place, measure: SweepMeasure) -> str:
    by = "" if measure == sweep.criterion else f", by {CRITERIA[sweep.criterion].title}"
    return f"best {sweep.label(best)}{by}"


def _what_is_scored(sweep: Sweep, measure: SweepMeasure) -> list[str]:
    if measure in _WITHOUT_FOLDS:
        return ["of the fit to all training rows, with no folds"]
    if measure == "mistake-cost" and sweep.costs:
        alarm, miss = map(number, sweep.costs)
        return [f"costs: false positive {alarm}, false negative {miss}", "mean cost of a row"]
    positives = {one.train.positive for one in sweep.trials.values()} if measure in RATES else ()
    return [f"positive: {sweep.folds.rows.classes[code]}" for code in positives if code is not None]


class SweepPlot(ValidationPlot):
    study_name = "sweep"
    title = "Sweep"
    about = "Training and validation error against a setting. Click or drag to set its value."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._steady = SteadyWindow()
        self.drawn_sweep: Sweep | None = None
        self._chosen: tuple[object, Sweep] | None = None
        self._map: tuple[object, Mark, list[str]] | None = None
        self._bar: SideBar | None = None
        self.measure = MeasurePicker(workspace.document)
        about = "The setting to sweep. A second one makes a map."
        self.setting = button("Setting", about, "quiet", menu=lazy_menu(self._fill_settings, self))
        self.controls[:0] = [self.measure, label("by", "muted"), self.setting]
        self.set_cursor(Qt.CursorShape.PointingHandCursor)
        Dragging(self, lambda press: as_one_edit(workspace.document, self._set_value(press)))

    def sentences(self, scene: Scene) -> Iterator[str]:
        sweep = self.drawn_sweep
        assert sweep
        yield self.axes_in_words()
        names = [one.setting.symbol for one in sweep.ranges]
        spans = (
            f"{name} {extent(np.array(one.values))}" for name, one in zip(names, sweep.ranges, strict=True)
        )
        yield f"It has {count(len(sweep.trials), 'fit')}, with {listing(spans)}."
        if (best := sweep.best) is not None and (trial := sweep.trials[best]).validation.rows:
            values = listing(
                f"{name} = {number(value, 3)}" for name, value in zip(names, sweep.values(best), strict=True)
            )
            train, validation = trial.train.error_in_words, trial.validation.error_in_words
            noun = "mean squared error is" if sweep.criterion == "mse" else "errors are"
            noun = "log likelihood of a row is" if scene.dataset.is_unlabelled else noun
            yield f"The best by {CRITERIA[sweep.criterion].title} is {values}."
            yield f"There the {noun} {train} in training and {validation} in validation."
            if density := trial.density:
                reached, bic = number(density.log_likelihood, 6), number(density.bic, 6)
                yield f"Its log likelihood is {reached}, and its BIC {bic}."

    def compose(self, scene: Scene) -> None:
        self.drawn_sweep, self._bar, setup = None, None, replace(scene.setup, name="")
        self.show_folds(scene)
        try:
            ranges = shown_sweep(scene.project, setup, scene.view)
        except WorkbenchError as error:
            raise NotApplicable(str(error)) from None
        usual, wanted = (
            usual_measures(setup, scene.dataset, ranges),
            scene.view.sweep_measure or scene.view.best_by,
        )
        self.setting.setText(literal(" and ".join(one.setting.symbol for one in ranges), 16))
        expected = wanted if wanted in (*usual, *CRITERIA) else usual[0]
        base, validates = setup, expected != "steps"
        for one in ranges:  # To choose a value must not start the sweep again.
            base = one.setting.set(base, one.values[0])
        stages = partial(sweep_stages, scene.project, base, ranges, validates=validates)
        subject = (setup.id, setup.model.kind, tuple(one.setting.name for one in ranges), validates)
        try:
            sweep = self._judged(self.study(scene, (base, tuple(ranges)), stages, subject), scene)
        except NotApplicable:
            self.measure.settle(usual, wanted, None)
            set_shown(self.folds, validates and expected not in _WITHOUT_FOLDS)
            raise
        measure = self.measure.settle(usual, wanted, sweep if validates else None)
        set_shown(self.folds, validates and not {measure, sweep.criterion} <= _WITHOUT_FOLDS)
        if not sweep.trials:
            raise NotApplicable(sweep.failures[0])
        notes = self.progress_note(is_complete=sweep.is_complete)
        notes += (
            [scene.project.validation.title]
            if self.look.standalone and validates and measure not in _WITHOUT_FOLDS
            else []
        )
        notes += _what_is_scored(sweep, measure)
        if validates and sweep.criterion != "mse" and sweep.wanted and sweep.wanted != sweep.criterion:
            notes.append(f"{CRITERIA[sweep.wanted].title} needs {CRITERIA[sweep.wanted].needs}")
        draw = self._curves if len(ranges) == 1 else self._cells
        marks = draw(scene, sweep, measure, notes)
        self.drawn_sweep = sweep
        notes += unsettled_note(sum(one.unsettled for one in sweep.trials.values())) if validates else []
        notes += [*(sweep.folds.notes if validates else []), *sweep.failures[:1]]
        self.draw_with_labels_on_top(
            {
                "grid": [self.grid_lines()],
                "sweep": marks,
                "present": self._present(setup, sweep),
                "colour bar": [self._bar] if self._bar else [],
                "notes": joined_notes(notes),
            }
        )

    def _judged(self, found: Sweep, scene: Scene) -> Sweep:
        """Return the sweep with the view's criterion. To change that fits nothing again."""
        key = found, scene.view.best_by, costs_in_force(scene.setup, scene.view)
        if self._chosen is None or self._chosen[0] != key:
            self._chosen = key, found.chosen_by(*key[1:])
        return self._chosen[1]

    def _frame(self, scene: Scene, sweep: Sweep, wanted: Limits, up: Scale) -> Frame:
        subject = (scene.table_number, sweep.ranges, up)
        window = self._steady.follow(wanted, subject, settled=not scene.in_gesture)
        return self.set_axes(window, scale_of(sweep.ranges[0]), up)

    def _curves(self, scene: Scene, sweep: Sweep, measure: SweepMeasure, notes: list[str]) -> list[Mark]:
        (swept,), colour = sweep.ranges, self.theme.setups[scene.setup.id]
        places = sorted(sweep.trials, key=sweep.values)
        trials = [sweep.trials[place] for place in places]
        xs = positions(swept)[[index for (index,) in places]]
        across, up = padded_range(positions(swept), 0.04), measure_scale(measure)
        up = replace(up, title=f"{up.title.split()[0]} (%)", highest=100) if measure in RATES else up
        if measure == "steps":
            most = max(1, *(trial.steps for trial in trials))
            frame = self._frame(scene, sweep, (*across, -0.04 * most, (1 + HEADROOM) * most), up)
            return sweep_marks.step_marks(xs, trials, colour, frame, notes)
        if measure == "evidence":
            logs, (title, note) = evidence.heights(sweep, places), evidence.WORDS[scene.dataset.target_kind]
            frame = self._frame(scene, sweep, (*across, *evidence.span(logs)), Scale(title))
            notes.append(note)
            return evidence.evidence_marks(sweep, places, xs, logs, colour, frame)
        best = sweep.best
        assert best is not None
        words = _best_words(sweep, best, measure)
        if measure == "aic":
            points = np.column_stack([xs, np.array([trial.aic for trial in trials], dtype=float)])
            frame = self._frame(scene, sweep, (*across, *padded_range(points[:, 1], 0.2)), Scale("AIC"))
            return sweep_marks.aic_marks(points, places.index(best), words, colour, frame)
        if measure == "bic":
            fits = [trial.density for trial in trials if trial.density]
            lines = np.array(
                [[(x, one.bic), (x, -2 * one.log_likelihood)] for x, one in zip(xs, fits, strict=True)]
            )
            wanted = (*across, *padded_range(lines[:, :, 1].ravel(), 0.2))
            frame = self._frame(scene, sweep, wanted, Scale("BIC (lower is better)"))
            return sweep_marks.bic_marks(lines[:, 0], lines[:, 1], places.index(best), words, colour, frame)
        if measure == "weights":
            if (paths := sweep_marks.weight_paths(trials)) is None:
                raise NotApplicable("This model has no weight for each feature.")
            low, high = padded_range(np.append(paths, 0), 0.05)
            up = Scale("standardized weights" if sweep.setup.features.standardize else "weights")
            room = 0.08 * (high - low)  # For "now" below.
            frame = self._frame(scene, sweep, (*across, low - room, high), up)
            line = np.array([(xs[places.index(best)], y) for y in frame.window[2:]])
            stops = np.linspace(line[1], line[0], 20)[1:-1]
            marks = sweep_marks.path_marks(xs, paths, trials[0], frame, notes)
            return [
                Lines([line], colour, dashed=True),
                *marks,
                Label(stops[0], words, colour, (1, 0), backed=True, elsewhere=stops[1:]),
            ]
        found: dict[str, Sequence[Scorecard | Risk | None]] = {
            "training": [trial.train for trial in trials],
            "validation": [trial.validation for trial in trials],
            "true": [trial.true for trial in trials],
            "held out": [trial.held_out if scene.view.held_out_curve else None for trial in trials],
        }
        curves = Curves.of(xs, found, sweep.bayes, measure, sweep.costs)
        frame = self._frame(scene, sweep, (*across, *curves.span), up)
        notes += curves.notes
        if diverged := [place for place in places if sweep.trials[place].outcome == "diverged"]:
            notes.append(f"the run diverges at {sweep.label(diverged[0])}")
        if len(sweep.folds.held_out):
            notes.append(
                "to choose on the held-out curve spoils it as a test"
                if scene.view.held_out_curve
                else "no held-out curve, to keep a fair test"
            )
        point = np.array([xs[places.index(best)], curves.heights["validation"][places.index(best)]])
        bottom, top = frame.window[2:]
        if not np.isfinite(point[1]):  # What is shown has no value at the place that another score picked.
            tag = Label(np.array([point[0], top]), words, colour, (0, 0.6), backed=True, bold=True)
            return curves.marks(frame, colour, [tag])
        is_high = measure == "likelihood" or (measure in RATES and point[1] > 0.6 * top)
        way = -1 if is_high else 1  # Clear of the curves.
        away = np.array([point[0], min(point[1] + way * 0.26 * (top - bottom), top)])
        tag = Label(away, words, colour, (0, -0.6 * way), backed=True, bold=True)
        return [
            Lines([np.array([point, away])], colour),
            *curves.marks(frame, colour, [tag]),
            Dots(point, Marker("circle", 11, colour, self.theme.card, 1.5)),
        ]

    def _cells(self, scene: Scene, sweep: Sweep, measure: SweepMeasure, notes: list[str]) -> list[Mark]:
        across, up = (sweep_marks.edges(np.unique(positions(swept))) for swept in sweep.ranges)
        scale = sweep_marks.map_scale(sweep_marks.map_scores(sweep, measure), measure)
        scales = [
            replace(scale_of(swept), highest=ends[-1])
            for swept, ends in zip(sweep.ranges, (across, up), strict=True)
        ]
        frame = self.set_axes((across[0], across[-1], up[0], up[-1]), *scales)
        if scale:
            self._bar = SideBar((), scale=scale)
            share = min(self._bar.width(self.type) / frame.width, 0.5)
            right = across[0] + (across[-1] - across[0]) / (1 - share)
            frame = self.set_axes((across[0], right, up[0], up[-1]), *scales)
        if self._map is None or self._map[0] != (sweep, measure, frame):
            said: list[str] = []
            cells = Cached(sweep_marks.map_marks(sweep, measure, scale, frame, said))
            self._map = (sweep, measure, frame), cells, said
        notes += self._map[2]
        chosen = sweep.best_by_evidence if measure == "evidence" else sweep.best
        if (best := sweep_marks.fewest_steps(sweep) if measure == "steps" else chosen) is None:
            return [self._map[1]]
        point = np.array([positions(swept)[index] for swept, index in zip(sweep.ranges, best, strict=True)])
        words = _best_words(sweep, best, measure) if measure in CRITERIA else f"best {sweep.label(best)}"
        tag = Label(point, words, self.theme.text, (-1 if point[0] > across.mean() else 1, 1), backed=True)
        return [self._map[1], Dots(point, Marker("diamond", 10, self.theme.card, self.theme.text)), tag]

    def _present(self, setup: Setup, sweep: Sweep) -> list[Mark]:
        """Return marks at the values that the model now has."""
        values, ink = [swept.setting.value(setup) for swept in sweep.ranges], self.theme.text
        if None in values:
            return []
        at = np.array(
            [positions(swept, np.array(value)) for swept, value in zip(sweep.ranges, values, strict=True)]
        )
        if len(at) == 2:
            return [Dots(at, Marker("circle", 15, None, ink, 2))]
        left, right, bottom, top = self.frame.window
        line = np.array([(np.clip(at[0], left, right), y) for y in (bottom, top)])
        words = f"now {number(values[0] or 0, 3)}"
        if not left <= at[0] <= right:
            words = f"← {words}" if at[0] < left else f"{words} →"
            return [Label(line[0], words, ink, (0, -0.6), backed=True, stays=True)]
        return [Lines([line], ink), Label(line[0], words, ink, (0.9, -0.6), backed=True, stays=True)]

    def _set_value(self, pointer: Pointer) -> Drag:
        document, ranges = self.workspace.document, self.drawn_sweep.ranges if self.drawn_sweep else ()
        if self._bar and pointer.pixel[0] > self.frame.width - self._bar.width(self.type):
            return
        if self.drawn_sweep and self.drawn_sweep.criterion == "mistake-cost":
            # To set the threshold takes them off the model.
            document.look(sweep_costs=self.drawn_sweep.costs)
        while ranges and all(
            one.setting.name in offered_settings(document.setup, document.dataset) for one in ranges
        ):
            setup = document.setup
            for swept, place in zip(ranges, pointer.point, strict=False):
                setup = swept.setting.set(setup, swept.values[int(np.abs(positions(swept) - place).argmin())])
            if setup != document.setup:
                document.edit(f"Change {ranges[0].setting.spec.title}", document.project.with_setup(setup))
            pointer = yield

    def _fill_settings(self, menu: QMenu) -> None:
        document = self.workspace.document
        offered = offered_settings(document.setup, document.dataset)
        names = [one.name for one in document.view.swept if one.name in offered] or list(offered)[:1]

        def choose(*chosen: str) -> None:
            document.look(swept=tuple(Swept(name=name) for name in chosen))

        for name, setting in offered.items():
            spec = setting.spec
            add_entry(menu, spec.title, partial(choose, name), about=spec.help, checked=name == names[0])
        menu.addSeparator()
        if len(offered) > 1:
            second = menu.addMenu("Map with")
            add_entry(second, "Nothing", partial(choose, names[0]), checked=len(names) == 1)
            for name, setting in offered.items():
                if name != names[0]:
                    add_entry(
                        second, setting.spec.title, partial(choose, names[0], name), checked=name in names
                    )
        if document.dataset.held_out.any():
            is_shown = document.view.held_out_curve
            toggle = partial(document.look, held_out_curve=not is_shown)
            add_entry(menu, "Show the held-out curve", toggle, about=WHY_HIDDEN, checked=is_shown)
