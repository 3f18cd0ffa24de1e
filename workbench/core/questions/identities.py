"""The ids of a lesson's questions, which last through every edit."""

from dataclasses import replace

from workbench.core.project.project import Lesson
from workbench.core.questions.stamps import digest, stamp_of


def _fingerprint(lesson: Lesson) -> str:
    """Return the digest by which format 2 knew a lesson. It must never change."""
    asked = [
        (
            place,
            step.question and step.question.kind,
            step.project.dataset.column_names,
            len(step.project.dataset),
            [setup.model.kind for setup in step.project.setups],
        )
        for place, step in lesson.asking.items()
    ]
    return digest(" ".join(lesson.title.split()), asked).hex()[:20]


def first_id(fingerprint: str, place: int) -> str:
    """Return the id that a question of format 2 gets, alike in the lesson, its copy and the hand-ins."""
    return f"{fingerprint}-{place}"


def identified(lesson: Lesson) -> Lesson:
    """Return the lesson with a distinct id for each question.

    A question that has no id is also stamped as it stands, for the hand-ins that have no stamps.
    """
    steps, taken = list(lesson.steps), set[str]()
    for place, step in lesson.asking.items():
        assert step.question
        question = step.question.with_option_ids()
        if not question.id:
            question = replace(question, id=first_id(_fingerprint(lesson), place))
            question = replace(question, former=stamp_of(replace(step, question=question)))
        while question.id in taken:  # As when a built-in lesson is copied twice.
            question = replace(question, id=digest(question.id).hex()[:12], former=None)
        taken.add(question.id)
        if question is not step.question:
            steps[place] = replace(step, question=question)
    is_same = all(new is old for new, old in zip(steps, lesson.steps, strict=True))
    return lesson if is_same else replace(lesson, steps=tuple(steps))


def question_ids(lesson: Lesson) -> set[str]:
    return {step.question.id for step in identified(lesson).steps if step.question}
