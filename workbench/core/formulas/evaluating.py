"""Works a formula out for every row of a table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from workbench.core.arrays import Bools, Floats, looked_up
from workbench.core.errors import WorkbenchError
from workbench.core.formulas.binding import Levels, bound
from workbench.core.formulas.reading import read_formula
from workbench.core.formulas.terms import (
    LOGIC,
    STATISTICS,
    HasLevel,
    Literal,
    Name,
    Operation,
    Recoded,
    Term,
    names_in_term,
    walk,
)
from workbench.core.interrupt import checkpoint
from workbench.core.wording import count, listing, number

Constants = Mapping[str, float]  # The value of each statistic, by its text.

_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "**": np.power},
    **{"==": np.equal, "!=": np.not_equal},
    **{"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal},
    **{"log": np.log, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs},
    "sigmoid": lambda x: np.exp(-np.logaddexp(0, -x)),
}
_STATISTICS: dict[str, Callable[[Floats], Any]] = {
    "mean": np.mean,
    "median": np.median,
    "sd": lambda values: np.std(values, ddof=1),
}


@dataclass(frozen=True, eq=False)
class Variables:
    """The columns that a formula may name. A category's values are indices into its levels."""

    rows: int
    values: dict[str, Floats]
    levels: dict[str, tuple[str, ...] | None]

    def take(self, rows: Bools) -> Self:
        if rows.all():
            return self
        values = {name: column[rows] for name, column in self.values.items()}
        return type(self)(int(rows.sum()), values, self.levels)

    def adding(self, name: str, values: Floats) -> Self:
        return type(self)(self.rows, self.values | {name: values}, self.levels | {name: None})


def term_of(text: str, levels: Levels) -> Term:
    return bound(read_formula(text), levels)


def constants_of(text: str, variables: Variables) -> Constants:
    """Return the formula's means, medians and deviations over these rows, less the missing values."""
    constants: dict[str, float] = {}
    for term in walk(term_of(text, variables.levels)):
        if isinstance(term, Operation) and term.sign in STATISTICS:
            values = _Evaluation(term.parts[0], variables, constants, strict=True).result()
            known = values[~np.isnan(values)]
            if len(known) < (2 if term.sign == "sd" else 1):
                raise WorkbenchError(f"“{term.text}” cannot be taken of {count(len(known), 'value')}.")
            with np.errstate(all="ignore"):
                constants[term.text] = float(_STATISTICS[term.sign](known))
            if not np.isfinite(constants[term.text]):
                raise WorkbenchError(f"“{term.text}” is too large to compute with.")
    return constants


def evaluate(text: str, variables: Variables, constants: Constants, *, strict: bool = True) -> Floats:
    """Return a value for each row, or NaN where a cell that it needs is missing.

    A value such as log(0) raises a `WorkbenchError` if `strict`, and is otherwise missing too.
    """
    return _Evaluation(term_of(text, variables.levels), variables, constants, strict=strict).result()


def rows_meeting(text: str, variables: Variables, constants: Constants, *, strict: bool = True) -> Bools:
    """Return which rows meet a rule. A missing result does not."""
    term = term_of(text, variables.levels)
    evaluation = _Evaluation(term, variables, constants, strict=strict)
    return evaluation.truth(term, ~evaluation.missing) & ~evaluation.missing


class _Evaluation:
    """One formula on one table. Faults count only in the `live` rows, whose result still depends on them."""

    def __init__(self, term: Term, variables: Variables, constants: Constants, *, strict: bool) -> None:
        self._term, self._variables, self._constants, self._strict = term, variables, constants, strict
        self.missing = np.zeros(variables.rows, dtype=bool)
        for name in names_in_term(term, into_statistics=False):
            self.missing |= ~np.isfinite(variables.values[name])

    def result(self) -> Floats:
        values = self._value(self._term, ~self.missing)
        return np.where(self.missing, np.nan, values + 0.0)

    def truth(self, term: Term, live: Bools) -> Bools:
        values = self._value(term, live)
        self._fail(live & (values != 0) & (values != 1), term, "is neither true nor false")
        return np.asarray(values == 1)

    def _value(self, term: Term, live: Bools) -> Floats:
        checkpoint()
        variables = self._variables
        match term:
            case Literal():
                return np.full(variables.rows, term.value)
            case HasLevel():
                code = (variables.levels[term.name] or ()).index(term.level)
                return np.asarray(variables.values[term.name] == code, dtype=float)
            case Recoded():
                return looked_up(variables.values[term.name], term.numbers)
            case Name():
                return variables.values[term.name]
        assert isinstance(term, Operation)
        if term.sign in STATISTICS:
            if term.text not in self._constants:
                raise WorkbenchError(f"“{term.text}” has no rows to be taken over.")
            return np.full(variables.rows, self._constants[term.text])
        if term.sign in LOGIC:
            return self._logic(term, live).astype(float)
        parts = [self._value(part, live) for part in term.parts]
        if term.sign == "-" and len(parts) == 1:
            return -parts[0]
        with np.errstate(all="ignore"):
            values = np.asarray(_OPERATIONS[term.sign](*parts), dtype=float)
        self._fail(live & ~np.isfinite(values), term, "has no finite value")
        return values

    def _logic(self, term: Operation, live: Bools) -> Bools:
        if term.sign == "not":
            return ~self.truth(term.parts[0], live)
        goes_on, undecided = term.sign == "and", np.ones(len(live), dtype=bool)
        for part in term.parts:  # So x > 0 and log(x) > 1 is sound.
            undecided &= self.truth(part, live & undecided) == goes_on
        return undecided if goes_on else ~undecided

    def _fail(self, rows: Bools, term: Term, fault: str) -> None:
        if not self._strict:
            self.missing |= rows
        elif rows.any():
            names = names_in_term(term, into_statistics=False)
            cells = listing((f"{name} is {self._cell(name, int(rows.argmax()))}" for name in names), 3)
            place = f" in {count(int(rows.sum()), 'row')}, as where {cells}" if names else ""
            raise WorkbenchError(f"“{term.text}” {fault}{place}.")

    def _cell(self, name: str, row: int) -> str:
        value, levels = self._variables.values[name][row], self._variables.levels[name]
        return number(value) if levels is None else levels[int(value)]
