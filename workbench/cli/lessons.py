"""`workbench lessons`, and a lesson's step as a SOURCE."""

from collections.abc import Sequence

from workbench.cli.usage import LESSON_PREFIX, Parser
from workbench.files.lessons import catalogue, shipped_lesson
from workbench.files.step_sources import place_of


def run(words: Sequence[str]) -> int:
    Parser(
        prog="workbench lessons",
        description="List the lessons in teaching order: a name, a tab and a title a line.",
        epilog=f"`workbench {LESSON_PREFIX}NAME[:STEP]` opens one.",
    ).read(words)
    for lesson in catalogue():
        print(f"{lesson.name}\t{lesson.title}")
    return 0


def find_step(source: str) -> tuple[str, int]:
    """Return the lesson's name, and the step's place from 0."""
    name, colon, number = source.removeprefix(LESSON_PREFIX).partition(":")
    lesson = shipped_lesson(name)
    return name, place_of(number, lesson, name) if colon else 0
