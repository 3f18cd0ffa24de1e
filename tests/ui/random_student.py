"""The random user's deeds with views, questions and homework, and a tally of what they reached."""

from dataclasses import replace
from unittest import mock

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.ui import quiz, secrecy
from tests.ui.random_hands import RandomHands
from tests.ui.user import LEFT, PLAIN
from workbench.core.models.parts.neurons import HiddenLayer
from workbench.core.project.editing import opening_project
from workbench.core.project.project import Edited
from workbench.core.project.question import Answer
from workbench.core.project.view import Camera, View
from workbench.core.questions.homework import students_copy
from workbench.core.questions.kinds.number import NumberQuestion
from workbench.core.questions.kinds.registry import QUESTIONS
from workbench.core.questions.kinds.words import WordsQuestion
from workbench.files.hand_ins import load_hand_in
from workbench.files.lessons import catalogue, shipped_lesson
from workbench.files.projects import save_project
from workbench.ui.commands import questions
from workbench.ui.export.figure import usual_layout
from workbench.ui.views.registry import TABS, VIEWS, is_offered

SOLIDS = ("surface-3d", "score-3d", "lift-3d")
STUDENTS = ("ann", "A nn", "007", "=1+1", " ")
PLACES = ("(0, 1) (0.5, -1)", "0,3 0,2", "(1, 2", "1e99 1 2 3")
ANSWERS = ("0.69", "-1/3", "25%", "1e999", "abc", "")
SORTS = (*(kind().kind for kind in QUESTIONS), "tick-all", "typed key")
GOALS = {
    *(f"view {name}" for name in VIEWS),
    *(f"turned {name}" for name in SOLIDS),
    *(f"{state} {sort}" for sort in SORTS for state in ("answered", "revealed", "homework")),
    *("drawn boundary", "drawn next-step", "hidden", "exported hidden", "handed in"),
} - {"homework number"}  # Without their keys, both sorts of number question count as "typed key".


def sort_of(question):
    if getattr(question, "ticks_all", False):
        return "tick-all"
    is_typed = question.kind == "number" and question.quantity is None
    return "typed key" if is_typed else question.kind


def every_sort():
    """Return a lesson with a question of each sort."""
    lesson = quiz.lesson()
    first = lesson.steps[quiz.CHOICE]
    more = (
        replace(first.question, ticks_all=True, also_correct=(2,)),
        NumberQuestion(prompt="What is a quarter?", typed_key="1/4"),
        WordsQuestion(prompt="Why?", marks=3),
    )
    return replace(lesson, steps=(*lesson.steps, *(replace(first, question=one) for one in more)))


