"""The settings of the chosen model: a section each for the model, its features and its optimizer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtWidgets import QWidget

from workbench.core.models.base import Model
from workbench.core.models.descending import first_weights
from workbench.core.models.parts.neurons import HiddenLayer
from workbench.core.models.parts.timeline import Timeline
from workbench.core.optimizers.base import Optimizer
from workbench.core.project.comparing import with_seed, with_start
from workbench.core.project.editing import with_model_kind
from workbench.core.project.history import History
from workbench.core.project.presets import presets_of, without_presets
from workbench.core.project.project import Presets
from workbench.core.settings import changed
from workbench.live.state.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.controls.widgets import button, column, frame, label, row, set_shown
from workbench.ui.forms.entries import Entry, entries_of
from workbench.ui.forms.form import Form
from workbench.ui.panels.formula_line import FormulaLine

SECTIONS = ("Model", "Features", "Optimizer")
# From the airiest: the gap between rows, and whether the formula is shown.
_PACKINGS = ((4, True), (2, True), (1, True), (2, False), (1, False))


def _section_of(entry: Entry) -> str:
    is_start = entry.path.startswith("model.start") and entry.owner.optimizer is not None
    if is_start or entry.path.startswith("model.optimizer"):
        return "Optimizer"
    return "Model" if entry.path.startswith("model") else "Features"


def _is_plain_start(entry: Entry) -> bool:
    """Return whether this is a start that has no seed. One that replaces a seed takes the seed's row."""
    return entry.name == "start" and entry.owner.start_seed is None


