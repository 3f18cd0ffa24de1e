"""Reads a formula. Python's parser sees only signs and placeholders, and settles their precedence."""

import ast
import math
import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.formulas.terms import (
    COMPARISONS,
    FUNCTIONS,
    LOGIC,
    STATISTICS,
    Literal,
    Name,
    Operation,
    Term,
    Word,
)
from workbench.core.wording import listing

MAX_LENGTH = 1_000
MAX_NESTING = 60

_LETTER = r"[^\s\x00-\x2f\x3a-\x40\x5b-\x5e\x60\x7b-\x7f−–×·÷≤≥≠‘’“”„]"
_BARE_NAME = rf"(?![0-9]){_LETTER}+(?:\.{_LETTER}+)*"
_TICKED_NAME = r"`(?:[^`]|``)+`"
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<name>{_BARE_NAME}|{_TICKED_NAME})"
    r"""|(?P<word>'(?:[^']|'')*'|"[^"]*"|[‘’][^‘’]*[‘’]|[“”„][^“”]*[“”])"""
    r"|(?P<sign>\*\*|[<>=!]=|=[<>]|<>|&&|\|\||\S)"
)
_DEFINITION = re.compile(rf"\s*({_TICKED_NAME}|[^=<>!`]*?)\s*=(?![=<>])(.*)", re.DOTALL)
_SPELLINGS = {
    **{"^": "**", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/"},
    **{"≤": "<=", "≥": ">=", "≠": "!=", "<>": "!="},
}
_PREFIXES = ("-", "+", "not")
_INFIXES = ("+", "-", "*", "/", "**", "and", "or", *COMPARISONS)
_ADVICE = {
    "=": "Write == to compare.",
    "=>": "Write >=.",
    "=<": "Write <=.",
    **dict.fromkeys(("&", "&&"), "Write “and”."),
    **dict.fromkeys(("|", "||"), "Write “or”."),
    **dict.fromkeys("!~", "Write “not”."),
    **dict.fromkeys("'\"‘’“”„`", "It is not closed."),
    ",": "A function takes one value, and the decimal mark is a point.",
}
_SIGNS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.USub: "-"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.And: "and", ast.Or: "or", ast.Not: "not"},
}


class _Token(NamedTuple):
    source: str  # What Python's parser sees.
    match: re.Match[str]
    term: Term | None = None


@lru_cache(maxsize=256)
def read_formula(text: str) -> Term:
    """Return the formula's terms, or raise a `WorkbenchError` that names the word at fault."""
    if len(text) > MAX_LENGTH:
        raise WorkbenchError(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}.")
    tokens = _tokens(text)
    _check_order(tokens)
    try:
        tree = ast.parse(" ".join(token.source for token in tokens), mode="eval")
    except SyntaxError:  # All other faults of order have been found.
        raise WorkbenchError("Put “not”, and what follows it, in brackets here.") from None
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    return _Converter(text, tokens).term(tree.body, 0)


def read_definition(text: str) -> tuple[str, str]:
    """Return the two sides of ``NAME = FORMULA``."""
    found = _DEFINITION.fullmatch(text[: 2 * MAX_LENGTH])
    if not found or not (name := " ".join(_unticked(found[1]).split())) or not name.isprintable():
        raise WorkbenchError(f"Write a new column as NAME = FORMULA. “{text[:60].strip()}” has no name.")
    return name, text[found.start(2) :].strip()


def spelled_name(name: str) -> str:
    """Return a column's name as a formula must write it."""
    is_plain = re.fullmatch(_BARE_NAME, name) and name.casefold() not in LOGIC
    return name if is_plain else f"`{name.replace('`', '``')}`"


def spelled_word(word: str) -> str:
    return "'" + word.replace("'", "''") + "'"


def _unticked(name: str) -> str:
    return name[1:-1].replace("``", "`") if name.startswith("`") else name


def _too_deep() -> WorkbenchError:
    return WorkbenchError(f"The formula is nested too deeply; the limit is {MAX_NESTING} levels.")


