"""Excel workbooks: their sheets, their kinds of cell, and files that would cost too much."""

import datetime
import io
import random
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from openpyxl.chart import BarChart
from openpyxl.styles import Font

import workbench
from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import Cancelled, watched
from workbench.files.tables import Choices, ReadOptions, SheetError, limits, load_table, to_dataset

ROWS = [["x", "y", "k"], [1.234, 10, "a"], [-2, 20, "b"], [1e-20, 1300, "a"]]
VALUES = [row[:2] for row in ROWS[1:]]
SHEET = "xl/worksheets/sheet1.xml"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def parts_of(book):
    book.save(stream := io.BytesIO())
    with zipfile.ZipFile(stream) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def with_cells(xml, texts=()):
    """A workbook whose sheet is written out as Excel would, with its text in a shared list."""
    parts = parts_of(workbook(Data=[]))
    parts[SHEET] = f'<worksheet><dimension ref="A1:XFD1048576"/><sheetData>{xml}</sheetData></worksheet>'
    parts["xl/sharedStrings.xml"] = f"<sst>{''.join(f'<si><t>{text}</t></si>' for text in texts)}</sst>"
    return parts


@pytest.fixture
def read(tmp_path):
    def read(book, **options):
        path = tmp_path / "book.dat"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in (book if isinstance(book, dict) else parts_of(book)).items():
                archive.writestr(name, text)
        return load_table(path, ReadOptions(**options))

    return read


@pytest.fixture
def unparsed(monkeypatch):
    """Fails a test in which calamine gets to build a sheet."""
    from python_calamine import CalamineWorkbook

    asked = []
    monkeypatch.setattr(CalamineWorkbook, "get_sheet_by_name", lambda _, name, **how: asked.append(name))
    yield
    assert not asked


SAME = {
    "plain": ROWS,
    "title and empty rows": [["Lab 3 results"], [], *ROWS[:2], [], *ROWS[2:]],
    "away from the corner": [[], [], *([None, None, *row] for row in ROWS)],
    "numbers as text": [[str(cell) for cell in row] for row in ROWS],
    "decimal commas as text": [*ROWS[:2], ["-2,0", "20", "b"], [1e-20, "1.300", "a"]],
    "a note at the side": [*ROWS[:2], [*ROWS[2], None, "check this"], ROWS[3]],
    "units and a total": [ROWS[0], ["(cm)", "kg"], *ROWS[1:], ["Total", 1330]],
    "orange's header": [ROWS[0], ["c", "c", "d"], [None, None, "class"], *ROWS[1:]],
}


@pytest.mark.parametrize("rows", SAME.values(), ids=SAME)
def test_layout_does_not_change_the_data(read, rows):
    dataset = to_dataset(read(workbook(Data=rows)))
    assert (dataset.column_names, dataset.classes) == (("x", "y"), ("a", "b"))
    assert dataset.values.tolist() == VALUES


def test_layout_and_row_numbers(read):
    book = workbook(Data=SAME["away from the corner"])
    book["Data"]["XFD1048576"].font = Font(bold=True)  # Formatting far away is no data.
    table = read(book, separator=";", decimal=",")
    assert (table.layout, table.sheets) == (ReadOptions(header=True, sheet="Data"), ("Data",))
    assert (table.row_numbers.tolist(), table.notes) == ([4, 5, 6], ())
    assert table.column("x").numbers[0] == 1.234
    assert read(book, header=False).row_count == 4


def test_a_comma_in_text_that_could_mean_two_things(read):
    book = workbook(Data=[*ROWS, ["1,200", 5, "b"]])
    with pytest.raises(WorkbenchError, match="“1,200” could mark decimals or thousands"):
        read(book)
    for decimal, value in [(",", 1.2), (".", 1200)]:
        table = read(book, decimal=decimal)
        assert (table.layout.decimal, table.column("x").numbers.tolist()) == (
            decimal,
            [1.234, -2, 1e-20, value],
        )


def test_kinds_of_cell(read):
    day, noon = datetime.date(2024, 3, 1), datetime.datetime(2024, 3, 2, 12, 30)
    rows = [
        ["day", "at", "took", "x", "sick"],
        [day, noon.time(), datetime.timedelta(hours=30), 1.5, True],
        [noon, noon.time(), datetime.timedelta(seconds=61), "#DIV/0!", False],
        [day, noon.time(), datetime.timedelta(hours=1), "=1+1", True],
    ]
    table = read(workbook(Data=rows))
    assert table.head(2) == (
        ("2024-03-01", "12:30:00", "30:00:00", "1.5", "TRUE"),
        ("2024-03-02 12:30:00", "12:30:00", "0:01:01", "", "FALSE"),
    )
    dataset = to_dataset(table)
    assert (dataset.column_names, dataset.classes) == (("x",), ("FALSE", "TRUE"))
    np.testing.assert_array_equal(dataset.values[:, 0], [1.5, np.nan, np.nan])
    assert "1 formula without a stored result" in dataset.notes[0]


