"""Reads and marks a class's hand-ins, each on its own data, and writes the table."""

import tempfile
from pathlib import Path
from time import process_time

from threadpoolctl import threadpool_limits

from tests.benchmarks.figures import finish, options
from tests.homework import hand_in, ten_questions
from workbench.files.hand_ins import save_hand_in
from workbench.files.marks import mark_folder, write_marks


def main(students):
    lesson = ten_questions()
    with tempfile.TemporaryDirectory() as folder:
        for student in range(students):
            save_hand_in(Path(folder, f"{student}.handin"), hand_in(lesson, f"s{student}"))
        began = process_time()
        rows = mark_folder(lesson, folder)
        write_marks(lesson, rows, Path(folder, "marks.csv"))
        seconds = process_time() - began
    assert [row.total for row in rows] == [10] * students
    finish(seconds, f"{1e3 * seconds / students:.0f} ms of processor time for each")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(**options())
