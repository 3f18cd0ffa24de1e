"""Files as people save them give the same dataset as a clean one, or a message that names the cause."""

import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import Cancelled, watched
from workbench.files.tables import ReadOptions, limits, load_table, parse_text, to_dataset

CLEAN = "x,y,k\n1.5,10,a\n-2,20,b\n3.25,1300,a\n4,40,b\n"
BODY = CLEAN.partition("\n")[2]
VALUES = [[1.5, 10], [-2, 20], [3.25, 1300], [4, 40]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

SAME = {
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "bare returns after the header": "x,y,k\n" + BODY.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "doubled tabs": CLEAN.replace(",", "\t").replace("20\t", "20\t\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": "   x    y k\n 1.5   10 a\n  -2   20 b \n3.25 1300 a\n   4   40 b\n",
    "aligned with decimal commas": EUROPEAN.replace(";", "  "),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("3.25", '"3,25"'),
    "thousands": CLEAN.replace("1300", '"1,300"'),
    "thousands points": EUROPEAN.replace("1300", "1.300"),
    "thousands spaces": EUROPEAN.replace("1300", "1\u202f300"),
    "real minus": CLEAN.replace("-", "−"),
    "spaces around cells": CLEAN.replace(",", " , "),
    "spaces around quotes": CLEAN.replace(",a", ', "a" '),
    "comma after the header": "x,y,k,\n" + BODY,
    "comma after each row": CLEAN.replace("\n", ",\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "title": "Lab 3 results,,\n,,\n" + CLEAN,
    "bare title": "Results of lab 3\n" + CLEAN,
    "export details": "Exported,2024-01-01\nRows,4\n\n" + CLEAN,
    "padded export details": "By,Ann,\nRows,4,\n,,\n" + CLEAN,
    "groups above the names": "size,size,kind\n" + CLEAN,
    "units": "x,y,k\n(cm),kg,\n" + BODY,
    "no units": "x,y,k\n-,-,\n" + BODY,
    "empty rows": CLEAN.replace("4,40", ",,\n  \n\n4,40") + ",,\n\n",
    "comments": "# made by me, today\n# twice\n" + CLEAN.replace("4,40", "# more\n4,40"),
    "numpy header": "# " + CLEAN,
    "numpy header and spaces": "# " + CLEAN.replace(",", " "),
    "excel's separator line": "sep=;\n" + EUROPEAN,
    "markdown fence": f"```csv\n{CLEAN}```\n",
    "total": CLEAN + "Total,1370,\n",
    "footer": CLEAN + "\nSource: my notebook\n",
    "two files joined": CLEAN.replace("3.25", "x,y,k\n3.25"),
    "pandas index": ",x,y,k\n" + "".join(f"{n},{line}\n" for n, line in enumerate(BODY.splitlines())),
    "R row names": '"x" "y" "k"\n"1" 1.5 10 "a"\n"2" -2 20 "b"\n"3" 3.25 1300 "a"\n"4" 4 40 "b"\n',
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_layout_does_not_change_the_data(text):
    dataset = to_dataset(parse_text(text, "t"))
    assert dataset.column_names == ("x", "y")
    assert dataset.values.tolist() == VALUES
    assert dataset.classes == ("a", "b")
    assert dataset.labels.codes.tolist() == [0, 1, 0, 1]
    assert dataset.skipped == ()


@pytest.mark.parametrize(
    ("case", "words"),
    [("title", "Lab 3 results"), ("units", "units"), ("total", "Total"), ("thousands points", "1300")],
)
def test_what_is_set_aside_or_reread_is_said(case, words):
    assert words in " ".join(to_dataset(parse_text(SAME[case], "t")).notes)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "t.csv"
    path.write_bytes(
        "Größe;Art\r\n0,5;Äpfel\r\n1;Äpfel\r\n1,5;Öl\r\n2;Äpfel\r\n2,5;Öl\r\n3;Öl\r\n".encode(encoding)
    )
    table = load_table(path)
    dataset = to_dataset(table)
    assert table.layout == ReadOptions(";", ",", True, encoding=encoding.removesuffix("-sig"))
    assert (dataset.column_names, dataset.classes) == (("Größe",), ("Äpfel", "Öl"))
    assert dataset.values[:, 0].tolist() == [0.5, 1, 1.5, 2, 2.5, 3]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("°C,k\n1,€\n2,°C\n", "cp1252"),
        ("x,k\n−1.5,Köln\n2,Köln\n3,≤5\n", "utf-8"),
        ("x,k\n1,猫\n2,犬\n", "utf-8"),
    ],
)
def test_symbols_are_not_garbled(tmp_path, text, encoding):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    table = load_table(tmp_path / "t.csv")
    assert [table.column_names, *table.head(5)] == [tuple(line.split(",")) for line in text.splitlines()]


def test_a_comma_in_a_cell_of_tabbed_text():
    text = "x\tk\r\n1\ta, big\r\n2\ta, big\r\n3\tb\r\n4\ta, big\r\n5\tb\r\n6\tb\r\n"
    assert to_dataset(parse_text(text, "t")).classes == ("a, big", "b")


@pytest.mark.parametrize(
    ("text", "has_header", "rows"),
    [
        (BODY, False, 4),
        ("45,85", False, 1),
        ("x\n2\n", True, 1),
        ("1\n2\n", False, 2),
        ("A title\n" + BODY, False, 4),
        ("?,?,a\n" + BODY, False, 5),
        ("4.o,7,a\n" + BODY, False, 5),
        ("4.o,7,1\n1,2,0\n3,4,1\n5,6,0\n", False, 4),
        ("2019,2020,k\n" + BODY, True, 4),
        ("0,1,2\n1.5,2.5,0\n2.5,1.5,1\n", True, 2),
        ("0,1\n0.5,0\n1.5,0\n", False, 3),
        ("0,1,a\n" + BODY, False, 5),
        ("0,1,0\n0,0,1\n1,1,1\n", False, 3),
        ("x,y,k\n1,,a\n,,b\n3,4,a\n", True, 3),
        ("x,y,k\nabout 1,ten,c\n" + BODY, True, 5),
        ("sky,play\nsun,no\nrain,yes\nsun,yes\n", True, 3),
        ("sun,no\nrain,yes\nsun,yes\n", False, 3),
        ("A title,\nsky,play\nsun,no\nrain,yes\nsun,yes\n", True, 3),
        ("x,y,k\n", True, 0),
    ],
)
def test_header_guess(text, has_header, rows):
    table = parse_text(text, "t")
    assert (table.has_header, table.row_count) == (has_header, rows)


def test_options_overrule_guesses():
    assert parse_text(CLEAN, "t", ReadOptions(header=False)).row_count == 5
    assert parse_text(BODY, "t", ReadOptions(header=True)).column_names == ("1.5", "10", "a")
    assert parse_text("a:b\n1:2\n", "t", ReadOptions(separator=":")).column_names == ("a", "b")
    text = "x\tk\n1,200\ta\n3,400\tb\n"
    assert to_dataset(parse_text(text, "t", ReadOptions(decimal=","))).values.tolist() == [[1.2], [3.4]]
    assert to_dataset(parse_text(text, "t", ReadOptions(decimal="."))).values.tolist() == [[1200], [3400]]


def test_names_are_unique_and_rows_are_numbered_as_in_the_file():
    table = parse_text("Title\n\nx,x,,x (2),k\n1.50,2,3,4,a\n\n5,6,7,8,b\n", "t")
    assert table.column_names == ("x", "x (3)", "column 3", "x (2)", "k")
    assert table.row_numbers.tolist() == [4, 6]
    assert table.head(1) == (("1.50", "2", "3", "4", "a"),)


def test_resolve():
    table = parse_text("Height,x,X,1,kind\n1.5,2,3,4,a\n2.5,2,3,4,b\n", "t", ReadOptions(header=True))
    assert table.resolve([" height", "X", "1", "2", 5]) == ("Height", "X", "1", "x", "kind")
    for word in ("knd", "0", "6"):
        with pytest.raises(WorkbenchError, match=f"“{word}”.*Height.*kind"):
            table.resolve([word])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("x,y,k\n", "no rows"),
        (CLEAN + "5,b\n6,60,a\n", "Row 6 .* 2 values"),
        (CLEAN + "5,5,50,b\n", "Row 6 .* 4 values"),
        (CLEAN.replace("20,b", '20,"b'), "Row 3 .* quotation mark"),
        ("x,k\n1,5,a\n1,7,b\n2,5,a\n", "decimal comma"),
        ("x\tk\n1,200\ta\n3,400\tb\n", "“1,200” could mark decimals or thousands"),
        (EUROPEAN.replace("-2", "2.5"), "“2.5” .* row 3"),
        ('{"x": [1, 2]}', "JSON"),
        ("PK\3\4\0\0\0\0\1\2", "not text"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(WorkbenchError, match=words):
        to_dataset(parse_text(text, "t"))


def test_a_path_that_cannot_be_opened(tmp_path):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(WorkbenchError, match="cannot be opened"):
            load_table(path)


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("MAX_BYTES", 20, "MB"),
        ("MAX_ROWS", 3, "3 rows"),
        ("MAX_COLUMNS", 2, "2 columns"),
        ("MAX_CELLS", 11, "11 cells"),
    ],
)
def test_limits(tmp_path, monkeypatch, limit, value, words):
    monkeypatch.setattr(limits, limit, value)
    (tmp_path / "t.csv").write_text(CLEAN)
    with pytest.raises(WorkbenchError, match=f"limit of .*{words}"):
        load_table(tmp_path / "t.csv")


def test_a_long_table_is_read_exactly_with_progress_and_can_be_cancelled():
    values = np.random.default_rng(0).normal(size=20_000)
    values[:9_000] = values[:9_000].round()  # The decimal mark shows only late.
    text = "x;k\n" + "".join(f"{v:.17g};{'ab'[n % 2]}\n".replace(".", ",") for n, v in enumerate(values))
    shares = []
    with watched(shares.append):
        table = parse_text(text, "t")
    assert np.array_equal(to_dataset(table).values[:, 0], values)
    assert shares == sorted(shares)
    assert len(set(shares)) > 4
    assert table.head(300)[299] == (str(int(values[299])), "b")

    def cancel(share):
        if share > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled), watched(cancel):
        parse_text(text, "t")