class SetupEditor:
    """Applies a form's values to the chosen setup."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._document = workspace, workspace.document
        # To come back to after a model without an optimizer. Each step of a lesson has its own history.
        self._earlier: WeakKeyDictionary[History, dict[int, tuple[Model, Presets]]] = WeakKeyDictionary()

    def __call__(self, entry: Entry, value: object) -> None:
        document, setup = self._document, self._document.setup
        if entry.path == "model" and isinstance(value, Model):
            self.use_model(value)
        elif entry.path == "model.optimizer" and isinstance(value, Optimizer):
            self.use_optimizer(value)
        elif entry.path == "model.start" and (value is None or isinstance(value, tuple)):
            document.edit("Change the start", with_start(document.project, setup, value))
        elif entry.path == "model.start_seed" and isinstance(value, int):
            self.use_seed(value)
        # A row can lag a frame behind.
        elif entry.key in {offered.key for offered in entries_of(setup, document.dataset)}:
            document.edit_setup(f"Change {entry.spec.title}", {entry.path: value})

    def use_model(self, model: Model, settings: Mapping[str, object] | None = None) -> None:
        """Change the kind of model, and in the same edit any of its settings."""
        document, setup = self._document, self._document.setup
        remembered, presets = self._earlier.setdefault(document.history, {}), presets_of(document.project)
        if setup.model.optimizer:
            remembered[setup.id] = setup.model, presets
        earlier, its_presets = remembered.get(setup.id, (None, presets))
        if earlier and not presets:  # A table may have been opened since.
            earlier = without_presets(earlier, its_presets, "model.")
        new = setup if model.title == setup.model.title else with_model_kind(setup, model, earlier)
        if settings:
            new = replace(new, model=changed(new.model, settings))
            # Adam, for one, cannot fit a lasso.
            if new.model.optimizer and new.model.objection(new.model.optimizer):
                new = changed(new, {"model.optimizer": model.optimizer})
        document.edit("Change the model", document.project.with_setup(new))
        has_lost_units = setup.offers(HiddenLayer) and not document.setup.offers(HiddenLayer)
        if has_lost_units and document.view.tab == "network" != self._workspace.scene().step_tab:
            document.look(tab="")  # Else the tab would count as asked for, and stay.

    def use_seed(self, seed: int) -> None:
        document = self._document
        if document.setup.model.start_seed is not None:
            document.edit("New start", with_seed(document.project, document.setup, seed))

    def use_optimizer(self, optimizer: Optimizer) -> None:
        """Change the method. Fitting by hand starts at the playhead, and its weights are the next start."""
        scene, changes = self._workspace.scene(), dict[str, object]({"model.optimizer": optimizer})
        if not (model := scene.setup.model).optimizer:
            return
        if (usual := type(model)().optimizer) and optimizer == type(usual)():  # With this model's own rate.
            changes["model.optimizer"] = usual
        if optimizer.is_manual and scene.fit and scene.fit.descent:
            changes["model.start"] = tuple(scene.waypoint(scene.fit).weights.tolist())
        elif scene.setup.is_by_hand:
            changes["model.start"] = first_weights(model)
        self._document.edit_setup("Change the method", changes)
        if scene.setup.is_by_hand != (by_hand := optimizer.is_manual):
            others = tuple(layer for layer in scene.view.layers if layer != "offset")
            self._document.look(layers=(*others, "offset") if by_hand else others)
        if scene.setup.is_by_hand and self._document.setup.offers(Timeline):
            self._workspace.playback.replay()


class Section(QWidget):
    def __init__(self, title: str, workspace: Workspace, apply: Callable[[Entry, object], None]) -> None:
        super().__init__()
        self.form = Form(workspace, apply)
        self.unfolded = False
        self._in_use: set[tuple[str, int]] = set()
        self.more = button(
            "More", f"Show or fold away the rarely used settings of the {title.lower()}.", "link"
        )
        self.more.setAccessibleName(f"More {title.lower()} settings")
        self.more.clicked.connect(lambda: self._fold(workspace))
        heading = label(title, "heading")
        heading.setMinimumHeight(self.more.sizeHint().height())
        self._top = QWidget()
        column(frame("rule"), row(heading, None, self.more), on=self._top, spacing=3)
        self.body = column(self._top, self.form, on=self)
        self.set_gap(_PACKINGS[0][0])

    def set_gap(self, gap: int) -> None:
        self.body.setContentsMargins(0, gap, 0, gap // 2)
        self.body.setSpacing(gap - 1)
        self.form.set_gap(gap)

    def height_with(self, gap: int) -> int:
        return 2 * gap - 1 + gap // 2 + self._top.sizeHint().height() + self.form.height_with(gap)

    def _fold(self, workspace: Workspace) -> None:
        self.unfolded = not self.unfolded
        self._in_use.clear()
        workspace.changed.emit()

    def show_entries(self, found: Sequence[Entry], scene: Scene, *, whole: bool) -> None:
        """Show the settings, and fold away the rare ones that have no effect."""
        self._in_use &= {entry.key for entry in found}
        self._in_use |= {e.key for e in found if e.spec.rare and not e.is_default and not _is_plain_start(e)}
        plain_plane = len(scene.dataset.columns) <= 2 and scene.setup.features.columns is None
        folded = [
            e
            for e in found
            if (e.spec.rare and e.key not in self._in_use) or (e.name == "columns" and plain_plane)
        ]
        if whole or len(folded) == len(found):  # A heading needs something under it.
            folded = []
        self.form.show_entries([entry for entry in found if self.unfolded or entry not in folded], scene)
        self.more.setText("Less" if self.unfolded else "More")
        set_shown(self.more, bool(folded) or self.unfolded)
        set_shown(self._top, not whole)
        set_shown(self, bool(found))


class SetupPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.editor = SetupEditor(workspace)
        self.sections = {title: Section(title, workspace, self.editor) for title in SECTIONS}
        self._shown: object = None
        self.only: Sequence[str] | None = None  # The paths of the settings to offer, if not all.
        self.formula, self._packing = FormulaLine(workspace), _PACKINGS[0]
        self.sections["Model"].body.addWidget(self.formula)
        column(*self.sections.values(), on=self, spacing=0)

    def pack_into(self, room: int) -> None:
        """Fit the panel into a height: close the rows up, then drop the formula. Unfolded rows may scroll."""
        shown = [section for section in self.sections.values() if not section.isHidden()]
        if self.only is not None or any(section.unfolded for section in shown):
            return

        def height(gap: int, has_formula: bool) -> int:
            formula = self.formula.minimumSizeHint().height() + gap - 1
            return sum(section.height_with(gap) for section in shown) + has_formula * formula

        # If nothing helps, it scrolls with the formula in it.
        packing = next((tried for tried in _PACKINGS if height(*tried) <= room), _PACKINGS[1])
        if packing != self._packing:
            self._packing = gap, has_formula = packing
            set_shown(self.formula, has_formula)
            for section in self.sections.values():
                section.set_gap(gap)

    def show_scene(self, scene: Scene) -> None:
        self.formula.show_scene(scene)
        dataset, unfolded = scene.dataset, [section.unfolded for section in self.sections.values()]
        only = self.only
        table = (dataset.columns, dataset.classes, dataset.labels.counts.tolist(), dataset.labels.multilabel)
        fitted_rows = scene.fit and [np.count_nonzero(members) for members in scene.fit.training.membership]
        rows = (dataset.gappy_columns, scene.project.split, fitted_rows)
        if (state := (scene.setup, table, rows, scene.axes, scene.offered, unfolded, only)) != self._shown:
            self._shown = state
            set_shown(self.formula, only is None and self._packing[1])
            found = [
                entry for entry in entries_of(scene.setup, dataset) if only is None or entry.path in only
            ]
            for title, section in self.sections.items():
                section.show_entries(
                    [entry for entry in found if _section_of(entry) == title], scene, whole=only is not None
                )
