"""Every model's scores, on the same rows and the same folds."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtGui import QWheelEvent

from workbench.core.errors import WorkbenchError
from workbench.core.evaluation.tally import Tally
from workbench.core.validation.comparison import Comparison, ComparisonRow, compare_gradually
from workbench.core.wording import count, listing, number
from workbench.live.state.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.captions import Key, Legend, Note
from workbench.ui.canvas.marks import Lines, Mark
from workbench.ui.canvas.sheet import Line, Sheet, lines_that_fit
from workbench.ui.canvas.ticks import Scale
from workbench.ui.controls.widgets import button
from workbench.ui.style.markers import Marker
from workbench.ui.views.base.copying import copy_numbers
from workbench.ui.views.base.plot import NotApplicable
from workbench.ui.views.validation.base import ValidationPlot, unsettled_note

_WIDE = 62  # Letter heights. From here on, a model's row fits on one line.


def _percent(tally: Tally | None) -> str:
    return f"{100 * tally.error.mean:.1f} ± {100 * tally.error.standard_error:.1f}" if tally else "–"


def _scores(one: ComparisonRow) -> dict[str, str]:
    loss = one.validation.log_loss
    return {
        "training": _percent(one.train),
        "validation": _percent(one.validation),
        **({"held out": _percent(one.held_out)} if one.held_out else {}),
        "log loss": number(loss.mean, 3) if loss else "–",
        "AUC": f"{one.roc.area:.3f}" if one.roc else "–",
    }


def _facts(one: ComparisonRow) -> dict[str, str]:
    names = listing(one.columns)
    return {
        "columns": names if len(names) <= 12 else count(len(one.columns), "column"),
        "rows": f"{one.train.rows:,}",
        "time": f"{number(1000 * one.seconds, 2)} ms" if one.seconds < 1 else f"{one.seconds:.1f} s",
    }


class ComparisonPlot(ValidationPlot):
    study_name = "comparison"
    title = "Comparison"
    about = "Every model's errors, log loss and ROC curve, on the same rows and the same folds."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._first = 0.0
        self.picker = self.picker_of(
            "comparison", "Chart", "The scores as a table, or the models' ROC curves together."
        )
        copy = button("Copy", "Copy the table, to paste into a spreadsheet.", "link")
        copy.clicked.connect(lambda: copy_numbers(self, workspace))
        self.controls = [self.picker, *self.controls, copy]

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._first = max(0, self._first - event.angleDelta().y() / 60)
        self.workspace.changed.emit()

    def compose(self, scene: Scene) -> None:
        self.picker.offer({"table": "Table", "roc": "ROC curves"}, scene.view.comparison)
        found = self.study(scene, scene.project.setups, partial(compare_gradually, scene.project), None)
        if scene.view.comparison == "roc":
            self._draw_curves(found)
            return
        frame = self.set_axes((0, 1, 0, 1))
        is_wide = frame.width > _WIDE * 0.85 * self.look.font_size
        heading, *lines = self._lines(found, scene, is_wide=is_wide)
        room = lines_that_fit(frame, self.look.font_size) - 1
        self._first = min(self._first, max(len(lines) - room, 0))
        lines = lines[int(self._first) :]
        if len(lines) > room:
            lines[room - 1 :] = [Line(["Scroll for more"], muted=True)]
        self.draw({"sheet": [Sheet([heading, *lines], left=2 if is_wide else 0)]})

    def _lines(self, found: Comparison, scene: Scene, *, is_wide: bool) -> Iterator[Line]:
        standings = [one for one in found.results.values() if isinstance(one, ComparisonRow)]
        heads = [""]
        if standings:
            heads = [*(["model", *_facts(standings[0])] if is_wide else []), *_scores(standings[0])]
        yield Line(heads, muted=True)
        awaited = "stopped" if self.work.is_stopped else "validating…"
        for setup_id, title in found.titles.items():
            one, marker = found.results.get(setup_id), Marker("square", 9, self.theme.setups[setup_id])
            if not isinstance(one, ComparisonRow):
                yield Line([f"{title}: {one or awaited}"], marker, ruled=True)
            elif is_wide:
                yield Line([title, *_facts(one).values(), *_scores(one).values()], marker, ruled=True)
            else:
                yield Line(
                    [f"{title} · {_facts(one)['columns']} · {_facts(one)['time']}"], marker, ruled=True
                )
                yield Line(list(_scores(one).values()))
        rows = count(len(found.folds.rows), "training row")
        left_out = f"Left out: {count(found.left_out, 'row')} that some model cannot use."
        notes = [
            "% wrong ± a rough standard error. Log loss, AUC: validated.",
            f"All on the same {rows}, {scene.project.validation.title}.",
            *([left_out] if found.left_out else []),
            *found.folds.notes,
            *(["AUC needs two classes."] if len(scene.dataset.classes) > 2 else []),
            *(f"{note}." for note in unsettled_note(sum(one.unsettled for one in standings))),
        ]
        yield from (Line([note], muted=True, ruled=note is notes[0]) for note in notes)

    def _draw_curves(self, found: Comparison) -> None:
        marks: list[Mark] = [Lines([np.array([(0.0, 0.0), (1.0, 1.0)])], self.theme.border)]
        keys = []
        for setup_id, one in found.results.items():
            if isinstance(one, ComparisonRow) and one.roc:
                points, colour = one.roc.points, self.theme.setups[setup_id]
                marks.append(Lines([points[:: len(points) // 4000 + 1]], colour, 1.8))
                keys.append(Key(f"{one.roc.area:.3f} {found.titles[setup_id]}", colour))
        if not keys:
            problem = next(
                (str(one) for one in found.results.values() if isinstance(one, WorkbenchError)), ""
            )
            raise NotApplicable(problem or "These curves need two classes. Scores has one for each class.")
        self.set_axes(
            (-0.03, 1.03, -0.05, 1.2), Scale("false positive rate"), Scale("true positive rate", highest=1)
        )
        notes = [*self.progress_note(is_complete=found.is_complete), "each row as predicted without its fold"]
        captions: list[Mark] = [Legend(keys, "bottom right", 0.8), Note(" · ".join(notes))]
        self.draw({"grid": [self.grid_lines()], "curves": marks, "notes": captions})