def test_shared_text_stored_results_and_a_declared_size_that_is_wrong(read):
    rows = '<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>' + "".join(
        f'<row><c><f>{n}/10</f><v>{n / 10}</v></c><c t="s"><v>{2 + n % 2}</v></c></row>' for n in range(4)
    )
    dataset = to_dataset(read(with_cells(rows, "xkab")))
    assert (dataset.values[:, 0].tolist(), dataset.classes) == ([0, 0.1, 0.2, 0.3], ("a", "b"))
    assert dataset.notes == ()


def test_a_number_that_excel_made_a_date_is_named(read):
    with pytest.raises(WorkbenchError, match="“2024-05-01” in column “x”, row 5"):
        to_dataset(read(workbook(Data=[*ROWS, [datetime.date(2024, 5, 1), 1, "b"]])))


@pytest.fixture
def several():
    cover = [["Author", "Ann"], ["Course", "Statistics"], ["Rows", 3]]
    book = workbook(Old=ROWS[:3], Blank=[], Cover=cover, Data=ROWS, More=[*ROWS, [4, 40, "b"]])
    book["Old"].sheet_state = "hidden"
    book.create_chartsheet("Chart", 0).add_chart(BarChart())
    return book


def test_the_first_visible_sheet_with_a_table_is_read(read, several):
    table = read(several)
    assert (table.layout.sheet, table.sheets) == ("Data", ("Old", "Blank", "Cover", "Data", "More"))
    assert table.notes == ("The sheet is “Data”; the workbook also has “Old”, “Blank”, “Cover” and “More”.",)


@pytest.mark.parametrize(
    ("word", "sheet", "rows"), [("More", "More", 4), (" old", "Old", 2), ("5", "More", 4)]
)
def test_a_sheet_by_name_or_number(read, several, word, sheet, rows):
    table = read(several, sheet=word)
    assert (table.layout.sheet, table.row_count) == (sheet, rows)


def test_a_name_comes_before_a_number(read):
    assert read(workbook(**{"2": ROWS, "1": ROWS[:3]}), sheet="1").row_count == 2


def test_an_error_about_one_sheet_names_the_others(read, several):
    with pytest.raises(SheetError, match=r"no sheet “6”.*“Data” and “More”"):
        read(several, sheet="6")
    with pytest.raises(SheetError, match=r"nothing.*“Blank”.*“Data” and “More”") as caught:
        read(several, sheet="Blank")
    assert (caught.value.sheet, len(caught.value.sheets)) == ("Blank", 5)
    with pytest.raises(WorkbenchError, match=r"continuous.*“Data”.*“More”"):
        to_dataset(read(several), Choices(label=("x",)))


def test_a_lone_row_is_read_when_there_is_nothing_more(read):
    assert read(workbook(Blank=[], New=[[45, 85]])).head(5) == (("45", "85"),)
    with pytest.raises(WorkbenchError, match="is empty"):
        read(workbook(Blank=[]))


@pytest.mark.parametrize("cell", ["XFD1048576", "ALM2", "Z1000000"])
def test_a_value_far_from_the_rest_is_refused_unparsed(read, unparsed, cell):
    book = workbook(Data=ROWS, Other=[])
    book["Data"][cell] = "x"
    with pytest.raises(SheetError, match=f"“{cell}”.*limit.*“Other”"):
        read(book)


@pytest.mark.parametrize(
    "xml",
    ["<row>" + "<c><v>1</v></c>" * 1001 + "</row>", '<row r="4000000000"><c><v>1</v></c></row>'],
    ids=["columns", "rows"],
)
def test_cells_without_addresses_are_measured_too(read, unparsed, xml):
    with pytest.raises(WorkbenchError, match="limit"):
        read(with_cells(xml))


def test_shared_text_counts_each_time_it_is_used(read, unparsed):
    with pytest.raises(WorkbenchError, match="unpacks to more than the limit of 300 MB"):
        read(with_cells('<row><c t="s"><v>0</v></c></row>' * 20_000, ["x" * 30_000]))


