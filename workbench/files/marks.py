"""Marks a folder of hand-ins against the lecturer's lesson, and writes the table."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import as_part, time_limit
from workbench.core.project.project import Lesson
from workbench.core.project.question import Answer
from workbench.core.questions.attempt import Attempt
from workbench.core.questions.class_answers import ClassAnswers, Judged
from workbench.core.questions.hand_in import HandIn
from workbench.core.questions.homework import fingerprint, plain_id
from workbench.core.questions.marking import Mark, key_of, mark_of
from workbench.core.wording import listing
from workbench.files.studies import write_rows
from workbench.files.submissions import Submission, submissions

_SECONDS = 10  # For one goal: a student's settings may ask for ten million steps.
# What a spreadsheet would turn into another number or a date: 007, 1e5, 3-4, or twelve digits.
_MANGLED = re.compile(r"(?![1-9][0-9]{0,10}$)[-+.]?[0-9][-+0-9.,:/%eE ]*")
_AFTER_A_SEMICOLON = re.compile(r';(?=[\s"]*[-+=@])')


@dataclass(frozen=True)
class Marked(Submission):
    """One file's row."""

    marks: Mapping[int, Judged | WorkbenchError] = field(default_factory=dict)  # By the step's place.

    def score(self, place: int) -> int | None:
        return int(bool(one.mark.is_right)) if isinstance(one := self.marks.get(place), Judged) else None

    @property
    def total(self) -> int | None:
        return sum(self.score(place) or 0 for place in self.marks) if self.marks else None

    @property
    def notes(self) -> str:
        problems = (f"Step {at + 1}: {one}" for at, one in self.marks.items() if isinstance(one, Exception))
        return " ".join(filter(None, [self.note, *problems]))


def check_can_mark(lesson: Lesson) -> None:
    if lesson.homework or not lesson.asking:
        what = "is a students’ copy, which has no keys" if lesson.homework else "has no question"
        raise WorkbenchError(f"This lesson {what}. Mark with the lesson that you assigned.")


def mark_folder(
    lesson: Lesson, folder: str | os.PathLike[str], *, without: Path | None = None
) -> list[Marked]:
    """A row for every file under it. No file can stop the others from being marked."""
    check_can_mark(lesson)
    with as_part(0, float("inf")):  # Reading is quick beside fitting.
        found, expected = submissions(Path(folder), without), fingerprint(lesson)
    rows = _with_repeats_named([_of_this_lesson(Marked(**vars(one)), expected) for one in found])
    shared: dict[int, Attempt] = {}  # The scenes that are the same for all are fitted once.
    for done, row in enumerate(rows):
        if row.hand_in and row.status in ("marked", "superseded"):
            with as_part(done, len(rows)):
                marks = {place: _mark(lesson, place, row.hand_in, shared) for place in lesson.asking}
            rows[done] = replace(row, marks=marks)
    return rows


def class_answers(lesson: Lesson, rows: Sequence[Marked], place: int) -> ClassAnswers:
    """Each student counts once."""
    marks = [row.marks[place] for row in rows if row.status == "marked"]
    return ClassAnswers.of(lesson.steps[place], marks)


def write_marks(lesson: Lesson, rows: Sequence[Marked], path: str | os.PathLike[str]) -> None:
    """1 is right, 0 wrong or unanswered, and an empty cell could not be marked."""
    write_rows([_cells(lesson, row) for row in rows], path)


def summary(rows: Sequence[Marked]) -> str:
    statuses = [row.status for row in rows]
    return listing(f"{statuses.count(status):,} {status}" for status in dict.fromkeys(["marked", *statuses]))


def _of_this_lesson(row: Marked, expected: str) -> Marked:
    if row.hand_in is None or row.hand_in.fingerprint == expected:
        return row
    note = f"It answers another lesson, or another version: “{row.hand_in.title}”."
    return replace(row, status="foreign", note=note)


def _moment(own: HandIn) -> tuple[float, str]:
    """The clock may have changed its zone between two hand-ins."""
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(own.time).timestamp(), ""
    return float("-inf"), own.time


def _with_repeats_named(rows: list[Marked]) -> list[Marked]:
    """Of one student's files, the latest counts. Any other is marked too, unless it is a mere copy."""
    students = defaultdict(list)
    for place, row in enumerate(rows):
        if row.status == "marked" and row.hand_in:
            students[plain_id(row.hand_in.student)].append((_moment(row.hand_in), -len(row.file), -place))
    for own in students.values():
        latest, *others = (-place for *_, place in sorted(own, reverse=True))
        counts = rows[latest]
        seen = {counts.digest: counts.file}
        for place in others:
            row = rows[place]
            if row.digest in seen:
                rows[place] = replace(row, status="repeated", note=f"A copy of “{seen[row.digest]}”.")
            else:
                seen[row.digest] = row.file
                note = f"The same id is on “{counts.file}”, which counts."
                rows[place] = replace(row, status="superseded", note=note)
    return rows


def _mark(lesson: Lesson, place: int, own: HandIn, shared: dict[int, Attempt]) -> Judged | WorkbenchError:
    question = lesson.steps[place].question
    assert question
    try:
        # All but a goal is marked on the lecturer's own scene, which may take the time that it needs.
        with time_limit(_SECONDS if question.is_about_edits else float("inf")):
            if place not in own.replies:
                return Judged(own.student, Answer(), Mark(None))
            step = own.step(lesson, place)
            assert step.edited
            written, is_shared = Attempt.as_written(step), step.project is lesson.steps[place].project
            if is_shared:
                written = shared.setdefault(place, written)
            mark = mark_of(written, Attempt(step, step.edited.project))
            has_own_key = not (is_shared or question.is_about_edits or mark.is_right is None)
            key = key_of(written).value if has_own_key else None
            return Judged(own.student, own.replies[place].answer, mark, key)
    except WorkbenchError as error:
        return WorkbenchError(str(error))  # The original's causes would keep the fits alive.
    except Exception as error:  # Whatever one file brings about, the class must get its marks.
        return WorkbenchError(f"Marking failed unexpectedly ({type(error).__name__}).")


def _line(text: str) -> str:
    """An Excel that splits at semicolons ignores quotes, so a cell can start there or on a new line."""
    return _AFTER_A_SEMICOLON.sub(";'", " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split()))


def _cells(lesson: Lesson, row: Marked) -> dict[str, object]:
    own = row.hand_in
    student, replies = _line(own.student) if own else "", own.replies if own else {}
    given = {place: one.mark.given for place, one in row.marks.items() if isinstance(one, Judged)}
    words = {place: replies[place].answer.words for place in row.marks if place in replies}

    def by_step(texts: Mapping[int, str]) -> str:
        return _line(" | ".join(f"step {place + 1}: {text}" for place, text in texts.items() if text))

    return {
        "file": _line(row.file),
        "student": f"'{student}" if _MANGLED.fullmatch(student) else student,
        "status": row.status,
        "total": row.total,
        **{f"step {place + 1}": row.score(place) for place in lesson.asking},
        "handed in": own and _line(own.time),
        "note": _line(row.notes),
        "answers": by_step(given),
        "their words": by_step(words),
    }