def _tokens(text: str) -> list[_Token]:
    tokens: list[_Token] = []
    for match in _TOKEN.finditer(text):
        typed, kind, place = match[0], match.lastgroup, f"_{len(tokens)}"
        if kind == "number":
            if math.isinf(value := float(typed.replace("−", "-"))):
                raise WorkbenchError(f"“{typed}” is too large to compute with.")
            tokens.append(_Token(place, match, Literal(typed, value)))
        elif kind == "word":
            word = typed[1:-1].replace("''", "'") if typed[0] == "'" else typed[1:-1]
            tokens.append(_Token(place, match, Word(typed, word)))
        elif kind == "name" and typed.casefold() in LOGIC:
            tokens.append(_Token(typed.casefold(), match))
        elif kind == "name" and text[match.end() :].lstrip().startswith("("):
            if typed.casefold() not in (known := (*FUNCTIONS, *STATISTICS)):
                raise WorkbenchError(f"There is no function “{typed}”. The functions are {listing(known)}.")
            tokens.append(_Token(typed.casefold(), match))
        elif kind == "name":
            tokens.append(_Token(place, match, Name(typed, _unticked(typed))))
        elif (sign := _SPELLINGS.get(typed, typed)) in (*_INFIXES, "(", ")"):
            tokens.append(_Token(sign, match))
        else:
            shown = typed if typed.isprintable() else repr(typed)[1:-1]
            raise WorkbenchError(f"A formula cannot hold this “{shown}”. {_ADVICE.get(typed, '')}".strip())
    return tokens


def _check_order(tokens: list[_Token]) -> None:
    """Raise an error unless values and operators alternate, and the brackets match."""
    if not tokens:
        raise WorkbenchError("The formula is empty.")
    wants_value, depth, before = True, 0, ""
    for source, match, term in tokens:
        depth += (source == "(") - (source == ")")
        if depth < 0:
            raise WorkbenchError("A “)” has no “(” before it.")
        if depth > MAX_NESTING:
            raise _too_deep()
        if wants_value and not (term or source in (*_PREFIXES, "(", *FUNCTIONS, *STATISTICS)):
            raise WorkbenchError(f"A value is missing before “{match[0]}”.")
        if not wants_value and source not in (*_INFIXES, ")"):
            advice = " A name of several words goes in `backticks`." if isinstance(term, Name) else ""
            raise WorkbenchError(f"An operator is missing between “{before}” and “{match[0]}”.{advice}")
        wants_value, before = not (term or source == ")"), match[0]
    if wants_value:
        raise WorkbenchError(f"A value is missing after “{before}”.")
    if depth:
        raise WorkbenchError("A “(” is not closed.")


class _Converter:
    """Turns Python's tree into terms. Only the kinds of node that it names can get through."""

    def __init__(self, text: str, tokens: list[_Token]) -> None:
        self._text, self._tokens, self._made = text, tokens, 0
        starts = accumulate((len(token.source) + 1 for token in tokens), initial=0)
        self._at = {
            start + offset: token.match
            for start, token in zip(starts, tokens, strict=False)
            for offset in range(len(token.source) + 1)
        }

    def term(self, node: ast.expr, depth: int) -> Term:
        self._made += 1  # The middle of a < b < c is made twice, which nesting would multiply.
        if depth > MAX_NESTING or self._made > 2 * MAX_LENGTH:
            raise _too_deep()
        text = self._text[self._at[node.col_offset].start() : self._at[node.end_col_offset or 0].end()]

        def operation(sign: str, *parts: ast.expr) -> Term:
            return Operation(text, sign, tuple(self.term(part, depth + 1) for part in parts))

        match node:
            case ast.Name(place) if term := self._tokens[int(place[1:])].term:
                return term
            case ast.Call(ast.Name(function), [part]):
                return operation(function, part)
            case ast.UnaryOp(ast.UAdd(), part):
                return self.term(part, depth + 1)
            case ast.UnaryOp(sign, part):
                return operation(_SIGNS[type(sign)], part)
            case ast.BinOp(left, sign, right):
                return operation(_SIGNS[type(sign)], left, right)
            case ast.BoolOp(sign, parts):
                return operation(_SIGNS[type(sign)], *parts)
            case ast.Compare(first, signs, others):
                pairs = zip(signs, [first, *others], others, strict=False)
                links = tuple(operation(_SIGNS[type(sign)], left, right) for sign, left, right in pairs)
                return links[0] if len(links) == 1 else Operation(text, "and", links)
        raise WorkbenchError(f"“{text}” cannot be read.")
