"""A lesson that has been opened in a window, with the learner's work on each of its steps."""

from dataclasses import dataclass, field, replace

from workbench.core.project.history import Change
from workbench.core.project.project import Edited, Lesson
from workbench.live.document import Work


@dataclass(eq=False)
class Visit:
    lesson: Lesson
    name: str = ""  # Of a built-in lesson.
    file: Work | None = None  # The project that holds it, unless that is the window's own.
    place: int = 0
    steps: dict[int, Work] = field(default_factory=dict)  # Each has its own undo history.
    earlier: dict[int, Edited] = field(default_factory=dict)  # Of a built-in lesson: edits from another day.

    @property
    def is_own(self) -> bool:
        return not self.name and self.file is None

    @property
    def modified(self) -> bool:
        return any(work.modified for work in self.steps.values())

    def work_at(self, place: int) -> Work:
        step = self.lesson.steps[place]
        return self.steps.get(place) or Work.opened(*(step.edited or (step.project, step.view)))

    def edited(self, place: int) -> Edited | None:
        """A change of view alone is no edit."""
        work, written = self.work_at(place), self.lesson.steps[place].project
        if work.project is written or Change.between("", written, work.project, whole=False).is_empty:
            return None
        return Edited(work.project, work.view)

    def with_work(self, *, earlier_too: bool = False) -> Lesson:
        steps = []
        for place, step in enumerate(self.lesson.steps):
            history = self.work_at(place).history
            untouched = earlier_too and not (history.done or history.undone)
            steps.append(
                replace(step, edited=self.edited(place) or (self.earlier.get(place) if untouched else None))
            )
        lesson = replace(self.lesson, steps=tuple(steps), place=self.place)
        return lesson if lesson.has_work else replace(lesson, place=0)

    def as_project(self, holder: Work | None = None) -> Work:
        """What saving it writes: the lesson's project, with the work beside the author's scenes."""
        first = self.lesson.steps[0]
        holder = self.file or holder or Work.opened(first.project, first.view)
        project = replace(holder.project, lesson=self.with_work())
        return holder._replace(project=project, modified=holder.modified or self.modified)
