"""ARFF, Orange and LIBSVM files, as their programs write them."""

import tracemalloc

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import Cancelled, watched
from workbench.files.tables import (
    Choices,
    ReadOptions,
    load_table,
    parse_text,
    rows_to_predict,
    to_dataset,
    with_test_rows,
)

HEAD = "@relation r\n@attribute x numeric\n@attribute y real\n@attribute k {a,b}\n@data\n"
ARFF = HEAD + "1.5,0,a\n-2,20,b\n0,1300,a\n"
TABBED = "1.5\t0\ta\n-2\t20\tb\n0\t1300\ta\n"

SAME = {
    "arff": ARFF,
    "arff from Windows": "\ufeff" + ARFF.replace("\n", "\r\n"),
    "arff after a long comment": "% It's about irises, mostly.\n" * 5000 + ARFF + "%\n%\n",
    "arff in capitals": ARFF.replace("@attribute ", "@ATTRIBUTE\t").replace("@data", "\n@DATA % rows\n"),
    "arff in quotes": ARFF.replace(" x ", " 'x' ")
    .replace("{a,b}", "{ 'a', \"b\" }")
    .replace(",a\n", ", 'a'\n"),
    "arff with spaces for commas": ARFF.replace(",", " "),
    "arff with wrapped levels": ARFF.replace(" {a,b}", "{a,\n  b}"),
    "arff with comments and commas after rows": ARFF.replace(",a\n", ",a, % it's fine\n"),
    "sparse arff": HEAD + "{0 1.5}\n{0 -2, 1 20, 2 b}\n{1 1300,2 'a'}\n",
    "orange": "x\ty\tk\ncontinuous\tcontinuous\tdiscrete\n\t\tclass\n" + TABBED,
    "orange in letters": "x\ty\tk\nc\tc\td\n\t\tc\n" + TABBED,
    "orange with levels": "x\ty\tk\nc\tc\ta b c\\ d\nunit=cm\t\tclass\n" + TABBED,
    "orange without roles": "x\ty\tk\nc\tc\td\n\n" + TABBED,
    "orange without types": "x\ty\tk\n\t\t\n\t\tclass\n" + TABBED,
    "orange as csv": ("x\ty\tk\nc\tc\td\n\t\tclass\n" + TABBED).replace("\t", ","),
    "orange with empty rows": "\nx\ty\tk\n\nc\tc\td\n \n\t\tclass\n" + TABBED,
    "orange prefixes": "C#x\ty\tcD#k\n" + TABBED,
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_the_format_does_not_change_the_data(text):
    dataset = to_dataset(parse_text(text, "t.txt"))
    assert (*dataset.column_names, dataset.labels.name) == ("x", "y", "k")
    assert dataset.values.tolist() == [[1.5, 0], [-2, 20], [0, 1300]]
    assert (dataset.classes, dataset.labels.codes.tolist()) == (("a", "b"), [0, 1, 0])
    assert (dataset.skipped, dataset.notes) == ((), ())


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        (ARFF, ReadOptions()),
        ("1 1:2\n", ReadOptions()),
        (SAME["orange"], ReadOptions("\t", ".")),
        (SAME["orange prefixes"], ReadOptions("\t", ".", True)),
    ],
)
def test_the_layout_has_only_the_choices_that_the_format_has(text, layout):
    table = parse_text(text, "t")
    assert (table.layout, table.sheets, table.has_header) == (layout, (), True)


def test_arff_declarations_are_obeyed():
    text = r"""@relation 'a survey'
@attribute 'row' integer
@attribute 'owner\'s rank' {1,2,3}
@attribute garage {NA,'big, old',very small}
@attribute built date "yyyy"
@attribute unasked numeric
@attribute class {yes,no,maybe}
@data
1,3,NA,1990,?,yes,{2}
2,1,'big, old',1991,?,no
3,?,very small,1992,?,no
4,1,?,1993,?,?
"""
    table = parse_text(text, "t")
    dataset = to_dataset(table)
    assert [(column.name, column.levels) for column in dataset.columns] == [
        ("owner's rank", ("1", "3")),
        ("garage", ("big, old", "NA", "very small")),
    ]
    np.testing.assert_array_equal(dataset.values, [[1, 1], [0, 0], [np.nan, 2]])
    assert (dataset.classes, dataset.skipped) == (("no", "yes"), ((1, "with no label"),))
    assert table.row_numbers.tolist() == [9, 10, 11, 12]
    assert "weights are not used" in dataset.notes[0]
    assert dataset.notes[1] == "Left out: “row” (row numbers), “built” (dates) and “unasked” (empty)."


def test_a_value_takes_the_spelling_of_its_declared_level():
    text = "@relation r\n@attribute x real\n@attribute y {AA,aa,b}\n@data\n1,AA\n2,aa\n3,B\n"
    assert to_dataset(parse_text(text, "t")).classes == ("AA", "aa", "b")
    with pytest.raises(WorkbenchError, match="“Aa”"):
        parse_text(text + "4,Aa\n", "t")


@pytest.mark.parametrize(
    "head",
    [
        "k\tx\trank\tname\tjunk\tw\nd\tc\td\tstring\td\tc\nclass\t\t\tmeta\tignore\tweight\n",
        "cD#k\tC#x\tD#rank\tmS#name\ti#junk\tw#w\n",
    ],
)
def test_orange_roles(head):
    table = parse_text(head + "a\t1.5\t1\tAnn\tp\t1\nb\t~\t2\tBo\tq\t2\na\t?\t1\tAnn\tp\t1\n", "t")
    dataset = to_dataset(table)
    assert (dataset.labels.name, dataset.column_names) == ("k", ("x", "rank"))
    np.testing.assert_array_equal(dataset.values, [[1.5, 0], [np.nan, 1], [np.nan, 0]])
    assert "weights in “w” are not used" in dataset.notes[0]
    assert dataset.notes[1].count("marked so in the file") == 3
    assert to_dataset(table, Choices(features=("junk",))).columns[0].levels == ("p", "q")


