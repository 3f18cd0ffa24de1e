"""Every guess can be overruled, and doubt is said aloud."""

import numpy as np
import pytest

import workbench
from workbench.core.errors import WorkbenchError
from workbench.files.tables import Choices, ReadOptions, load_table, parse_text, to_dataset


def read(text, missing=None, **choices):
    return to_dataset(parse_text(text, "t", ReadOptions(missing=missing)), Choices(**choices))


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,a\n-999.0,b\n3,a\n",
        "x;y\n1;a\n-999,0;b\n3;a\n",
        "@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n1,a\n-999,b\n3,a\n",
        "1 1:1\n2 1:-999\n1 1:3\n",
        "1,a\ngone,b\n3,a\n",
    ],
)
def test_missing_codes(text):
    np.testing.assert_array_equal(read(text, ("-999", "gone")).values[:, 0], [1, np.nan, 3])


def test_missing_words_replace_the_usual_ones():
    assert read("region,y\nEU,a\nNA,b\nEU,b\n?,a\n", ("?",)).columns[0].levels == ("EU", "NA")
    with pytest.raises(WorkbenchError, match="“NA” in column “x”"):
        read("x,y\n1.5,a\nNA,b\n2.5,b\n", ("?",))


def test_options_for_arrays():
    X = [[1, "NA"], [-999, "EU"], [3, "NA"], [4, "EU"], [np.nan, "EU"], [2, "EU"]]
    data = workbench.from_arrays(X, [0, 1, 1, 0, 1, 1], missing=[-999], positive=0)
    assert data.classes == [1, 0]
    assert workbench.fit(data, l2=1).report()["train"]["rows"] == 4


@pytest.mark.parametrize("names", [("AA", "Aa", "aa"), ("1.1", "1.10", "2")])
def test_kept_spellings(names):
    rows = "".join(f"{x},{name}\n" for x, name in enumerate(names * 2))
    assert read("x,class\n" + rows, keep_spelling=True).classes == names
    assert read("x,class\n" + rows, keep_spelling=True, classes=names[1:]).classes == names[1:]
    assert (
        read(f"@relation r\n@attribute x real\n@attribute y {{{','.join(names)}}}\n@data\n{rows}").classes
        == names
    )


def test_the_positive_class_comes_second():
    dataset = read("x,y\n1,-\n2,+\n3,-\n", positive="+")
    assert (dataset.classes, dataset.labels.codes.tolist()) == (("-", "+"), [0, 1, 0])
    with pytest.raises(WorkbenchError, match="no class “c”"):
        read("x,y\n1,a\n2,b\n", positive="c")
    with pytest.raises(WorkbenchError, match="one of two"):
        read("x,y\n1,a\n2,b\n3,c\n", positive="c")


def test_code_pages(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("x,y\n1,да\n2,нет\n", "cp1251")
    assert "“Code page”" in load_table(path).notes[0]
    table = load_table(path, ReadOptions(encoding="Windows-1251"))
    assert (table.layout.encoding, table.notes, to_dataset(table).classes) == ("cp1251", (), ("да", "нет"))
    with pytest.raises(WorkbenchError, match="not text in utf-8"):
        load_table(path, ReadOptions(encoding="utf8"))
    with pytest.raises(WorkbenchError, match="no encoding"):
        ReadOptions(encoding="zip")


@pytest.mark.parametrize(
    "text",
    [
        "link,spam\nyes,spam\nno,ham\nyes,ham\nno,spam\n",
        "length,spam\n1,spam\n2,ham\n3,ham\n4,spam\n",
    ],
)
def test_a_column_named_after_a_class(text):
    dataset = read(text)
    assert (len(dataset), dataset.labels.name) == (4, "spam")
    assert "taken as the header" in dataset.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "1.5 2.5\ta\n3.5 4.5\tb\n",
        "1.5\t2.5 a\n3.5\t4.5 b\n",
        "x z\ty\n1.5 2.5\ta\n3.5\t4.5 b\n",
        "'x','z','y'\n'1.5','2.5','a'\n'3.5','4.5','b'\n",
        "x,z,y\n1.5,2.5,'a'\n3.5,4.5,'b'\n",
    ],
)
def test_mixed_spacing_and_single_quotes(text):
    dataset = read(text)
    assert (dataset.values.tolist(), dataset.classes) == ([[1.5, 2.5], [3.5, 4.5]], ("a", "b"))
    assert "'" not in "".join(dataset.column_names)


def test_points_that_could_mark_thousands():
    with pytest.raises(WorkbenchError, match="“Decimal mark”"):
        read("x;y\n800;a\n1.200;b\n")
    assert read("x;y\n0.800;a\n1.200;b\n").values[1, 0] == 1.2


def test_a_constant_last_column_is_no_label():
    assert read("x,result,remark\n1,a,ok\n2,b,ok\n3,a,ok\n4,b,ok\n").labels.name == "result"


@pytest.mark.parametrize(
    "text",
    [
        "kind,cap,place\ne,x,d\np,b,g\ne,b,u\np,x,d\ne,x,g\np,b,u\n",
        "kind,v1,v2\nd,y,n\nr,n,y\nd,y,y\nr,n,n\n",
    ],
)
def test_a_rival_label_is_named(text):
    assert "could be “kind”" in read(text).notes[0]
    assert read(text, label=("3",)).notes == ()


def test_orange_rows_may_omit_their_last_cells():
    dataset = read("y\tx\tz\nd\tc\tc\nclass\na\t1\nb\t2\t3\n")
    np.testing.assert_array_equal(dataset.values, [[1, np.nan], [2, 3]])
