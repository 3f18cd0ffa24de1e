"""The steps that prepare the table, as a list that can be changed. It follows the project, and so undo."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QFormLayout, QPushButton, QScrollArea, QToolButton, QWidget

from workbench.core.data.dataset import Dataset
from workbench.core.data.deriving import variables_of
from workbench.core.data.preparation import Formula
from workbench.core.errors import WorkbenchError
from workbench.core.formulas.reading import read_definition, spelled_name
from workbench.core.project.editing import with_classes_swapped
from workbench.core.project.preparing import Recipe, with_reference
from workbench.core.project.project import Project
from workbench.core.wording import count, listing, number
from workbench.live.workspace import Workspace
from workbench.ui.controls.actions import Actions
from workbench.ui.controls.widgets import (
    Choice,
    action_button,
    button,
    column,
    described,
    label,
    row,
    set_shown,
)
from workbench.ui.dialogs.step_field import Describe, StepField

_LANGUAGE = (
    "A formula has numbers, columns, 'words', brackets, + − * / ^, == != < <= > >=, and, or, not, "
    "and the functions log, exp, sqrt, abs, sigmoid, mean, median and sd."
)
_FIRST_VALUES = 5


class PreparingDialog(QDialog):
    requested = Signal(str, object)  # The edit's name, and its recipe.

    def __init__(self, workspace: Workspace, actions: Actions, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Prepare the table")
        self._workspace, self._document = workspace, workspace.document
        self._shown: Dataset | None = None
        self.where = self._step("Keep rows where", "Only the rows that meet this rule are kept.", "every row")
        self.holdout = self._step(
            "Hold out where", "The rows that meet this rule are kept from training, to test on.", "no rule"
        )
        self.holdout.line.addWidget(action_button(actions["hold out selection"], "link"))
        self.derived: list[StepField] = []  # The last is empty, and adds a column.
        self.label_links: list[QToolButton] = []
        self._derived = column(spacing=4)
        self.label_box = Choice(
            "Label", "The column that holds each row’s class. The old one becomes a column."
        )
        self.label_box.picked.connect(self._set_label)
        self.positive = Choice(
            "Positive class", "The class that recall, precision and the threshold are about."
        )
        self.positive.picked.connect(self._set_positive)
        self._positive_caption = label("Positive class")
        self.category = Choice("Category", "A column of categories.")
        self.category.picked.connect(lambda: self._offer_levels())
        self.reference = Choice(
            "Reference level", "The level with no weight, to which the others are compared."
        )
        self.reference.picked.connect(self._set_reference)
        for box in self.label_box, self.positive, self.category, self.reference:
            box.setMinimumWidth(150)

        content = QWidget()
        self._form = form = QFormLayout(content, horizontalSpacing=12, verticalSpacing=8)
        self._references = row(self.category, self.reference, None, spacing=8)
        form.addRow("Keep rows where", self.where)
        form.addRow("New columns", self._derived)
        form.addRow("Label", row(self.label_box, 8, self._positive_caption, self.positive, None, spacing=8))
        form.addRow("Reference level", self._references)
        form.addRow("Hold out where", self.holdout)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setWidget(content)
        close = described(QPushButton("Close", autoDefault=False), "Close", "The steps stay as they are.")
        close.clicked.connect(self.close)
        foot = row((label(_LANGUAGE, "muted", wrap=True), 1), close, margins=(10, 0, 10, 0), spacing=16)
        column((scroller, 1), foot, on=self, margins=(4, 6, 4, 10), spacing=6)
        self.addActions([actions[name] for name in ("undo", "redo", "save")])
        self.resize(680, 390)
        self._document.edited.connect(self._follow)

    def present(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()
        self._follow()
        (self.where if self._document.dataset.labels.name else self.derived[-1]).field.setFocus()

    def _step(self, title: str, about: str, example: str, *, defines: bool = False) -> StepField:
        made = StepField(self._workspace, title, about, example, defines=defines)
        made.requested.connect(partial(self.requested.emit, "Prepare the table"))
        return made

    def _follow(self) -> None:
        dataset = self._document.dataset
        if not self.isVisible() or self._document.in_gesture or dataset is self._shown:
            return
        self._shown, recipe = dataset, Recipe.of(dataset)
        self.where.show_step(recipe.where, lambda text: replace(recipe, where=text), lambda _: _kept)
        self.holdout.show_step(
            recipe.holdout_where, lambda text: replace(recipe, holdout_where=text), lambda _: _held_out
        )
        self._show_derived(dataset, recipe)
        levels = variables_of(dataset.take(np.arange(0))).levels
        derived = dataset.preparation.derived_names
        self.holdout.field.columns = levels
        for place, step in (0, self.where), *enumerate(self.derived):
            step.field.columns = {name: kind for name, kind in levels.items() if name not in derived[place:]}

        labels = dataset.labels
        present = {None: listing(labels.names, 3) or "none yet"}
        self.label_box.offer(present | {name: name for name in dataset.column_names}, None)
        self.positive.offer(
            {name: name for name in labels.classes}, labels.classes[-1:] and labels.classes[-1]
        )
        for part in self.positive, self._positive_caption:
            set_shown(part, len(labels.classes) == 2 and not labels.multilabel)
        categories = {c.name: c.name for c in dataset.columns if c.categorical and not c.word_in}
        chosen = [self.category.currentData(), *(c.name for c in dataset.columns if c.reference), *categories]
        self.category.offer(categories, next((name for name in chosen if name in categories), None))
        self._form.setRowVisible(self._references, bool(categories))
        self._offer_levels()

    def _show_derived(self, dataset: Dataset, recipe: Recipe) -> None:
        while len(self.derived) <= len(recipe.derived):
            self._add_derived()
        while len(self.derived) > len(recipe.derived) + 1:
            self.label_links.pop()
            self.derived.pop().deleteLater()
        names = dataset.preparation.derived_names
        for place, step in enumerate(self.derived):
            text = recipe.derived[place] if place < len(names) else ""
            step.show_step(text, partial(_with_derived, recipe, place), _describing_column)
            values = (
                dataset.values[:, dataset.index_of(names[place])]
                if names[place:] and names[place] in dataset.column_names
                else None
            )
            set_shown(self.label_links[place], values is not None and _is_whole(values))
        numeric = next((c.name for c in dataset.columns if not c.categorical), "x")
        self.derived[-1].field.setPlaceholderText(
            f"high = {spelled_name(numeric)} > median({spelled_name(numeric)})"
        )

    def _add_derived(self) -> None:
        place, about = (
            len(self.derived),
            "A name, an equals sign and a formula. It can use the columns above it.",
        )
        step = self._step("New column", about, "", defines=True)
        link = button("Use as label", "Make this column the label.", "link")
        link.clicked.connect(lambda: self._set_label(self._document.dataset.preparation.derived_names[place]))
        step.line.insertWidget(1, link)
        self._derived.addWidget(step)
        self.setTabOrder((self.derived[-1].remove if self.derived else self.where.remove), step.field)
        self.derived.append(step)
        self.label_links.append(link)

    def _offer_levels(self) -> None:
        dataset, name = self._document.dataset, self.category.currentData()
        if name in dataset.column_names:
            chosen = dataset.columns[dataset.index_of(name)]
            levels = {None: "its first level"} | {level: level for level in chosen.levels or ()}
            self.reference.offer(levels, chosen.reference)

    def _set_label(self, name: str | None) -> None:
        if name is not None:
            self.label_box.setCurrentIndex(0)  # It follows the project, which may refuse.
            self.requested.emit("Change the label", replace(Recipe.of(self._document.dataset), label=name))

    def _set_positive(self, name: str) -> None:
        if name != (dataset := self._document.dataset).classes[1]:
            self._edit("Change the positive class", lambda: with_classes_swapped(dataset), is_new=True)

    def _set_reference(self, level: str | None) -> None:
        dataset, name = self._document.dataset, self.category.currentData()
        self._edit("Change a reference level", lambda: with_reference(dataset, name, level), is_new=False)

    def _edit(self, text: str, make: Callable[[], Dataset], *, is_new: bool) -> None:
        document = self._document
        try:
            project, view = replace(document.project, dataset=make()), document.view
            document.edit(text, replace(project, generator=None) if is_new else project, new_table=is_new)
            document.look(shown=view.shown, window=view.window, equal_aspect=view.equal_aspect)
        except WorkbenchError as error:
            self._workspace.warn(str(error))
        self._shown = None
        self._follow()


def _with_derived(recipe: Recipe, place: int, text: str) -> Recipe:
    """Return the recipe with this formula in that place. A label that is renamed stays the label."""
    derived = (*recipe.derived[:place], *filter(None, [text]), *recipe.derived[place + 1 :])
    was_label = any(name == recipe.label for name, _ in recipe.definitions()[place : place + 1])
    if was_label and not text:
        raise WorkbenchError(f"“{recipe.label}” is the label. Choose another label first.")
    return replace(recipe, derived=derived, label=read_definition(text)[0] if was_label else recipe.label)


def _is_whole(values: np.typing.NDArray[np.float64]) -> bool:
    return not (np.floor(values[:1_000]) < values[:1_000]).any()


def _with_remark(text: str, formula: Formula | None) -> str:
    return f"{text}; {formula.remark}." if formula and formula.remark else f"{text}."


def _kept(project: Project) -> str:
    rows, aside = len(project.dataset), 0 if project.set_aside is None else len(project.set_aside)
    return _with_remark(
        f"{rows:,} of {count(rows + aside, 'row')} are kept", project.dataset.preparation.where
    )


def _held_out(project: Project) -> str:
    dataset, held = project.dataset, int(project.dataset.held_out.sum())
    text = f"{count(held, 'row')} held out, and {len(dataset) - held:,} to train on"
    return _with_remark(text, dataset.preparation.holdout_where)


def _describing_column(text: str) -> Describe:
    return partial(_first_values, read_definition(text)[0])


def _first_values(name: str, project: Project) -> str:
    dataset = project.dataset
    if name in dataset.column_names:
        values = dataset.values[:, dataset.index_of(name)]
    else:
        values = np.array(dataset.classes, dtype=float)[dataset.labels.codes]
    first = ", ".join("missing" if np.isnan(value) else number(value) for value in values[:_FIRST_VALUES])
    text, known = first + ", …" * (len(values) > _FIRST_VALUES), values[~np.isnan(values)]
    if ((known == 0) | (known == 1)).all():
        text += f"  True in {int(known.sum()):,} of {count(len(values), 'row')}"
    else:
        text += f"  From {number(known.min())} to {number(known.max())}"
    if len(known) < len(values):
        text += f", and missing in {len(values) - len(known):,}"
    return _with_remark(text, dict(dataset.preparation.derived)[name])
