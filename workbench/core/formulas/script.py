"""A formula as numpy source. The script has `column` and `levels`, each a dictionary by name."""

from workbench.core.formulas.evaluating import Constants
from workbench.core.formulas.terms import (
    COMPARISONS,
    STATISTICS,
    HasLevel,
    Literal,
    Name,
    Operation,
    Recoded,
    Term,
    is_rule,
)

_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2}
_NEGATION, _ATOM = 3, 4


def truth_source(term: Term, constants: Constants) -> str:
    """Return an expression for an array of booleans."""
    match term:
        case HasLevel():
            return f"column[{term.name!r}] == levels[{term.name!r}].index({term.level!r})"
        case Operation(sign="not"):
            return f"np.logical_not({truth_source(term.parts[0], constants)})"
        case Operation(sign="and" | "or"):
            parts = (f"({truth_source(part, constants)})" for part in term.parts)
            return (" & " if term.sign == "and" else " | ").join(parts)
        case Operation() if term.sign in COMPARISONS:
            return f" {term.sign} ".join(number_source(part, constants) for part in term.parts)
    return f"{number_source(term, constants)} == 1"


def number_source(term: Term, constants: Constants, least: int = 0) -> str:
    """Return an expression for an array of numbers, in brackets if it binds less tightly than `least`."""
    source, precedence = _number(term, constants)
    return source if precedence >= least else f"({source})"


def _number(term: Term, constants: Constants) -> tuple[str, int]:
    if isinstance(term, HasLevel) or is_rule(term):
        return f"1.0 * ({truth_source(term, constants)})", _PRECEDENCE["*"]
    match term:
        case Literal():
            return repr(term.value), _ATOM
        case Recoded():
            return f"np.take({list(term.numbers)}, np.nan_to_num(column[{term.name!r}]).astype(int))", _ATOM
        case Name():
            return f"column[{term.name!r}]", _ATOM
        case Operation() if term.sign in STATISTICS:
            return repr(constants[term.text]), _NEGATION
        case Operation(sign="-", parts=(part,)):
            return f"-{number_source(part, constants, _ATOM)}", _NEGATION
        case Operation(sign="sigmoid", parts=(part,)):
            return f"np.exp(-np.logaddexp(0, -{number_source(part, constants, _ATOM)}))", _ATOM
        case Operation(sign="**", parts=(left, right)):  # Python's ** could give a complex number.
            return f"np.power({number_source(left, constants)}, {number_source(right, constants)})", _ATOM
        case Operation(parts=(left, right)):
            own = _PRECEDENCE[term.sign]
            sides = number_source(left, constants, own), number_source(right, constants, own + 1)
            return f" {term.sign} ".join(sides), own
    assert isinstance(term, Operation)
    return f"np.{term.sign}({number_source(term.parts[0], constants)})", _ATOM