def test_a_declared_number_of_texts_is_checked(read, unparsed):
    with pytest.raises(WorkbenchError, match="different texts"):
        read(with_cells("") | {"xl/sharedStrings.xml": '<sst uniqueCount="4000000000"/>'})


def test_the_unpacked_size_is_limited(read, unparsed, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(WorkbenchError, match="unpacks to more than the limit of 1 MB"):
        read(with_cells(" " * 1_000_000))


def test_other_office_files_say_what_to_do(read, tmp_path):
    with pytest.raises(WorkbenchError, match=r"zip archive.*save the table as \.xlsx"):
        read({"content.xml": "<document/>"})
    (tmp_path / "old.xls").write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600))
    with pytest.raises(WorkbenchError, match="password"):
        load_table(tmp_path / "old.xls")


def test_progress_and_cancel(read):
    parts = with_cells("".join(f"<row><c><v>{n}.5</v></c><c><v>{n % 2}</v></c></row>" for n in range(12_000)))
    shares = []
    with watched(shares.append):
        assert read(parts).row_numbers.tolist() == list(range(1, 12_001))
    assert shares == sorted(shares)
    assert len(set(shares)) > 6
    for point in (0.1, 0.7):

        def cancel(share, point=point):
            if point < share < 1:
                raise Cancelled

        with pytest.raises(Cancelled), watched(cancel):
            read(parts)


@pytest.mark.sampled("0")
@pytest.mark.parametrize("seed", range(2))
def test_mangled_workbooks(read, tmp_path, capfd, seed):
    rng = random.Random(seed)
    whole = parts_of(workbook(Data=[*ROWS, [datetime.date(2024, 1, 1), True, "#N/A"]], More=ROWS))
    names = [SHEET] * 4 + [name for name in whole if name.startswith("xl/") and "theme" not in name]
    opened = 0
    for _ in range(200):
        name = rng.choice(names)
        text = whole[name]
        place = rng.choice([at for at, letter in enumerate(text) if letter.isdigit() or rng.random() < 0.05])
        splinter = rng.choice(["", "0", "9", "99999999999", "-", "e400", "ZZ", "<", '"', "&"])
        with suppress(WorkbenchError):
            table = read(whole | {name: text[:place] + splinter + text[place + rng.randint(0, 2) :]})
            opened += 1
            assert not np.isinf(to_dataset(table, Choices(skip_stray=True)).values).any()
    assert 20 < opened < 200

    read(whole)
    raw = (tmp_path / "book.dat").read_bytes()
    for _ in range(150):
        place = rng.randrange(len(raw))
        broken = raw[:place] + rng.randbytes(2) + raw[place + rng.choice([0, 2, 2, 2, 9999]) :]
        (tmp_path / "broken").write_bytes(broken)
        with suppress(WorkbenchError):
            assert load_table(tmp_path / "broken").column("y").numbers[:3].tolist() == [10, 20, 1300]
    assert "panicked" not in capfd.readouterr().err


def rows_from(start, amount):
    return [ROWS[0], *([n + 0.5, n % 5, "ab"[n % 2]] for n in range(start, start + amount))]


TRAINING, TESTING, FURTHER = rows_from(0, 12), rows_from(20, 5), rows_from(40, 7)


@pytest.mark.parametrize(
    "sheets",
    [
        {"train": TRAINING, "test": TESTING},
        {"Test set": TESTING, "Data": TRAINING},
        {"iris test": TESTING, "all": FURTHER, "iris training": TRAINING},
        {"train": TRAINING, "validation": FURTHER, "test": TESTING},
        {"Data": TRAINING, "More": FURTHER, "Held-out rows": TESTING},
        {"Sheet1": TRAINING, "t-test": [["t", "p"], [1, 2], [3, 4]], "Sheet3": TESTING},
    ],
)
def test_a_workbook_named_twice_is_tested_on_its_test_sheet(tmp_path, sheets):
    workbook(**sheets).save(path := tmp_path / "a.xlsx")
    report = workbench.fit(workbench.read_table(path, test=path), l2=1).report()
    assert (report["rows"], report["test"]["rows"]) == (12, 5)


