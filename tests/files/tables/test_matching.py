"""A second table, to test on or to predict."""

import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.files.tables import Choices, parse_text, rows_to_predict, to_dataset, with_test_rows

FIRST = parse_text("id,class,x,colour\n7,b,1,red\n8,c,2,blue\n9,b,3,red\n", "train")
DATA = to_dataset(FIRST)


@pytest.mark.parametrize(
    "text", ["Colour,class,x\nRED,C,4\namber,a,5\nred,,6\n", "1,C,4,RED\n2,a,5,amber\n3,,6,red\n"]
)
def test_test_rows_are_matched_and_new_names_appended(text):
    both = with_test_rows(DATA, parse_text(text, "test"), FIRST)
    assert both.held_out.tolist() == [False] * 3 + [True] * 2
    assert both.classes == ("b", "c", "a")
    assert both.columns[1].levels == ("blue", "red", "amber")
    assert both.values[3:].tolist() == [[4, 1], [5, 2]]
    assert both.labels.codes.tolist() == [0, 1, 0, 1, 2]
    assert both.skipped == ((1, "with no label in “test”"),)


def test_files_without_headers_need_no_first_table():
    data = to_dataset(parse_text("a,1,2\nb,3,4\n", "t"), Choices(label=("1",)))
    assert with_test_rows(data, parse_text("b,5,6", "u")).values[2].tolist() == [5, 6]
    assert rows_to_predict(parse_text("b,5,6", "u"), data, ["column 3"])[0, 1] == 6


def test_the_choice_of_classes_applies_to_test_rows():
    test = parse_text("x,colour,class\n4,red,b\n5,red,z\n", "test")
    assert len(with_test_rows(DATA, test, FIRST, Choices(classes=("b", "c")))) == 4


def test_test_rows_need_their_label():
    with pytest.raises(WorkbenchError, match="lacks “class”"):
        with_test_rows(DATA, parse_text("x,colour\n4,red\n", "test"))


def test_test_rows_with_several_labels():
    data = to_dataset(parse_text("x,q,p\n1,1,0\n2,0,1\n", "t"), Choices(label=("q", "p")))
    both = with_test_rows(data, parse_text("p,x,q\n0,3,1\n", "u"))
    assert both.labels.membership[2].tolist() == [False, True]


@pytest.mark.parametrize(
    ("text", "used", "expected"),
    [
        ("colour,extra,X\nred,9,45\n", ["x", "colour"], [[45, 1]]),
        ("red,45", ["colour", "x"], [[45, 1]]),
        ("45", ["x"], [[45, np.nan]]),
        ("45,red", ["x"], [[45, np.nan]]),
        ("1,?,45,red", ["x"], [[45, np.nan]]),
        ("1,45,red", ["x", "colour"], [[45, 1]]),
        ("red", ["colour"], [[np.nan, 1]]),
        ("red\nblue\n", ["colour"], [[np.nan, 1], [np.nan, 0]]),
    ],
)
def test_rows_to_predict(text, used, expected):
    np.testing.assert_array_equal(rows_to_predict(parse_text(text, "new"), DATA, used, FIRST), expected)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x,colour\n1,red\n,red\n", "Row 3 .* no value for “x”"),
        ("x,colour\n1,red\n2,pink\n", "“pink” in row 3 .* blue and red"),
        ("x,colour\n1,red\n2o,red\n", "“2o” in column “x”, row 3"),
        ("x\n1\n", "lacks “colour”"),
        ("x,colour\n", "no rows"),
        ("1,2,3,4,5", "5 columns.*needs 2"),
        ("x\n1,5\n2,5\n", "decimal point"),
    ],
)
def test_rows_that_cannot_be_predicted(text, words):
    with pytest.raises(WorkbenchError, match=words):
        rows_to_predict(parse_text(text, "new"), DATA, ["x", "colour"])
