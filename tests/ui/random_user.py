"""A seeded user who does anything, without waiting, and checks the window at each pause.

For a long run: xvfb-run python -m tests.ui.random_user ACTIONS [SEED]
"""

import random
import sys
import time
from dataclasses import replace
from unittest import mock

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.core.support import contents
from tests.ui.honesty import check_nothing_stale_passes_for_current, check_what_is_drawn
from tests.ui.random_analyst import RandomAnalyst
from tests.ui.random_author import RandomAuthor
from tests.ui.random_hands import ASKING, TYPED, UNTRACKED
from tests.ui.random_marker import RandomMarker
from tests.ui.random_student import RandomStudent
from tests.ui.random_typist import RandomTypist
from tests.ui.secrecy import check_the_frame_tells_nothing, check_the_outcome_is_hidden
from tests.ui.user import LEFT, PLAIN, RIGHT
from workbench.core.interrupt import checkpoint
from workbench.core.models.fitting import fit_unchecked
from workbench.core.models.parts.descent import Trajectory
from workbench.core.project.editing import opening_project
from workbench.core.project.view import View
from workbench.core.settings import changed
from workbench.files.lessons import catalogue, shipped_lesson
from workbench.files.projects import load_project, save_project
from workbench.live.fits import running
from workbench.ui.controls.drop_downs import Picker
from workbench.ui.controls.numbers import Field, Slider
from workbench.ui.forms.list_rows import ColumnsRow
from workbench.ui.forms.rows import CheckRow, ChoiceRow
from workbench.ui.views.base.plot import Plot

KEYS = (
    Qt.Key.Key_Left,
    Qt.Key.Key_Up,
    Qt.Key.Key_Return,
    Qt.Key.Key_Space,
    Qt.Key.Key_Delete,
    Qt.Key.Key_Escape,
)
PAUSE_EVERY, EPISODE = 25, 400
PATIENCE = 10  # Seconds.


