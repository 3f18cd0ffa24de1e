"""The parts of a formula that has been read."""

from collections.abc import Iterator
from dataclasses import dataclass

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
LOGIC = ("and", "or", "not")
FUNCTIONS = ("log", "exp", "sqrt", "abs", "sigmoid")
STATISTICS = ("mean", "median", "sd")


@dataclass(frozen=True)
class Term:
    text: str  # As it was typed.


@dataclass(frozen=True)
class Literal(Term):
    value: float


@dataclass(frozen=True)
class Word(Term):
    """Text in quotes, which stands for a level of a category."""

    word: str


@dataclass(frozen=True)
class Name(Term):
    name: str


@dataclass(frozen=True)
class Recoded(Name):
    """A column of categories, with the number that each of its levels stands for."""

    numbers: tuple[float, ...]


@dataclass(frozen=True)
class HasLevel(Name):
    """Whether a column of categories has this level."""

    level: str


@dataclass(frozen=True)
class Operation(Term):
    """An operator or a function. A minus with one part is a negation."""

    sign: str
    parts: tuple[Term, ...]


def walk(term: Term, *, into_statistics: bool = True) -> Iterator[Term]:
    """Yield the terms within this one, each before the term that holds it."""
    if isinstance(term, Operation) and (into_statistics or term.sign not in STATISTICS):
        for part in term.parts:
            yield from walk(part, into_statistics=into_statistics)
    yield term


def names_in_term(term: Term, *, into_statistics: bool = True) -> list[str]:
    found = walk(term, into_statistics=into_statistics)
    return list(dict.fromkeys(one.name for one in found if isinstance(one, Name)))


def is_rule(term: Term) -> bool:
    """Return whether the term is true or false by its very form."""
    return isinstance(term, Operation) and term.sign in (*LOGIC, *COMPARISONS)
