"""From a source and the options that say how to read it, to a project."""

import os
from dataclasses import dataclass, fields, replace
from typing import Self

from workbench.cli.applying import apply_to_split
from workbench.cli.options import SPLIT_OPTIONS, Options, Spell
from workbench.cli.usage import UsageError
from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.fitting import Fit
from workbench.core.project import Project, Setup, Split
from workbench.core.settings import changed
from workbench.core.wording import listing
from workbench.files import tables
from workbench.files.tables import Choices, ReadOptions, Table

LAYOUT_OPTIONS = tuple(field.name for field in fields(ReadOptions))
CHOICE_OPTIONS = tuple(field.name for field in fields(Choices))
SOURCE_OPTIONS = (*LAYOUT_OPTIONS, *CHOICE_OPTIONS, *SPLIT_OPTIONS, "test")
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True)
class Reading:
    """What the user said about a source, checked before any file is opened."""

    layout: ReadOptions
    choices: Choices
    split: Split

    @classmethod
    def of(cls, options: Options, spell: Spell) -> Self:
        told = {name: options[name] for name in LAYOUT_OPTIONS if name in options}
        if "separator" in told:
            told["separator"] = _SEPARATORS.get(told["separator"], told["separator"])
        try:
            layout = ReadOptions(**told)
        except WorkbenchError as error:
            raise UsageError(str(error)) from None
        split = apply_to_split(Split(), options, spell)
        if split.fraction and "test" in options:
            raise UsageError(f"{spell('holdout', split.fraction)} cannot be combined with a test table.")
        chosen = {name: options[name] for name in CHOICE_OPTIONS if name in options}
        chosen |= {name: tuple(value) for name, value in chosen.items() if isinstance(value, list)}
        return cls(layout, Choices(**chosen), split)

    def open(self, path: str | os.PathLike[str], test: str | os.PathLike[str] | None = None) -> "Source":
        table = tables.load_table(path, self.layout)
        return self.source(table, None if test is None else self.other_table(test))

    def other_table(self, path: str | os.PathLike[str]) -> Table:
        """Rows to test on or to predict."""
        return tables.load_table(path, replace(self.layout, sheet=None))

    def source(self, table: Table, test: Table | None = None) -> "Source":
        dataset = tables.to_dataset(table, self.choices)
        if test is not None:
            dataset = tables.with_test_rows(dataset, test, table, self.choices)
        if self.split.fraction:
            dataset = self.split.apply(dataset)
            if not dataset.held_out.any():
                raise WorkbenchError(f"A share of {self.split.fraction:g} holds out no row of any class.")
        return Source(Project(dataset, split=self.split), table)


@dataclass(frozen=True)
class Source:
    project: Project
    table: Table  # Columns are numbered as they stand here.

    def with_log(self, setup: Setup, options: Options) -> Setup:
        if "log" not in options:
            return setup
        names = tuple(dict.fromkeys(self.table.resolve(options["log"])))
        used = setup.features.columns or self.project.dataset.column_names
        for name in names:
            if name not in used:
                raise WorkbenchError(
                    f"The log of “{name}” is asked for, but the columns in use are {listing(used, 40)}."
                )
        return changed(setup, {"features.log": names})

    def rows_to_predict(self, table: Table, fit: Fit) -> Floats:
        used = [fit.dataset.columns[index].name for index in fit.training.used]
        return tables.rows_to_predict(table, fit.dataset, used, self.table)
