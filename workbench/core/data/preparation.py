"""The record of how a table was prepared: its rules and formulas, and what they found."""

from dataclasses import dataclass

from workbench.core.wording import listing, number

MAX_DERIVED = 100


@dataclass(frozen=True)
class AppliedFormula:
    """A formula, with the statistics that it took when it was applied."""

    text: str
    constants: tuple[tuple[str, float], ...] = ()  # Its means, medians and deviations, by their text.

    @property
    def remark(self) -> str:
        """Its constants in words, or "" if it has none."""
        return listing(f"{text} is {number(value, 10)}" for text, value in self.constants)


@dataclass(frozen=True)
class Preparation:
    where: AppliedFormula | None = None
    derived: tuple[tuple[str, AppliedFormula], ...] = ()  # Each is a column or the label, by name.
    holdout_where: AppliedFormula | None = None
    features: tuple[str, ...] | None = None  # The columns that a model uses unless told. None is all.
    skipped: tuple[tuple[int, str], ...] = ()  # The rows that are set aside, as in `Dataset.skipped`.

    @property
    def formulas(self) -> list[AppliedFormula]:
        """The rules and formulas, in the order in which they are applied."""
        steps = (self.where, *(formula for _, formula in self.derived), self.holdout_where)
        return [formula for formula in steps if formula]

    @property
    def derived_names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.derived)

    @property
    def notes(self) -> list[str]:
        """A sentence for each step."""
        steps = [
            ("Rows are kept where ", self.where),
            *((f"{name} = ", formula) for name, formula in self.derived),
            ("Rows are held out where ", self.holdout_where),
        ]
        return [
            f"{lead}{formula.text}{formula.remark and '; ' + formula.remark}."
            for lead, formula in steps
            if formula
        ]
