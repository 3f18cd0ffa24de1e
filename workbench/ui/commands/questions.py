"""A learner's actions on a question, and handing homework in."""

import re
from datetime import datetime
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.wording import count, listing
from workbench.live.workspace import Workspace
from workbench.ui.controls.actions import Actions
from workbench.ui.dialogs.files import ask_to_save


def add_question_actions(actions: Actions, workspace: Workspace, window: QWidget) -> None:
    add, quiz, tutor = actions.add, workspace.quiz, workspace.tutor
    add(
        "commit",
        "Commit the answer",
        "Commit to your answer, and see the outcome",
        quiz.commit,
        "Ctrl+K",
        enabled=lambda: quiz.can_commit,
    )
    add(
        "reveal",
        "Reveal the outcome",
        "Show the outcome and the explanation, even without an answer",
        quiz.commit,
        enabled=lambda: quiz.can_reveal,
    )
    add(
        "try again",
        "Try again",
        "Ask the question afresh. Undo brings your answer back",
        quiz.try_again,
        enabled=lambda: quiz.is_revealed,
    )
    add(
        "clear drawing",
        "Clear the drawing",
        "Rub out the prediction that you drew",
        lambda: quiz.draft("Clear the drawing", strokes=()),
        enabled=lambda: quiz.target and quiz.answer.strokes,
    )
    add(
        "hand in",
        "Hand in…",
        "Write your homework answers to one small file for your lecturer",
        lambda: _hand_in(workspace, window),
        enabled=lambda: tutor.lesson and tutor.lesson.homework,
    )
    short = {"commit": "Commit", "reveal": "Reveal", "clear drawing": "Clear", "hand in": "Hand in…"}
    for name, text in short.items():
        actions[name].setIconText(text)


def _hand_in(workspace: Workspace, window: QWidget) -> None:
    from workbench.core.questions.hand_in import HandIn
    from workbench.files.hand_ins import SUFFIX, save_hand_in

    if focus := window.focusWidget():
        focus.clearFocus()  # An id that is still being typed counts.
    workspace.document.end()
    lesson, visit = workspace.tutor.shown_work.project.lesson, workspace.tutor.visit
    assert lesson and visit
    own = HandIn.of(lesson, datetime.now().astimezone().isoformat(timespec="seconds"))
    left = [str(place + 1) for place in visit.unanswered]
    state = f"{count(len(left), 'question')} unanswered" if left else "every question answered"
    where = f" ({'step' if len(left) == 1 else 'steps'} {listing(left, 12)})" if left else ""

    def write(path: Path) -> None:
        try:
            save_hand_in(path, own)
        except WorkbenchError as error:
            workspace.warn(str(error))
            return
        text = f"Wrote {path.name}, with {state}{where}. Send that file to your lecturer."
        if left:
            workspace.warn(text)
        else:
            workspace.say(text)

    if left:
        workspace.warn(f"You have {state}{where}. You can hand in again later.")
    name = "-".join(re.findall(r"\w+", f"{lesson.title[:40]} {own.student[:40]}")) or "homework"
    ask_to_save(window, f"Hand in, with {state}", name + SUFFIX, write)
