"""A second table is read as the first was."""

import pytest

import workbench
from workbench.core.errors import WorkbenchError
from workbench.files.projects import load_project
from workbench.files.tables import (
    Choices,
    ReadOptions,
    load_second_table,
    load_table,
    rows_to_predict,
    to_dataset,
    with_test_rows,
)

INCOME = "income;y\n800,5;no\n1.500,0;yes\n2.400,5;no\n3.100,0;yes\n"
WEATHER = "outlook,temp,play\nsunny,hot,no\nsunny,mild,no\nrain,hot,yes\nrain,mild,yes\nsunny,mild,yes\n"
GENES = "gene,sick\nAA,no\nAA,yes\nAa,no\nAa,yes\naa,yes\naa,no\n"
USUAL, GUESS = ReadOptions(), Choices()


@pytest.fixture
def read(tmp_path):
    def both(one, two, told=USUAL, choices=GUESS, encodings=("utf-8", "utf-8")):
        (tmp_path / "one.csv").write_text(one, encodings[0])
        (tmp_path / "two.csv").write_text(two, encodings[1])
        first = load_table(tmp_path / "one.csv", told)
        return to_dataset(first, choices), load_second_table(tmp_path / "two.csv", first, USUAL), first

    return both


@pytest.mark.parametrize(
    ("one", "two", "expected"),
    [
        (INCOME, "income;y\n4.500;?\n", [[4500]]),
        (INCOME, "income\n4.500\n", [[4500]]),
        (INCOME, "income\ty\n4.500\t?\n", [[4500]]),
        (INCOME, "4.5\n", [[4.5]]),
        (INCOME, "1,9\n", [[1.9]]),
        (INCOME, "1.200,5\n", [[1200.5]]),
        (INCOME, "income\n1,9\n2,5\n", [[1.9], [2.5]]),
        (INCOME, "income,y\n1.9,no\n", [[1.9]]),
        ("x;y\n0.5;a\n1.5;b\n", "x;y\n1.200;a\n", [[1.2]]),
        ('x,y\n"1,200.5",a\n1.5,b\n', 'x,y\n"4,500",a\n', [[4500]]),
        ('x,y\n"0,5",a\n"1,5",b\n', "1,9\n", [[1.9]]),
        ("a;b;y\n0,5;1;p\n1,5;2;q\n", "45,85\n", [[45, 85]]),
        ("a;b;y\n0,5;1;p\n1,5;2;q\n", "4,5;8,5\n", [[4.5, 8.5]]),
        ("a,b,y\n0.5,1,p\n1.5,2,q\n", "b;a\n4,5;8,5\n", [[8.5, 4.5]]),
        ("a,y\n0,p\n1,q\n", "a\nTRUE\nno\n", [[1], [0]]),
        ("a,y\nno,p\nyes,q\nno,q\n", "1\n0\n", [[1], [0]]),
    ],
)
def test_rows_to_predict(read, one, two, expected):
    data, second, first = read(one, two)
    assert rows_to_predict(second, data, data.column_names, first).tolist() == expected


def test_a_separator_that_speaks_for_the_other_mark_is_asked_about(read):
    with pytest.raises(WorkbenchError, match="“Decimal mark”"):
        read(INCOME, "income,y\n4.500,no\n")


@pytest.mark.parametrize("one", [("False", "True"), ("no", "yes"), ("0", "1")])
@pytest.mark.parametrize("two", [("FALSE", "TRUE"), ("No", "Yes"), ("0", "1")])
def test_truth_values_match(read, one, two):
    both = with_test_rows(*read("x,y\n1,{}\n2,{}\n".format(*one), "x,y\n1,{1}\n2,{0}\n".format(*two)))
    assert (both.classes, both.labels.codes.tolist()) == (one, [0, 1, 1, 0])


def test_tables_must_share_a_class(read):
    with pytest.raises(WorkbenchError, match="shares no class"):
        with_test_rows(*read(INCOME, "income;y\n1;a\n2;b\n"))


@pytest.mark.parametrize("top", ["cloud,cool,no", "cloud,,no", "outlook,temp,play\ncloud,cool,no"])
def test_a_new_category_makes_no_header(read, top):
    assert with_test_rows(*read(WEATHER, top + "\nrain,mild,yes\n")).held_out.sum() == 2


def test_spellings_and_missing_words_carry_over(read):
    told, choices = ReadOptions(missing=("x",)), Choices(keep_spelling=True)
    both = with_test_rows(*read(GENES, "gene,sick\naa,no\naA,no\nNA,no\nAA,x\n", told, choices))
    assert both.columns[0].levels == ("AA", "Aa", "aa", "aA", "NA")
    assert both.values[6:, 0].tolist() == [2, 3, 4]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8", "utf-16"])
def test_the_code_page_carries_over_unless_the_file_is_unicode(read, encoding):
    text = "x,kolor\n1,żółty\n2,biały\n"
    tables = read(text, text, ReadOptions(encoding="cp1250"), encodings=("cp1250", encoding))
    assert with_test_rows(*tables).classes == ("biały", "żółty")


def test_a_saved_project_remembers_how_its_table_was_written(read, tmp_path):
    read(INCOME, "income\n4.500\n")
    workbench.save_project(tmp_path / "p.workbench", workbench.read_table(tmp_path / "one.csv", missing=-9))
    assert load_project(tmp_path / "p.workbench")[0].dataset.conventions.missing == ("-9",)
    fit = workbench.fit(workbench.load_project(tmp_path / "p.workbench"))
    assert fit.probabilities(tmp_path / "two.csv").tolist() == fit.probabilities([[4500]]).tolist()
