"""`workbench questions`, `assign` and `mark`."""

import json
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from workbench.cli.usage import LESSON_PREFIX, Parser
from workbench.core.errors import UsageError, WorkbenchError
from workbench.core.interrupt import watched
from workbench.core.spreading import spreading
from workbench.core.wording import count, listing
from workbench.files.homework import answer_key, find_lesson, write_students_copy
from workbench.files.marks import mark_folder, summary, unmarked, write_marks
from workbench.helper.pool import HelperPool


def _parser(command: str, about: str) -> Parser:
    parser = Parser(prog=f"workbench {command}", description=about)
    parser.add_argument("lesson", metavar="LESSON", help=f"your own lesson's file, or {LESSON_PREFIX}NAME")
    return parser


def questions(words: Sequence[str]) -> int:
    parser = _parser("questions", "Print a lesson's answer key.")
    parser.add_argument("--student", metavar="ID", default="", help="For this student's own data.")
    parser.add_argument("--json", action="store_true", help="A list of step, kind, prompt and answer.")
    options = parser.read(words)
    rows = answer_key(find_lesson(options["lesson"]), options["student"])
    if options["json"]:
        print(json.dumps(rows, allow_nan=False))
        return 0
    for row in rows:
        answer = f"No clear answer. {row['problem']}" if row["problem"] else row["in_words"]
        print(f"Step {row['step']} ({row['kind']}): {row['prompt']}\n    {answer}")
    if not rows:
        print("The lesson has no question.")
    return 0


def assign(words: Sequence[str]) -> int:
    parser = _parser("assign", "Write the students' copy of a lesson, without keys or explanations.")
    parser.add_argument("out", metavar="OUT.workbench")
    options = parser.read(words)
    source, out = options["lesson"], options["out"]
    lesson = find_lesson(source)
    if Path(source).exists() and Path(out).exists() and Path(source).samefile(out):
        raise UsageError("OUT is the lesson itself, which would lose its keys.")
    for warning in write_students_copy(lesson, out):
        print(f"Warning: {warning}")
    print(f"Wrote {out}, with {count(len(lesson.asking), 'question')}.")
    return 0


def mark(words: Sequence[str]) -> int:
    parser = _parser(
        "mark", "Mark every hand-in under a folder: a row for each file, a column for each question."
    )
    parser.add_argument("folder", metavar="FOLDER")
    parser.add_argument("out", metavar="OUT.csv")
    options = parser.read(words)
    if (out := Path(options["out"])).suffix.lower() != ".csv":
        raise UsageError("OUT must end in .csv.")
    lesson, shown = find_lesson(options["lesson"]), ""

    def show_progress(share: float | None) -> None:
        nonlocal shown
        if share is not None and sys.stderr.isatty() and shown != (shown := f"Marking: {share:4.0%}"):
            print(shown, end="\r", file=sys.stderr, flush=True)

    with watched(show_progress), closing(HelperPool()) as helpers, spreading(helpers.spread):
        rows = mark_folder(lesson, options["folder"], without=out.resolve())
    write_marks(lesson, rows, out)
    print(f"Wrote {out}, for {count(len(rows), 'file')}: {summary(rows)}.")
    for warning in unmarked(rows):
        print(f"Warning: {warning}")
    if unsearched := [f"“{row.file}”" for row in rows if row.is_unsearched]:
        raise WorkbenchError(f"Hand-ins may be missing. Unpack what is over a limit: {listing(unsearched)}.")
    return 0
