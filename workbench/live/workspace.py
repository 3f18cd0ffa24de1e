"""Everything live behind one window."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from workbench.core.data.dataset import Dataset
from workbench.core.evaluation.density_tally import DensityScores
from workbench.core.evaluation.number_tally import NumberErrors
from workbench.core.evaluation.resampling import refits
from workbench.core.evaluation.tally import Mistakes
from workbench.core.models.fitting import Fit
from workbench.core.models.parts.uncertainty import Uncertainty, WeightSpread
from workbench.core.models.predictor import Predictor, PredictsClasses, PredictsNumber
from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.live.fits.fit_request import Result
from workbench.live.fits.fitter import Fitter
from workbench.live.fits.own_code import CodeFile
from workbench.live.fits.playback import Playback
from workbench.live.lessons.quiz import Quiz
from workbench.live.lessons.tutor import Tutor
from workbench.live.state.asking import Asking
from workbench.live.state.document import Document
from workbench.live.state.pointing import Pointing
from workbench.live.state.scene import Scene
from workbench.live.work.derived import Derived
from workbench.live.work.exports import Exports
from workbench.live.work.jobs import JobPool, Lane, Stopped
from workbench.live.work.task import Task

T = TypeVar("T")
LARGE = 50_000  # Rows. To copy a larger table at each frame would slow the drag.
Standing = Literal["autosave", "recovery"]


class Notice(NamedTuple):
    """A passing sentence for the user."""

    text: str
    warning: bool = False
    offer: tuple[str, Callable[[], object]] | None = None  # A button's text, and what it does.
    lasting: bool = False  # It outlives the next edit.


class FitUncertainty(NamedTuple):
    """The uncertainty of a fit's weights, with that fit, which may be an earlier one."""

    fit: Fit
    uncertainty: Uncertainty | str