def test_a_title_above_an_orange_header():
    table = parse_text("Lab 3\n\n" + SAME["orange"], "t")
    assert (table.titles, table.declared.label, table.row_count) == (("Lab 3",), ("k",), 3)


def test_a_meta_column_is_not_guessed_to_be_the_label():
    text = "x\tk\tnote\nd\td\ts\n\t\tm\nu\ta\tp\nv\tb\tq\nu\ta\tp\n"
    assert to_dataset(parse_text(text, "t")).labels.name == "k"


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("cap,odor\nc,d\nm,c\nc,d\n", ("cap", "odor"), 3),
        ("C#,C# years,k\n1,2,a\n0,0,b\n", ("C#", "C# years", "k"), 2),
        ("Widths,\n\nw,class\n1,a\n2,b\n", ("w", "class"), 2),
        ("at x k\n12:30 1 a\n12:45 2 b\n", ("at", "x", "k"), 2),
        ("1 12:30 a\n2 12:45 a\n", ("column 1", "column 2", "column 3"), 2),
    ],
)
def test_lookalikes_stay_plain_tables(text, names, rows):
    table = parse_text(text, "t")
    assert (table.column_names, table.row_count) == (names, rows)


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_as_scikit_learn_writes_it(tmp_path, zero_based):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(40, 6)).round(6) * (rng.random((40, 6)) < 0.3)
    labels, path = rng.choice([-1, 1], 40), str(tmp_path / "t")
    dump_svmlight_file(
        values, labels, path, zero_based=zero_based, comment="at 12:30", query_id=np.arange(40)
    )
    dataset = to_dataset(load_table(path))
    assert dataset.column_names[0] == f"feature {1 - zero_based}"
    assert np.array_equal(dataset.values, values)
    assert [int(dataset.classes[code]) for code in dataset.labels.codes] == labels.tolist()
    assert dataset.notes == ("The query ids (qid) are left out.",)


def test_libsvm_with_several_labels():
    dataset = to_dataset(parse_text("2,7 1:1\n2 2:1 # one\n 1:3\n", "t"))
    assert (dataset.classes, dataset.labels.masks.tolist()) == (("label 2", "label 7"), [3, 1, 0])
    assert dataset.values.tolist() == [[1, 0], [0, 1], [3, 0]]


def test_a_second_libsvm_file_need_not_mention_the_last_feature():
    first, second = parse_text("+1 1:1 3:2\n-1 2:1\n", "train"), parse_text("-1 1:5\n", "test")
    dataset = to_dataset(first)
    assert with_test_rows(dataset, second, first).values[-1].tolist() == [5, 0, 0]
    assert rows_to_predict(second, dataset, dataset.column_names, first).tolist() == [[5, 0, 0]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (ARFF + "1,2,c\n", "Row 9 .* “c” for “k”.* “a” and “b”"),
        (ARFF + "1,a\n", "Row 9 .* 2 values.* 3 attributes"),
        (ARFF + "4.o,2,a\n", "“4.o” .* row 9"),
        (ARFF + "1,2,'a\n", "Row 9 .* quotation mark"),
        (ARFF + "{3 1}\n", "Row 9 .* index “3”"),
        (ARFF + "{0 1, 0 2}\n", "Row 9 .* each index once"),
        (ARFF.replace("x numeric", "my x numeric"), "Row 2 .* unknown type “x”"),
        (ARFF.replace("numeric", "relational"), "relational"),
        (ARFF.replace("}", ""), "Row 4 .* never closed"),
        (ARFF.replace("@data\n", ""), "Row 5 .* @data"),
        (HEAD.replace("@data\n", ""), "without a @data"),
        (HEAD, "no rows"),
        (SAME["orange"] + "big\t1\ta\n", "“big” .* row 7"),
        ("1 1:1 2:1 3:1\n0 1:2 2=1\n", "Row 2 .* “2=1”"),
        (SAME["orange"].replace("class", "clas"), "row 3 must .* “clas”"),
        ("1 1:1 1:2\n", "feature 1 twice"),
        ("1 1:1\n0 1:4.o\n", "“4.o” .* row 2"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(WorkbenchError, match=words):
        to_dataset(parse_text(text, "t"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1 1:1 4000000000:1\n", "1,000 columns"),
        ("1 999:1\n" * 30_000, "20,000,000 cells"),
        ("@relation r\n" + "@attribute x real\n" * 1001, "1,000 columns"),
        ("@relation r\n" + "@attribute x real\n" * 1000 + "@data\n" + "{}\n" * 30_000, "20,000,000 cells"),
    ],
    ids=["libsvm columns", "libsvm cells", "arff columns", "arff cells"],
)
def test_a_small_sparse_file_is_refused_before_it_is_filled_in(text, words):
    tracemalloc.start()
    try:
        with pytest.raises(WorkbenchError, match=words):
            parse_text(text, "t")
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "text", [HEAD + "1.5,20,a\n" * 30_000, "1 1:1.5 2:20\n" * 30_000], ids=["arff", "libsvm"]
)
def test_progress_and_cancel(text):
    shares = []
    with watched(shares.append):
        assert parse_text(text, "t").row_count == 30_000
    assert shares == sorted(shares)
    assert len(set(shares)) > 4

    def cancel(share):
        if 0.5 < share < 1:
            raise Cancelled

    with pytest.raises(Cancelled), watched(cancel):
        parse_text(text, "t")
