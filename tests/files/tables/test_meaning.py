"""What the columns are taken for, and the dataset that comes of it."""

import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.files.tables import Choices, Role, StrayWord, parse_text, plan, to_dataset


def read(text, **choices):
    return to_dataset(parse_text(text, "t"), Choices(**choices))


def table_of(rows=40, **columns):
    lines = [",".join(str(cell(n)) for cell in columns.values()) for n in range(rows)]
    return parse_text("\n".join([",".join(columns), *lines]), "t")


def test_roles_and_reasons():
    table = table_of(
        n=lambda n: n + 1,
        PatientId=lambda n: 900 - 7 * n,
        code=lambda n: f"AB{n}",
        remark=lambda n: f"seen by doctor {n}",
        seen=lambda n: f"3/{n % 28 + 1}/82",
        nothing=lambda n: "NA",
        width=lambda n: n / 8,
        children=lambda n: ["0", "1", "2", "3+"][n % 4],
        k=lambda n: n % 2,
    )
    planned = plan(table)
    assert [column.reason or column.role for column in planned.columns] == [
        *["row numbers", "id", "id", "free text", "dates", "empty"],
        *[Role.NUMBER, Role.CATEGORY, Role.LABEL],
    ]
    dataset = to_dataset(table)
    assert dataset.column_names == planned.features == ("width", "children")
    assert all(name in dataset.notes[0] for name in table.column_names[:6])
    assert to_dataset(table, Choices(features=("width", "n"))).values[2].tolist() == [0.25, 3]
    assert to_dataset(table, Choices(numeric=("n",))).column_names == ("n", "width", "children")


@pytest.mark.parametrize(
    ("header", "label"),
    [
        ("a,b,x,k", "k"),
        ("Class,b,x,k", "Class"),
        ("a,target_name,x,k", "target_name"),
        ("Pclass,Survived,x,k", "Survived"),
        ("a,y,x,k", "k"),
        ("a,b,target,k", "k"),
    ],
)
def test_default_label(header, label):
    text = header + "".join(f"\n{n % 2},{n // 10},{n / 7},{'uvw'[n % 3]}" for n in range(20))
    assert read(text).labels.name == label


def test_default_label_when_the_last_column_is_continuous():
    body = "".join(f"{n % 2},{n / 3},{n / 7}\n" for n in range(20))
    assert read("y,a,b\n" + body).labels.name == "y"
    assert read(body).notes == ("“column 1” is taken as the label.",)
    assert "continuous" in plan(parse_text("kind,a,b\n" + body, "t")).problem
    with pytest.raises(WorkbenchError, match=r"“b” is continuous.*Likelier labels: “kind”"):
        read("kind,a,b\n" + body)


def test_too_many_classes_unless_some_are_chosen():
    table = table_of(200, kind=lambda n: n % 2, x=lambda n: n / 3, town=lambda n: f"t{n % 65}")
    with pytest.raises(WorkbenchError, match=r"65 different values.*64.*“kind”"):
        to_dataset(table)
    assert to_dataset(table, Choices(classes=("T2", "t1"))).classes == ("t1", "t2")


def test_class_names():
    assert read("x,k\n0,100\n1,1e2\n4,99.0\n5,-1.000e+00\n").classes == ("-1", "99", "100")
    assert read("x,k\n1,None\n2,None\n3,Severe\n").classes == ("None", "Severe")
    assert read("x,k\n1,+\n2,-\n3,-\n").classes == ("+", "-")
    assert read("x,k\n1,A\n2,A\n3,A\n").classes == ("A",)


def test_spellings_of_a_label_are_merged_and_reported():
    dataset = read("x,k\n1,YES\n2,yes\n3, yes \n4,no\n5,no.\n")
    assert dataset.classes == ("no", "yes")
    assert dataset.labels.codes.tolist() == [1, 1, 1, 0, 0]
    assert "“yes” and “YES”" in dataset.notes[0]


def test_missing_features_stay_and_missing_labels_go():
    dataset = read("x,c,k\n1,red,a\nNA,blue,b\n-,?,a\n#DIV/0!,red,b\n5,green,\n6,red,a\n")
    np.testing.assert_array_equal(dataset.values.T, [[1, np.nan, np.nan, np.nan, 6], [1, 0, np.nan, 1, 1]])
    assert dataset.columns[1].levels == ("blue", "red")
    assert dataset.skipped == ((1, "with no label"),)


def test_numbers_as_categories():
    dataset = read("rank,k\n10,a\n2,b\n10,b\n", categorical=("1",))
    assert dataset.columns[0].levels == ("2", "10")
    assert dataset.values[:, 0].tolist() == [1, 0, 1]


@pytest.mark.parametrize("word", ["4.o", "inf", "1e999", "1_0", "(4.5)", "4 kg"])
def test_a_stray_word_is_named_skipped_or_unused(word):
    text = f"x,y,k\n1.5,1,0\n\n2.5,2,0\n{word},3,1\n5.5,4,1\n"
    with pytest.raises(StrayWord) as caught:
        read(text)
    assert (caught.value.word, caught.value.column, caught.value.row) == (word, "x", 5)
    assert f"“{word}” in column “x”, row 5" in str(caught.value)
    assert plan(parse_text(text, "t")).column("x").stray_words == (word,)
    skipping = read(text, skip_stray=True)
    assert skipping.values[:, 0].tolist() == [1.5, 2.5, 5.5]
    assert skipping.skipped == ((1, "with a word in a column of numbers"),)
    assert len(read(text, features=("y",))) == 4


@pytest.mark.parametrize("rows", [4, 40])
def test_numbers_with_units_do_not_become_categories(rows):
    with pytest.raises(StrayWord, match=r"0\.5 kg"):
        to_dataset(table_of(rows, mass=lambda n: f"{n + 0.5} kg", x=lambda n: n / 3, k=lambda n: n % 2))


def test_a_stray_label():
    text = "x,k\n1,0\n2,1\n3,NA\n4,0\n5,Accident\n"
    with pytest.raises(StrayWord, match="Accident"):
        read(text)
    assert read(text, classes=("0", "1.0")).skipped == ((1, "with no label"), (1, "of other classes"))
    assert read(text, skip_stray=True).classes == ("0", "1")
    assert read(text, categorical=("k",)).classes == ("0", "1", "Accident")


def test_several_labels():
    text = "x,sea,hill\n1,1,no\n2,1,yes\n3,0,no\n4,,yes\n"
    dataset = read(text, label=("sea", "hill"))
    assert dataset.labels.multilabel
    assert dataset.classes == ("hill", "sea")
    assert dataset.labels.membership.tolist() == [[False, True], [True, True], [False, False]]
    assert dataset.skipped == ((1, "with no label"),)


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({"label": ("k",), "features": ("x", "k")}, "both the label and a feature"),
        ({"features": ()}, "no column to use"),
        ({"features": ("x", "y", "k")}, "No column is left"),
        ({"numeric": ("x",), "categorical": ("x",)}, "both numeric and categorical"),
        ({"classes": ("c",)}, "no class “c”.*a and b"),
        ({"label": ("x", "y")}, "0 or 1.*“2” in row 3"),
    ],
)
def test_choices_that_cannot_be(choices, words):
    with pytest.raises(WorkbenchError, match=words):
        read("x,y,k\n1,0,a\n2,1,b\n", **choices)