class Workspace(QObject):
    changed = Signal()  # There is something new to draw.
    pointed = Signal()  # Only what follows the pointer has changed.
    drawn = Signal()  # A frame has reached the screen.
    noticed = Signal(object)

    def __init__(
        self,
        project: Project,
        view: View | None = None,
        parent: QObject | None = None,
        *,
        known: Mapping[int, Result] | None = None,
        asking: Asking | None = None,
    ) -> None:
        super().__init__(parent)
        self.jobs = JobPool(self)
        self.document = Document(project, view, self)
        self.document.asking = asking
        # Queued, so that it is the last word on an edit whose maker has something to say too.
        self.document.refused.connect(self.warn, Qt.ConnectionType.QueuedConnection)
        self.code = CodeFile(self.document, self.jobs, self)
        self.fitter = Fitter(self.document, self.jobs, self, known)
        self.playback = Playback(self.document, self.fitter, self)
        self.pointing = Pointing(self)
        self.tutor = Tutor(self.document, self.playback, self)
        self.tutor.changed.connect(self.changed)
        self.tutor.clicked.connect(self.changed)
        self.tutor.decided.connect(self.changed)
        self.quiz = Quiz(self.document, self.playback, self.derived("slow", explained=True))
        self.task = Task(self.jobs, self)
        self.task.failed.connect(self.warn)
        self.exports = Exports(self.jobs, self)
        self.exports.failed.connect(self.warn)
        self.exports.changed.connect(self.changed)
        self.standing: dict[Standing, Notice] = {}  # These stay in view, whatever else is said.
        self.drawn_project: Project | None = None
        # By setup id and type.
        self._scores: dict[tuple[int, type], Derived[Any]] = defaultdict(self.derived)
        # The fan's predictors by setup id, and whether their samples were fresh. The data plots share them.
        self.refits: dict[int, Derived[tuple[list[Predictor], bool]]] = defaultdict(
            lambda: self.derived("background", explained=True)
        )
        self._uncertainties: dict[int, Derived[FitUncertainty | None]] = defaultdict(self.derived)
        self.pointing.lit.connect(self.changed)
        self.document.edited.connect(self._restart_refits)
        self.jobs.progressed.connect(self.changed)
        for signal in (self.document.viewed, self.fitter.changed, self.playback.changed, self.task.changed):
            signal.connect(self.changed)

    @property
    def is_behind(self) -> bool:
        """True if a drag's last edit is still to be drawn or, on a large table, fitted."""
        document = self.document
        if self.drawn_project is not document.project:
            return True
        result = self.fitter.results.get(document.setup.id)
        return len(document.dataset) > LARGE and result is not None and result.dataset is not document.dataset

    @property
    def can_stop(self) -> bool:
        return self.fitter.busy or bool(self.jobs.background)

    @property
    def progress(self) -> list[float | None]:
        """The share done of each piece of slow work that Stop would end. None is unknown."""
        return [*self.fitter.progress.values(), *self.jobs.background_progress]

    def start_helper(self) -> None:
        """Start the process for long runs. Until it is ready, and without it, they run on threads."""
        self.jobs.helper.start()

    def stop(self) -> None:
        self.fitter.stop()
        self.jobs.stop_background()

    def _restart_refits(self) -> None:
        for samples in self.refits.values():
            if isinstance(samples.error, Stopped):
                samples.forget()

    def say(self, text: str, offer: tuple[str, Callable[[], object]] | None = None) -> None:
        self.noticed.emit(Notice(text, offer=offer))

    def warn(self, text: str, *, lasting: bool = False) -> None:
        self.noticed.emit(Notice(text, warning=True, lasting=lasting))

    def post(self, topic: Standing, notice: Notice | None) -> None:
        """Show a notice, which stands until None is posted on its topic."""
        if notice != self.standing.get(topic):
            self.standing.pop(topic, None)
            self.standing |= {topic: notice} if notice else {}
            self.changed.emit()

    def scene(self) -> Scene:
        document = self.document
        before = document.before_gesture
        return Scene(
            document.project,
            document.view,
            dict(self.fitter.results),
            document.selection,
            document.table_number,
            document.in_gesture,
            document.lifted,
            before.dataset if before and document.lifted is not None else document.dataset,
            self.fitter.overdue,
            asking=document.asking,
            veil=document.veil,
            offered=self.code.offered,
            step_tab=step.view.tab if (step := self.tutor.step) else "",
        )

    def derived(self, lane: Lane = "quick", *, explained: bool = False) -> Derived[Any]:
        return Derived(self.jobs, self.changed.emit, lane, explained=explained)

    def errors(self, scene: Scene, fit: Fit) -> Mistakes | None:
        """Return the mistakes at the playhead. Several views want them, so they are found once."""
        if not (fit.dataset.has_classes and fit.part(PredictsClasses)):
            return None
        # With few rows, the rings are found for the points as they now stand, even if the fit lags.
        dataset = scene.dataset if len(scene.dataset) == len(fit.dataset) <= 10_000 else fit.dataset
        return self._scored(
            Mistakes, scene, fit, dataset, lambda: Mistakes.of(scene.classifier(fit), dataset, fit)
        )

    def number_errors(self, scene: Scene, fit: Fit) -> NumberErrors | None:
        """Return the squared errors at the playhead, if the fit predicts a number."""
        if not fit.part(PredictsNumber):
            return None
        return self._scored(
            NumberErrors, scene, fit, fit.dataset, lambda: NumberErrors.of(scene.regressor(fit), fit)
        )

    def density_scores(self, scene: Scene, fit: Fit) -> DensityScores | None:
        """Return the log likelihoods at the playhead, if the points have no labels."""
        if not fit.dataset.is_unlabelled:
            return None
        return self._scored(
            DensityScores, scene, fit, fit.dataset, lambda: DensityScores.of(scene.predictor(fit), fit)
        )

    def _scored(
        self, kind: type[T], scene: Scene, fit: Fit, dataset: Dataset, score: Callable[[], T]
    ) -> T | None:
        scores: Derived[T] = self._scores[fit.setup.id, kind]
        return scores.get(
            (scene.moment(fit), dataset),
            score,
            work=len(dataset) * fit.predictor.work_per_row,
            subject=scene.subject(fit),
            throttle=scene.throttle,
        )

    def fan(self, scene: Scene, fit: Fit) -> tuple[list[Predictor], bool] | None:
        """Return the refits, and whether their samples were fresh."""
        project, setup, seed = scene.project, scene.project.setup(fit.setup.id), scene.view.resample
        return self.refits[setup.id].get(
            (scene.dataset, setup, seed),
            lambda: refits(project, setup, seed),
            work=float("inf"),
            subject=(scene.subject(fit), scene.dataset.columns),
            patience=1,
        )

    def end_unwanted_refits(self, scene: Scene) -> None:
        for setup_id, samples in self.refits.items():
            if not (scene.shows("fan") and setup_id in scene.fits):
                samples.forget()

    def uncertainty(self, scene: Scene, fit: Fit) -> FitUncertainty | None:
        """Return the uncertainty of a fit's weights. It is found once, so views agree on the draws."""
        if not (fit.part(WeightSpread) and fit.descent):
            return None
        objective = fit.descent.objective
        return self._uncertainties[fit.setup.id].get(
            fit,
            lambda: FitUncertainty(fit, found) if (found := fit.uncertainty()) else None,
            work=(objective.rows + 10 * objective.size) * objective.size**2,
            subject=(scene.subject(fit), objective.size, fit.dataset.columns),
            throttle=scene.throttle,
        )

    def close(self) -> None:
        self.playback.pause()
        self.jobs.close()