class RandomStudent(RandomHands):
    def __init__(self, window):
        super().__init__(window)
        self.goals |= GOALS
        self.assigned = {}  # The lecturer's own lesson, by the path of its students' copy.
        self.deeds |= {
            self.show_a_view: 6,
            self.turn_a_solid: 2,
            self.go_to_a_question: 1.5,
            self.answer: 9,
            self.commit_or_try_again: 2.5,
            self.open_homework: 0.6,
            self.take_a_quiz: 0.8,
            self.hand_in: 1,
            self.export_while_hidden: 0.5,
        }

    @property
    def card(self):
        card = self.window.lesson_card.question
        return card if card and card.isVisible() else None

    def tally(self):
        """What this frame shows."""
        scene, tutor, answer = self.workspace.scene(), self.workspace.tutor, self.document.project.answer
        seen = []
        for pane in (self.window.upper, self.window.details):
            if pane.isVisible() and pane.current and not getattr(pane.view(), "why_not", ""):
                seen.append(f"view {pane.current}")
                if pane.current in SOLIDS and scene.view.camera != Camera():
                    seen.append(f"turned {pane.current}")
        if asking := scene.asking:
            sort = sort_of(asking.question)
            if asking.is_answered(scene.project):
                seen.append(f"{'homework' if tutor.lesson.homework else 'answered'} {sort}")
            seen += [f"revealed {sort}"] if self.workspace.quiz.is_revealed else []
            seen += [f"drawn {asking.target}"] if answer and answer.strokes else []
        self.reached.update(seen)

    def show_a_view(self):
        is_network = self.document.setup.model.offers(HiddenLayer)
        names = [name for name in TABS if is_offered(name, self.workspace.scene())]
        names = ["network", "hidden"] if is_network and self.random.random() < 0.5 else names
        self.window.commands[f"tab:{self.least_reached(names, 'view {}')}"].trigger()

    def stroke(self, plot, moves):
        QTest.mousePress(plot.viewport(), LEFT, PLAIN, place := self.place_in(plot))
        for _ in range(moves):
            QTest.mouseMove(plot.viewport(), place := self.place_in(plot))
            self.breathe()
        QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, place)

    def turn_a_solid(self):
        self.window.commands[f"tab:{self.random.choice(SOLIDS)}"].trigger()
        details = self.drawn().window.details
        if details.isVisible() and details.current in SOLIDS:
            self.stroke(details.view(), 3)

    def go_to_a_question(self):
        name = self.random.choice(catalogue()).name
        self.window.teaching.follow(name, self.random.choice(list(shipped_lesson(name).asking)))
        self.check_the_step()
        self.answer()

    def answer(self):
        is_reading = bool(self.workspace.task.title)  # A table that is being read will end the lesson.
        self.drawn()
        if not (card := self.card):
            return
        bar, asking, draw = self.window.lesson_card.homework, self.document.asking, self.random
        if asking.homework and (asking.needs_id or draw.random() < 0.1):
            self.type(bar.student, draw.choice(STUDENTS), settle=False)
        elif card.words.isVisible() and (asking.question.is_marked_by_hand or draw.random() < 0.15):
            QTest.keyClicks(card.words, draw.choice(("since $w$ ", "<b>", "=1")))
        elif card.input.block and card.input.block.isVisible():
            QTest.mouseClick(
                draw.choice([one for one in card.input.options.buttons if one.isVisible()]), LEFT
            )
        elif (
            card.input.inline and card.input.inline.isVisible() and (not asking.target or draw.random() < 0.3)
        ):
            card.input.field.selectAll()
            QTest.keyClicks(card.input.field, draw.choice(PLACES if asking.target else ANSWERS))
            QTest.keyClick(card.input.field, draw.choice((Qt.Key.Key_Return, Qt.Key.Key_Tab)))
        elif asking.target == "next-step" and self.window.upper.isVisible():
            self.stroke(self.window.upper.view(), 0)
        elif asking.question.is_about_edits and "data" in asking.locks:
            self.move_a_slider()
        elif self.window.plot.isVisible():
            self.stroke(self.window.plot, 3)
        if asking.homework and draw.random() < 0.6:
            self.drawn().note_the_step()
            if self.workspace.tutor.visit or not is_reading:
                self.go_to_a_sort("homework {}")

    def go_to_a_sort(self, goal):
        tutor = self.workspace.tutor
        sorts = [(sort_of(step.question), place) for place, step in tutor.lesson.asking.items()]
        wanted = self.least_reached([sort for sort, _ in sorts], goal)
        tutor.go_to(self.random.choice([place for sort, place in sorts if sort == wanted]))
        self.check_the_step()

    def commit_or_try_again(self):
        self.drawn()
        for name in self.random.sample(("commit", "reveal", "try again"), 2):
            self.window.commands[name].trigger()

    def take_a_quiz(self):
        if not (path := self.folder / "quiz.workbench").exists():
            save_project(path, replace(opening_project(), lesson=every_sort()), View())
        self.open_beside(path)
        if (tutor := self.workspace.tutor).path == path and tutor.visit:
            self.go_to_a_sort("revealed {}")
            self.answer()
            self.drawn().command("commit")

    def open_homework(self):
        if not (path := self.folder / "homework.workbench").exists():
            save_project(path, replace(opening_project(), lesson=students_copy(every_sort())), View())
            self.assigned[path] = every_sort()
        self.open_beside(self.random.choice((path, list(self.assigned)[-1])))
        for _ in range(6):
            self.answer()
        if self.random.random() < 0.5:
            self.hand_in()

    def hand_in(self):
        """The file must hold each answer that the window does."""
        if not (
            (visit := self.workspace.tutor.visit)
            and visit.student
            and (lesson := self.assigned.get(self.workspace.tutor.path))
        ):
            return
        self.drawn()
        (path := self.folder / "mine.handin").unlink(missing_ok=True)
        with mock.patch.object(questions, "ask_to_save", lambda window, title, name, then: then(path)):
            self.window.commands["hand in"].trigger()
        assert path.exists(), (self.strip, self.window.commands["hand in"].isEnabled())
        sent = load_hand_in(path)
        assert sent.student == visit.student, (sent.student, visit.student)
        for place in visit.lesson.asking:
            step, kept = (
                sent.step_with(lesson.steps[place], sent.replies.get(place)),
                visit.work_at(place).project,
            )
            theirs = (step.edited or Edited(step.project, step.view)).project
            assert (theirs.answer or Answer()) == (kept.answer or Answer())
            if step.question.is_about_edits:
                assert sorted(map(repr, theirs.dataset.values)) == sorted(map(repr, kept.dataset.values))
        self.reached["handed in"] += 1

    def export_while_hidden(self):
        self.until(lambda: not (self.window.clock.pending or self.workspace.task.title))
        hidden, cut = secrecy.secrets(self)
        if self.document.setup.id not in hidden | cut:
            return
        for what in ("predictions", "path", "script"):
            self.window.exporter.write_result(what, path := self.folder / f"hidden {what}.csv")
            self.until(lambda: not self.workspace.exports.busy)
            assert not path.exists()
        self.window.exporter.write_picture(usual_layout("all", ".svg"), path := self.folder / "hidden.svg")
        self.until(lambda: not self.workspace.exports.busy)
        assert cut or not path.exists() or "J = " not in path.read_text(encoding="utf-8")
        path.unlink(missing_ok=True)
        self.reached["exported hidden"] += 1