def test_a_test_sheet_that_is_in_doubt_is_not_guessed(tmp_path):
    workbook(A=TRAINING, B=TESTING, C=FURTHER).save(path := tmp_path / "a.xlsx")
    with pytest.raises(WorkbenchError, match="any of “B” and “C”"):
        workbench.read_table(path, test=path)
    assert len(workbench.fit(workbench.read_table(path), l2=1).predict(path)) == 12
    workbook(A=FURTHER, B=TESTING, C=TESTING).save(other := tmp_path / "b.xlsx")
    assert len(workbench.read_table(path, test=other)) == 12 + 7


@pytest.mark.parametrize(
    "moves",
    [
        {"workbook.xml": "book2.xml"},
        {"xl/": "parts/"},
        {"xl/": ""},
        {"styles.xml": "looks.xml"},
        {'"/xl/worksheets': '"../xl/worksheets'},
        {"worksheets/sheet1": "data"},
    ],
)
def test_parts_are_found_by_their_relationships(read, moves):
    parts = parts_of(workbook(Data=[["day", "k"], [datetime.date(2024, 3, 1), "a"]]))
    for old, new in moves.items():
        parts = {name.replace(old, new): text.replace(old, new) for name, text in parts.items()}
    assert read(parts, header=True).head(1) == (("2024-03-01", "a"),)


def test_shared_text_is_found_and_measured_by_its_relationship(read, monkeypatch):
    parts = with_cells('<row><c t="s"><v>0</v></c></row>' * 2_000, ["x" * 1_000])
    parts["xl/all texts.xml"] = parts.pop("xl/sharedStrings.xml")
    links, end = "xl/_rels/workbook.xml.rels", "</Relationships>"
    link = '<Relationship Id="texts" Type="/sharedStrings" Target="all%20texts.xml"/>'
    parts[links] = parts[links].replace(end, link + end)
    assert read(parts, header=False).head(1) == (("x" * 1_000,),)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(WorkbenchError, match="unpacks to more"):
        read(parts)


def test_a_sparkline_is_no_formula_without_a_result(read):
    parts = parts_of(workbook(Data=ROWS))
    sparkline = '<extLst><ext xmlns:xm="m"><sparkline><xm:f>Data!A2:B2</xm:f></sparkline></ext></extLst>'
    parts[SHEET] = parts[SHEET].replace("</worksheet>", f"{sparkline}</worksheet>")
    assert read(parts).notes == ()


@pytest.mark.parametrize("stream", ["WORKBOOK", "workbook"])
def test_the_stream_of_an_old_workbook_in_any_letter_case(tmp_path, stream):
    raw = (Path(__file__).parents[1] / "fixtures" / "flowers.xls").read_bytes()
    (tmp_path / "a.xls").write_bytes(raw.replace("Workbook".encode("utf-16-le"), stream.encode("utf-16-le")))
    assert load_table(tmp_path / "a.xls").column_names == ("größe", "kind")


@pytest.mark.parametrize("stored", ["0", "#SPILL!"])
def test_an_error_cell_is_missing_whatever_it_stores(read, stored):
    rows = f'<row><c><v>1</v></c><c><v>2</v></c></row><row><c t="e"><v>{stored}</v></c><c><v>3</v></c></row>'
    assert read(with_cells(rows)).head(2) == (("1", "2"), ("", "3"))


@pytest.mark.parametrize(
    ("attributes", "shown", "cell"),
    [
        ('office:value-type="float" office:value="0" table:formula="of:=1/0"', "#DIV/0!", ""),
        ('office:value-type="float" office:value="0"', "#WERT!", ""),
        ('office:value-type="float" office:value="0"', "#N/A", ""),
        ('office:value-type="string" table:formula="of:=A1"', "Err:522", ""),
        ('office:value-type="float" office:value="0" calcext:value-type="error"', "#ÉRTÉK", ""),
        ('office:value-type="float" office:value="0" table:formula="of:=0"', "###", "0"),
        ('office:value-type="string" table:formula="of:=A1"', "#red", "#red"),
    ],
)
def test_an_error_cell_of_an_open_workbook_is_missing(read, attributes, shown, cell):
    one = '<table:table-cell office:value-type="float" office:value="1"/>'
    odd = f'<table:table-cell {attributes} table:number-columns-repeated="2"><text:p>{shown}</text:p>'
    rows = "".join(
        f'<table:table-row table:number-rows-repeated="2"><table:table-cell/>{cells}</table:table-row>'
        for cells in ("", one * 3, f"{one}{odd}</table:table-cell>")
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f'<content><table:table table:name="S">{rows}</table:table></content>',
    }
    assert read(parts, header=False).head(4) == (("1", "1", "1"),) * 2 + (("1", cell, cell),) * 2