class RandomUser(RandomStudent, RandomAnalyst, RandomAuthor, RandomMarker, RandomTypist):
    def __init__(self, window, folder, seed):
        super().__init__(window)
        self.random, self.folder = random.Random(seed), folder
        self.beginning = contents(self.document.project)
        self.left = {}  # Each lesson step's scene, as it was last left.
        self.dealt = {}  # By visit, the id and the draws that those scenes were made for.
        self.slow_until, self.step = 0, None
        self.document.edited.connect(self.note_an_edit)
        self.document.edited.connect(self.check_the_labels)
        self.workspace.tutor.changed.connect(self.forget_other_data)
        self.workspace.drawn.connect(self.check_the_frame)
        self.done, self.pauses, self.last = 0, 0, ""
        self.deeds |= {
            self.use_the_mouse: 30,
            self.choose_from_a_menu: 22,
            self.move_a_slider: 10,
            self.change_a_setting: 12,
            self.type_a_value: 4,
            self.use_a_picker: 6,
            self.undo_or_redo: 6,
            self.turn_the_wheel: 3,
            self.use_the_keyboard: 3,
            self.resize: 1,
            self.follow_a_lesson: 1,
            self.turn_a_page: 2,
            self.open_the_lesson_file: 0.5,
            self.slow_the_fits: 1,
            self.save: 1,
        }

    def check_the_labels(self):
        labels = self.document.dataset.labels
        if not (labels.multilabel or (labels.membership.sum(axis=1) == 1).all()):
            edits = [one.text for one in self.document.history.done[-6:]]
            raise AssertionError((self.last, edits, labels.classes, np.unique(labels.masks)))

    def check_the_frame(self):
        check_nothing_stale_passes_for_current(self)
        check_the_frame_tells_nothing(self)
        self.tally()

    def run(self, actions):
        self.workspace.start_helper()
        with mock.patch.object(running, "fit_unchecked", self.slowed), self.leaving_menus():
            self.act(actions)

    def act(self, actions):
        for _ in range(actions):
            (deed,) = self.random.choices(list(self.deeds), list(self.deeds.values()))
            self.last = deed.__name__
            self.note_the_step()
            deed()
            self.cancel_what_asks()
            self.breathe()
            self.done += 1
            if self.done % PAUSE_EVERY == 0:
                self.pause()
            if self.done % EPISODE == 0:
                self.undo_everything()

    def use_the_mouse(self):
        plot = self.any(Plot) if self.random.random() < 0.4 else self.window.plot
        if plot is None or not plot.isVisible():
            return
        place, button = self.place_in(plot), self.random.choice((LEFT, LEFT, LEFT, RIGHT))
        handles = [
            m.points
            for n in ("start", "normal", "mistakes")
            for m in plot.layers.get(n, ())
            if hasattr(m, "points")
        ]
        if (
            handles
            and self.random.random() < 0.5
            and len(points := np.reshape(self.random.choice(handles), (-1, 2)))
        ):
            point = points[self.random.randrange(len(points))]
            place = plot.position_of(point).toPoint() if plot.frame.place(point) else place
        QTest.mousePress(plot.viewport(), button, PLAIN, place)
        for _ in range(self.random.choice((0, 0, 1, 3))):
            QTest.mouseMove(plot.viewport(), place := self.place_in(plot))
            self.breathe()
            if self.random.random() < 0.05:
                self.choose_from_a_menu()  # A shortcut in the middle of a drag.
        QTest.mouseRelease(plot.viewport(), button, PLAIN, place)

    def choose_from_a_menu(self):
        names = [name for name in self.window.commands if not name.startswith(ASKING)]
        self.last += " " + (name := self.random.choice(names))
        if name in UNTRACKED:
            return
        if self.window.commands[name].isEnabled():
            self.window.commands[name].trigger()

    def move_a_slider(self):
        if slider := self.any(Slider):
            QTest.mousePress(slider, LEFT, PLAIN, place := self.place_in(slider))
            for _ in range(self.random.randrange(3)):
                QTest.mouseMove(slider, place := self.place_in(slider))
                self.breathe()
            QTest.mouseRelease(slider, LEFT, PLAIN, place)

    def change_a_setting(self):
        row = self.any(self.random.choice((ChoiceRow, ChoiceRow, CheckRow, ColumnsRow)))
        if isinstance(row, ChoiceRow):
            QTest.keyClick(
                row.box, self.random.choice((Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Home, Qt.Key.Key_End))
            )
        elif isinstance(row, CheckRow):
            QTest.mouseClick(row.box, LEFT, PLAIN, QPoint(8, row.box.height() // 2))
        elif row:
            self.pick_any(row.button.menu())
        elif (more := self.random.choice(list(self.window.side.settings.sections.values())).more).isVisible():
            QTest.mouseClick(more, LEFT)

    def type_a_value(self):
        if field := self.any(Field):
            field.selectAll()
            QTest.keyClick(field, Qt.Key.Key_Backspace)
            QTest.keyClicks(field, self.random.choice(TYPED))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def use_a_picker(self):
        if picker := self.any(Picker):
            self.pick_any(picker.menu())

    def undo_or_redo(self):
        self.window.commands[self.random.choice(("undo", "undo", "redo"))].trigger()

    def turn_the_wheel(self):
        if plot := self.any(Plot):
            turn, none = QPoint(0, self.random.choice((-600, -120, 120, 600))), Qt.MouseButton.NoButton
            event = QWheelEvent(
                QPointF(self.place_in(plot)),
                QPointF(),
                QPoint(),
                turn,
                none,
                PLAIN,
                Qt.ScrollPhase.NoScrollPhase,
                False,
            )
            QApplication.sendEvent(plot.viewport(), event)

    def use_the_keyboard(self):
        if plot := self.any(Plot):
            plot.setFocus()
            for key in self.random.choices(KEYS, k=3):
                QTest.keyClick(plot, key)

    def resize(self):
        self.window.teaching.present(False)
        self.window.resize(self.random.randint(800, 1366), self.random.randint(500, 768))
        self.window.panes.setSizes([self.random.randint(100, 600) for _ in range(2)])

    def note_the_step(self):
        """An edit may last only while its own step is shown. Any other step must come back as it was left."""
        if visit := self.workspace.tutor.visit:
            self.step = visit, visit.place
            self.left[self.step] = self.document.project

    def note_an_edit(self):
        """A step can be left in the middle of a deed, by a shortcut or by a table that has been read."""
        if (visit := self.workspace.tutor.visit) and (visit, visit.place) == self.step:
            self.note_the_step()

    def forget_other_data(self):
        """Another id gives every question other data. So can a fairer draw, which comes a while later."""
        if (visit := self.workspace.tutor.visit) and (homework := visit.lesson.homework):
            now = homework.student, homework.draws or ()
            if self.dealt.get(visit, now) != now:
                self.left = {key: scene for key, scene in self.left.items() if key[0] is not visit}
            self.dealt[visit] = now

    def check_the_step(self):
        if (visit := self.workspace.tutor.visit) and (left := self.left.get((visit, visit.place))):
            edits = [one.text for one in self.document.history.done]
            story = visit.lesson.title, visit.place, visit.lesson.homework, edits
            assert contents(self.document.project) == contents(left), story

    def follow_a_lesson(self):
        self.window.teaching.follow(
            self.random.choice(catalogue()[:6] * 4 + catalogue()).name, self.random.randrange(5)
        )
        self.check_the_step()

    def turn_a_page(self):
        self.window.teaching.turn(self.random.choice((-1, 1)))
        self.check_the_step()

    def open_the_lesson_file(self):
        if not (path := self.folder / "lesson.workbench").exists():
            save_project(path, replace(opening_project(), lesson=shipped_lesson("separable")), View())
        self.open_beside(path)

    def open_beside(self, path):
        """The project stays, so there is no question about saving it."""
        own = self.workspace.tutor.own_work
        if own.modified or own.path:
            self.drawn().note_the_step()  # A drag's last edit is due.
            self.window.opener.open(path)
            self.until(lambda: not self.workspace.task.title).check_the_step()

    def slow_the_fits(self):
        self.slow_until = time.monotonic() + 0.4

    def slowed(self, *problem):
        while time.monotonic() < self.slow_until:
            checkpoint()
            time.sleep(0.002)
        return fit_unchecked(*problem)

    def save(self):
        """The file must hold all that the window does, and the lesson that it held before."""
        tutor = self.workspace.tutor
        visit, own = tutor.visit, tutor.own_work.project
        path = tutor.path or self.folder / f"{self.done}.workbench"
        self.window.saver.save_to(path)
        assert tutor.path == path and not tutor.shown_work.modified, self.strip
        saved = load_project(path)[0]
        if visit is None:
            assert contents(saved) == contents(own) and bool(saved.lesson) == bool(own.lesson)
            return
        for place, (step, written) in enumerate(zip(saved.lesson.steps, visit.lesson.steps, strict=True)):
            assert (contents(step.project), step.text) == (contents(written.project), written.text)
            if left := self.left.get((visit, place)):
                assert contents((step.edited or visit.step(place)).project) == contents(left)

    def pause(self):
        self.put_dialogs_away()
        self.window.editor.dragging.finish()
        self.workspace.playback.pause()
        for setup in self.document.project.setups:  # A long run would only make the check long.
            if setup.offers(Trajectory) and setup.model.optimizer.steps > 300:
                shorter = changed(setup, {"model.optimizer.steps": 300})
                self.document.edit("Fewer steps", self.document.project.with_setup(shorter))
        self.note_the_step()  # A table that is still being read will end the lesson.
        self.stop_what_takes_too_long()
        self.settle().workspace.playback.pause()
        check_what_is_drawn(self.settle())
        self.reached["hidden"] += check_the_outcome_is_hidden(self)
        self.reached[f"target {self.document.dataset.target_kind}"] += 1
        self.pauses += 1

    def stop_what_takes_too_long(self):
        """A sweep over networks can take many minutes."""
        self.comes_within(PATIENCE, lambda: self.window.is_idle)
        self.workspace.jobs.stop_background()

    def undo_everything(self):
        """Then go on from the file that was last saved, or from the opening scene."""
        self.put_dialogs_away()
        self.note_the_step()
        (tutor := self.workspace.tutor).leave()
        self.left = {key: scene for key, scene in self.left.items() if key[0] in tutor.visits}
        while self.document.history.done:
            self.document.undo()
        assert contents(self.document.project) == self.beginning and self.document.project.lesson is None
        self.window.saver.save_to(self.folder / "start.workbench")
        self.window.opener.open(self.folder / "start.workbench")
        assert not self.settle().document.history.undone and contents(self.document.project) == self.beginning


if __name__ == "__main__":
    from tests.ui.random_long_run import main

    sys.exit(main(RandomUser, *map(int, sys.argv[1:])))
