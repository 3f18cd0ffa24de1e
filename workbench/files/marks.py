"""Marks a folder of hand-ins against the lecturer's lesson, and writes the table."""

import os
import zipfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import as_part, time_limit
from workbench.core.project.project import Lesson
from workbench.core.questions.attempt import Attempt
from workbench.core.questions.hand_in import HandIn
from workbench.core.questions.homework import fingerprint, plain_id
from workbench.core.questions.marking import Mark, mark_of
from workbench.core.wording import listing
from workbench.files.hand_ins import load_hand_in
from workbench.files.projects import load_project
from workbench.files.studies import write_rows

MAX_FILES = 10_000
_SECONDS = 10  # For one answer: a student's settings may ask for ten million steps.


@dataclass(frozen=True)
class Marked:
    """One file's row."""

    file: str  # From the folder down.
    status: str  # "marked", "repeated", "superseded", "foreign", "damaged" or "not a hand-in".
    note: str = ""
    hand_in: HandIn | None = None
    marks: Mapping[int, Mark | WorkbenchError] = field(default_factory=dict)  # By the step's place.

    @property
    def total(self) -> int | None:
        return (
            sum(isinstance(one, Mark) and bool(one.is_right) for one in self.marks.values())
            if self.marks
            else None
        )


def mark_folder(
    lesson: Lesson, folder: str | os.PathLike[str], *, without: Path | None = None
) -> list[Marked]:
    """A row for every file under it. No file can stop the others from being marked."""
    if lesson.homework or not lesson.asking:
        what = "is a students’ copy, which has no keys" if lesson.homework else "has no question"
        raise WorkbenchError(f"This lesson {what}. Mark with the lesson that you assigned.")
    files, own = [path for path in _files(Path(folder)) if path.resolve() != without], fingerprint(lesson)
    with as_part(0, float("inf")):  # Reading is quick beside fitting.
        rows = _with_repeats_named([_read(path, Path(folder), own) for path in files])
    shared: dict[int, Attempt] = {}  # The scenes that are the same for all are fitted once.
    for done, row in enumerate(rows):
        if row.hand_in and row.status in ("marked", "superseded"):
            with as_part(done, len(rows)):
                marks = {place: _mark(lesson, place, row.hand_in, shared) for place in lesson.asking}
            rows[done] = replace(row, marks=marks)
    return rows


def write_marks(lesson: Lesson, rows: Sequence[Marked], path: str | os.PathLike[str]) -> None:
    """1 is right, 0 wrong or unanswered, and an empty cell could not be marked."""
    write_rows([_cells(lesson, row) for row in rows], path)


def question_heading(place: int) -> str:
    return f"step {place + 1}"


def _files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise WorkbenchError(f"“{folder}” is not a folder. If the hand-ins came as a zip file, unpack it.")
    found: list[Path] = []
    for parent, _, names in os.walk(folder):
        found += (Path(parent, name) for name in names)
        if len(found) > MAX_FILES:
            raise WorkbenchError(f"“{folder}” holds more than the limit of {MAX_FILES:,} files.")
    if not found:
        raise WorkbenchError(f"“{folder}” holds no files.")
    return sorted(found)


def _read(path: Path, folder: Path, expected: str) -> Marked:
    """By its contents, since course sites rename files."""
    file = path.relative_to(folder).as_posix()
    if not path.is_file():
        return Marked(file, "not a hand-in", "It is not an ordinary file.")
    try:
        own = load_hand_in(path)
    except WorkbenchError as error:
        if (saved := _saved_homework(path)) is None:
            return Marked(file, *_fault(path, error))
        own = saved
    if own.fingerprint != expected:
        return Marked(file, "foreign", f"It answers another lesson, or another version: “{own.title}”.", own)
    return Marked(file, "marked", "" if own.time else "It is the saved homework, not the hand-in.", own)


def _saved_homework(path: Path) -> HandIn | None:
    with suppress(WorkbenchError):
        if lesson := load_project(path)[0].lesson:
            return HandIn.of(lesson, "")
    return None


def _fault(path: Path, error: WorkbenchError) -> tuple[str, str]:
    with suppress(OSError), path.open("rb") as stream:
        start = stream.read(200)
        if path.suffix.lower() == ".zip" and zipfile.is_zipfile(path):
            return "not a hand-in", "It is a zip archive. Unpack it, and mark again."
        is_ours = b"workbench-hand-in" in start or ".handin" in path.name.lower()
        if path.name.startswith("._") or not is_ours:
            return "not a hand-in", ""
    return "damaged", str(error)


def _with_repeats_named(rows: list[Marked]) -> list[Marked]:
    """Of one student's files, the latest counts. An earlier one with other answers is marked too."""
    students = defaultdict(list)
    for place, row in enumerate(rows):
        if row.status == "marked" and row.hand_in:
            students[plain_id(row.hand_in.student)].append((row.hand_in.time, -len(row.file), -place))
    for own in students.values():
        (time, _, latest), *others = sorted(own, reverse=True)
        first = rows[-latest]
        for other_time, _, place in others:
            is_copy = other_time == time and _answers(rows[-place]) == _answers(first)
            status, words = ("repeated", "A copy of") if is_copy else ("superseded", "The same id is on")
            rows[-place] = replace(rows[-place], status=status, note=f"{words} “{first.file}”, which counts.")
    return rows


def _answers(row: Marked) -> object:
    return row.hand_in and {place: reply.answer for place, reply in row.hand_in.replies.items()}


def _mark(lesson: Lesson, place: int, own: HandIn, shared: dict[int, Attempt]) -> Mark | WorkbenchError:
    try:
        with time_limit(_SECONDS):
            if (step := own.step(lesson, place)).edited is None:
                return Mark(None)
            written = Attempt.as_written(step)
            if step.project is lesson.steps[place].project:
                written = shared.setdefault(place, written)
            return mark_of(written, Attempt(step, step.edited.project))
    except WorkbenchError as error:
        return error.with_traceback(None)
    except Exception as error:  # Whatever one file brings about, the class must get its marks.
        return WorkbenchError(f"Marking failed unexpectedly ({type(error).__name__}).")


def _cells(lesson: Lesson, row: Marked) -> dict[str, object]:
    own, marks = row.hand_in, {place: row.marks.get(place) for place in lesson.asking}
    problems = [
        f"{question_heading(place)}: {one}" for place, one in marks.items() if isinstance(one, Exception)
    ]
    replies = own.replies if own and row.marks else {}
    answers = [
        f"{place + 1}: {one.given}" for place, one in marks.items() if isinstance(one, Mark) and one.given
    ]
    words = [f"{place + 1}: {reply.answer.words}" for place, reply in replies.items() if reply.answer.words]
    return {
        "file": row.file,
        "student": own and own.student,
        "status": row.status,
        "total": row.total,
        **{
            question_heading(place): int(bool(one.is_right)) if isinstance(one, Mark) else None
            for place, one in marks.items()
        },
        "handed in": own and own.time,
        "note": " ".join(filter(None, [row.note, *problems])),
        "answers": "\n".join(f"step {line}" for line in answers),
        "their words": "\n".join(f"step {line}" for line in words),
    }


def summary(rows: Sequence[Marked]) -> str:
    statuses = [row.status for row in rows]
    return listing(f"{statuses.count(status):,} {status}" for status in dict.fromkeys(["marked", *statuses]))
