"""One frozen snapshot of all that the views draw."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.data.dataset import Dataset
from workbench.core.geometry.axes import Axes
from workbench.core.geometry.projection import ProjectedAxes, kind_shown
from workbench.core.models.classifier import Classifier
from workbench.core.models.fitting import Fit, Unfit
from workbench.core.models.parts.descent import Descent, Trajectory
from workbench.core.models.parts.timeline import Pace, Timeline
from workbench.core.models.predictor import Part, Predictor
from workbench.core.models.regressor import Regressor
from workbench.core.models.setup import Setup
from workbench.core.optimizers.run import Waypoint
from workbench.core.project.comparing import leading_timeline, pace_kept, short_titles, step_beside, titles
from workbench.core.project.project import Project
from workbench.core.project.view import Projection, View
from workbench.core.settings import Kind
from workbench.core.wording import listing
from workbench.live.state.asking import Asking
from workbench.live.state.veil import Veil

FITTING = "Fitting…"

_titles, _short_titles = lru_cache(maxsize=4)(titles), lru_cache(maxsize=4)(short_titles)


def is_result_of(result: Fit | Unfit, dataset: Dataset, setup: Setup) -> bool:
    return result.dataset is dataset and is_same_problem(result.setup, setup)


def is_same_problem(one: Setup, other: Setup) -> bool:
    """Return whether two setups differ at most in name, which needs no new fit."""
    return one is other or replace(one, name=other.name) == other


@dataclass(frozen=True, eq=False)
class Scene:
    project: Project
    view: View
    results: Mapping[int, Fit | Unfit]  # By setup id.
    selection: Ints
    table_number: int
    in_gesture: bool
    lifted: Ints | None  # Ids of rows in motion. All others are as in `resting`.
    resting: Dataset
    overdue: frozenset[int] = frozenset()  # Setups whose results have been out of date for over a moment.
    alone: int | None = None  # The id of the one setup that a plot shows, when plots stand side by side.
    projected: ProjectedAxes | None = None  # In place of the columns, within a data plot that has them.
    asking: Asking | None = None
    veil: Veil | None = None  # The results obey it already. Only what fits by itself needs to ask.
    offered: Mapping[str, tuple[Kind, ...]] = field(default_factory=dict)  # By a student's file, by path.
    step_tab: str = ""  # The tab that the lesson's step was written with.

    @property
    def dataset(self) -> Dataset:
        return self.project.dataset

    @cached_property
    def setup(self) -> Setup:
        return self.project.setup(self.view.setup if self.alone is None else self.alone)

    @cached_property
    def axes(self) -> Axes:
        chosen = self.project.setup(self.view.setup)
        return self.projected or Axes.of(self.dataset, self.view, chosen.features)

    @cached_property
    def projection(self) -> Projection:
        """The data plot's kind of axes, which is the columns where the view's wish cannot be met."""
        return kind_shown(self.view.projection, self.fit)

    @cached_property
    def fits(self) -> dict[int, Fit]:
        """The fits that are about this table, by setup id in the project's order."""
        found = ((setup.id, self.results.get(setup.id)) for setup in self.project.setups)
        return {
            setup_id: result
            for setup_id, result in found
            if isinstance(result, Fit)
            and result.dataset.columns == self.dataset.columns
            and len(result.dataset.classes) <= len(self.dataset.classes)
            and result.dataset.labels.multilabel == self.dataset.labels.multilabel
        }

    @property
    def fit(self) -> Fit | None:
        return self.fits.get(self.setup.id)

    def is_current(self, result: Fit | Unfit) -> bool:
        """Return whether a result was made from the data and the setup as they now stand."""
        return is_result_of(result, self.dataset, self.project.setup(result.setup.id))

    def is_cut_short(self, fit: Fit) -> bool:
        """Return whether a run is shown unfinished because the edits come faster than it can end."""
        return fit.outcome == "running" and (self.in_gesture or not self.is_current(fit))

    def subject(self, fit: Fit) -> object:
        """Return a subject for `Derived.get`, so that one model's value never stands in for another's."""
        return self.table_number, fit.setup.id, fit.setup.model.kind

    @cached_property
    def unequal_rows(self) -> str:
        """The models' numbers of rows in words, if they skip different ones, and otherwise ""."""
        trainings = [fit.training for fit in self.fits.values()]
        if len(trainings) < 2 or not any(training.skipped for training in trainings):
            return ""
        skipped = [training.dataset.ids[~training.usable] for training in trainings]
        if all(np.array_equal(skipped[0], other) for other in skipped[1:]):
            return ""
        train = [len(training.values) for training in trainings]
        held_out = [np.count_nonzero(one.usable) - len(one.values) for one in trainings]
        return listing(
            " against ".join(f"{amount:,}" for amount in amounts) + words
            for amounts, words in ((train, " in training"), (held_out, " held out"))
            if any(amounts)
        )

    @property
    def why_no_fit(self) -> str:
        result = self.results.get(self.setup.id)
        return result.reason.message if isinstance(result, Unfit) else FITTING

    @property
    def is_settled(self) -> bool:
        """True if this is a moment at which axes may move."""
        return not self.in_gesture and all(
            fit.checked or fit.outcome == "running" for fit in self.fits.values()
        )

    @property
    def overlaid_fits(self) -> list[Fit]:
        return [fit for setup_id, fit in self.fits.items() if self.alone in (None, setup_id)]

    @property
    def panels(self) -> list[int | None]:
        """The id of the setup that each data plot shows alone, or [None] for one plot of them all."""
        ids: list[int | None] = [setup.id for setup in self.project.setups]
        return ids if self.view.side_by_side and len(ids) > 1 else [None]

    @property
    def titles(self) -> Mapping[int, str]:
        return _titles(self.project.setups)

    @property
    def short_titles(self) -> Mapping[int, str]:
        return _short_titles(self.project.setups)

    @cached_property
    def timelines(self) -> list[Timeline]:
        return [timeline for fit in self.fits.values() if (timeline := fit.timeline)]

    @cached_property
    def pace(self) -> Pace:
        """The view's pace, if every timeline can keep it."""
        return pace_kept(self.timelines, self.view.pace)

    @cached_property
    def leader(self) -> Timeline | None:
        return leading_timeline(self.timelines, self.pace)

    @property
    def throttle(self) -> float:
        """The `throttle` for `Derived.get`. In a gesture, work other than the boundary gets little time.

        It gets less still beside several models, whose results take more of each frame.
        """
        return (8.0 if len(self.project.setups) < 3 else 16.0) if self.in_gesture else 0.0

    def has_open(self, tab: str) -> bool:
        return self.view.tab == tab and "details" in self.view.panes

    @property
    def opens_step(self) -> bool:
        is_hidden = self.veil and self.veil.hides_layer("step")
        # The view keeps its tab even while the chosen model does not offer it.
        has_tab = self.has_open("step") and self.project.setup(self.view.setup).offers(Trajectory)
        return self.shows("step") or (has_tab and not is_hidden)

    def step(self, fit: Fit) -> int | None:
        """Return where the playhead is on a fit's own timeline. None is the end."""
        if self.view.step is None or not ((timeline := fit.timeline) and self.leader):
            return None
        return step_beside(timeline, self.leader, self.view.step, self.pace)

    def index(self, fit: Fit) -> int:
        return timeline.index_at(self.step(fit)) if (timeline := fit.timeline) else 0

    def waypoint(self, fit: Fit) -> Waypoint:
        return fit.need(Descent).waypoint(self.step(fit))

    def predictor(self, fit: Fit) -> Predictor:
        """Return what the fit has learned at the playhead."""
        return fit.at(self.step(fit))

    def classifier(self, fit: Fit) -> Classifier:
        return Classifier.required(self.predictor(fit))

    def regressor(self, fit: Fit) -> Regressor:
        return Regressor.required(self.predictor(fit))

    def offers(self, kind: type[Part] | None) -> bool:
        """Return whether the chosen model's fits to this data can have the part."""
        if (known := self._offers.get(kind)) is None:
            known = self._offers[kind] = self.setup.offers_on(self.dataset, kind)
        return known

    @cached_property
    def _offers(self) -> dict[type[Part] | None, bool]:
        """Tabs and menus ask hundreds of times a frame."""
        return {}

    def moment(self, fit: Fit) -> tuple[Predictor, int]:
        """Return a key that is equal for two scenes exactly when `predictor` gives the same."""
        return fit.predictor, self.index(fit)

    def shows(self, layer: str) -> bool:
        return layer in self.view.layers and not (self.veil and self.veil.hides_layer(layer))
