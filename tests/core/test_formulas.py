"""The formula language, against Python's own arithmetic and against random text."""

import math
import random
import statistics

import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.formulas.evaluating import Variables, constants_of, evaluate, rows_meeting, term_of
from workbench.core.formulas.reading import read_definition, spelled_name
from workbench.core.formulas.script import number_source

NAN = math.nan
VALUES = {
    "x": [1, 2, 3, 4],
    "y": [0, -1, 0.5, 2],
    "gap": [1, NAN, 3, 8],
    "size cm": [10, 20, 30, 40],
    "x₁": [5, 5, 6, 6],
    "Sepal.Length": [7, 7, 8, 8],
    "class": [0, 1, 1, NAN],
    "rank": [0, 0, 1, 1],
    "flag": [1, 0, 0, 1],
    "twin": [0, 0, 1, 1],
}
LEVELS = dict.fromkeys(VALUES) | {
    "class": ("it's", "No"),
    "rank": ("2", "10"),
    "flag": ("FALSE", "TRUE"),
    "twin": ("no", "other"),
}
TABLE = Variables(4, {name: np.array(values, dtype=float) for name, values in VALUES.items()}, LEVELS)


def value(text):
    return evaluate(text, TABLE, constants_of(text, TABLE))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x^2 + 2^-1", [-0.5, -3.5, -8.5, -15.5]),
        ("2^3^2 - x ** 0", [511] * 4),
        ("`size cm` ÷ 10 × X − x₁", [-4, -1, 3, 10]),
        ("sepal.length / .5e1", [1.4, 1.4, 1.6, 1.6]),
        ("1 < x ≤ 3", [0, 1, 1, 0]),
        ("NOT x == 2 And (y > 0 or x <> 4)", [1, 0, 1, 1]),
        ("(x > 1) + (x > 2) + true", [1, 2, 3, 3]),
        ("gap > 2 or x > 0", [1, NAN, 1, 1]),
        ("x - mean(gap)", [-3, -2, -1, 0]),
        ("median(x - mean(x)) + sd(gap)", [statistics.stdev([1, 3, 8])] * 4),
        ("class == 'no'", [0, 1, 1, NAN]),
        ("'it''s' != class", [0, 1, 1, NAN]),
        ("class == “it's”", [1, 0, 0, NAN]),
        ("class == twin", [0, 1, 0, NAN]),
        ("rank + (rank == '10.0') + (x == '1')", [3, 2, 11, 11]),
        ("flag == true", [1, 0, 0, 1]),
        ("y > 0 and log(y) > 0", [0, 0, 0, 1]),
        ("y == 0 or 1 / y > 1", [1, 0, 1, 0]),
        ("sigmoid(1000 * y) + sqrt(abs(-4)) * exp(0)", [2.5, 2, 3, 3]),
    ],
)
def test_values(text, expected):
    assert value(text) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("len(x)", "no function “len”"),
        ("__import__('os').system('ls')", "no function “__import__”"),
        ("x.__class__", "no column “x.__class__”"),
        ("x[0]", "“[”"),
        ("x if y else 2", "between “x” and “if”"),
        ("gapp > 1", "Did you mean “gap”"),
        ("size > 1", "Did you mean “size cm”"),
        ("size cm > 1", "backticks"),
        ("x = 1", "Write =="),
        ("x > 1 & y > 1", "Write “and”"),
        ("x > 1,5", "decimal mark is a point"),
        ("class == No", "quotes: 'No'"),
        ("class == 'maybe'", "“maybe” is no value of “class”"),
        ("class == 'No", "not closed"),
        ("2 * class", "class == 'No'"),
        ("x == 'one'", "holds numbers"),
        ("x == 1 or 2", "“2” is neither true nor false"),
        ("log(y)", "“log(y)” has no finite value in 2 rows, as where y is 0"),
        ("1 + x / y", "“x / y”"),
        ("exp(1000 * x)", "“exp(1000 * x)”"),
        ("1e999", "too large"),
        ("(x", "not closed"),
        ("x)", "no “(”"),
        ("x +", "after “+”"),
        ("log()", "before “)”"),
        ("1 + not x", "“not”"),
        (" ", "empty"),
        ("x+" * 600 + "x", "limit is 1,000"),
        ("(" * 400 + "x" + ")" * 400, "nested"),
        ("-" * 999 + "x", "nested"),
        ("x+" * 499 + "x", "nested"),
        ("0<(" * 40 + "x" + ")<2" * 40, "nested"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named(text, words):
    with pytest.raises(WorkbenchError) as error:
        value(text)
    assert words in str(error.value)


def test_a_missing_result_meets_no_rule_and_neither_does_its_opposite():
    assert rows_meeting("gap > 2", TABLE, {}).tolist() == [False, False, True, True]
    assert rows_meeting("not gap > 2", TABLE, {}).tolist() == [True, False, False, False]
    with pytest.raises(WorkbenchError, match="neither true nor false"):
        rows_meeting("x", TABLE, {})


@pytest.mark.parametrize("name", ["x", "size cm", "a`b", "and", "2nd", "a=b", "उम्र", "x²"])
def test_any_name_can_be_spelled(name):
    table = Variables(1, {name: np.array([3.0])}, {name: None})
    assert evaluate(f"2 * {spelled_name(name)}", table, {}) == [6]
    assert read_definition(f"{spelled_name(name)} = 1 == 1") == (name, "1 == 1")


@pytest.mark.parametrize("text", ["x > 1", "x == 1", "x >= 1", "= 3", "x != 2"])
def test_a_definition_needs_a_name(text):
    with pytest.raises(WorkbenchError, match="NAME = FORMULA"):
        read_definition(text)


def random_formula(draw, depth):
    """Text that is both a formula and, but for ^, Python."""
    if depth == 0 or draw.random() < 0.15:
        return draw.choice(["x", "y", "2.0", "0.5", "3.0"])
    a, b, c = (random_formula(draw, depth - 1) for _ in range(3))
    return draw.choice(
        [
            *(f"{a} {sign} {b}" for sign in "+-*/"),
            f"({a}) ^ 2.0",
            f"-({a})",
            f"({a} - {b})",
            f"{draw.choice(['log', 'sqrt', 'abs', 'sigmoid'])}({a})",
            f"({a} {draw.choice(['<', '>=', '!='])} {b})",
            f"({a} < {b} {draw.choice(['and', 'or'])} not {c} > 1.0)",
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_random_formulas_equal_python_and_their_own_scripts(seed):
    draw, compared = random.Random(seed), 0
    functions = {"log": math.log, "sqrt": math.sqrt, "sigmoid": lambda x: 1 / (1 + math.exp(-x))}
    for _ in range(300):
        text = random_formula(draw, 3)
        try:
            rows = ({"x": float(x), "y": float(y)} for x, y in zip(VALUES["x"], VALUES["y"], strict=True))
            expected = [float(eval(text.replace("^", "**"), functions | row)) for row in rows]
        except (ArithmeticError, ValueError):
            continue
        assert value(text) == pytest.approx(expected), text
        with np.errstate(all="ignore"):
            scripted = eval(number_source(term_of(text, LEVELS), {}), {"np": np, "column": TABLE.values})
        assert (value(text) == scripted).all(), text
        compared += 1
    assert compared > 100


@pytest.mark.parametrize("seed", range(3))
def test_random_text_gives_values_or_a_sentence(seed):
    draw, good = random.Random(seed), 0
    pieces = [*VALUES, *"+-*/^<>=!()()`'\".,[]{}:@#\\ \n\0é𝔁\ud800", "==", "and", "or", "not", "lambda"]
    pieces += ["log(", "mean(", "sd(", "1", "0", "1e308", "'No'", "true", "`size cm`", "_0", "_1"]
    for _ in range(4_000):
        text = draw.choice(["", " "]).join(draw.choices(pieces, k=draw.randint(1, 6)))
        try:
            values = value(text)
        except WorkbenchError as error:
            assert str(error).endswith((".", "?")), text
        else:
            assert values.shape == (4,) and not np.isinf(values).any(), text
            good += 1
    assert good > 100
