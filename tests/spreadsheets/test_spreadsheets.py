import csv
import io
import re
import zipfile
from datetime import datetime

import openpyxl
import pytest

import decoding
from mlgen import spreadsheets
from mlgen.roster import read_roster
from mlgen.spreadsheets import Row, csv_bytes, read_rows
from mlgen.spreadsheets.rows import MAX_COLUMNS, MAX_ROWS
from mlgen.support.errors import MlgenError


@pytest.fixture
def read(tmp_path):
    def rows(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rows(path)

    return rows


def saved(workbook):
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_separator_and_line_ending(read, separator, ending):
    table = [["id", "1a", "1b"], ["007", "0,5", "1; 2"], ["008", "0,25", "3,5"]]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(table)
    assert [row.cells for row in read(text.getvalue())] == table


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8-sig", "অনন্যা চৌধুরী"),
        ("utf-16", "林晓雯"),
        ("cp1252", "Zoé Núñez Peña, François Côté and João O’Harrow"),
        ("utf-8", "Chloè"),
        ("utf-16-le", "Jan Černý"),
    ],
)
def test_usual_encodings(read, encoding, names):
    assert read(f"id;name\n1;{names}\n".encode(encoding))[1].cells == ["1", names]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1250", "Jan Černý"), ("cp1252", "Chloè"), ("mac-roman", "Zoé Müller")],
)
def test_a_few_letters_that_could_be_in_another_encoding_are_refused(read, encoding, name):
    with pytest.raises(MlgenError, match=r"encoding is unclear.*CSV UTF-8"):
        read(f"id,name\n1,{name}\n".encode(encoding))


def test_utf_8_with_a_row_in_another_encoding_is_refused(read):
    names = "Анастасия Кузнецова\nИван Петров\nМария Смирнова\nОльга Попова\n"
    with pytest.raises(MlgenError, match="encoding is unclear"):
        read(names.encode() + "Chloé Roy\n".encode("cp1252"))


def test_no_roster_is_misread_and_whole_classes_are_read():
    trials = list(decoding.trials(seed=0, repeats=1, pool=25))
    assert [each for each in trials if each[2] == "misread"] == []
    read = {encoding for encoding, _, outcome in trials if outcome == "read"}
    assert read >= {"cp1250", "cp1251", "cp1252", "cp1254", "cp1256", "big5", "cp932", "cp949"}


@pytest.mark.parametrize("first", ["ID3", "MZ123", "BMI", "OTTO", "GIF"])
def test_a_table_that_begins_like_another_kind_of_file_is_read(read, first):
    assert read(f"{first},Sam\n")[0].cells == [first, "Sam"]


def test_rows_keep_the_numbers_of_their_lines(read):
    assert read('sep=;\na;b\n\n;\n"c\nd"; e\n="007"') == [
        Row(2, ["a", "b"]),
        Row(5, ["c\nd", "e"]),
        Row(7, ["007"]),
    ]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (982, "00000", "00982"),
        (1234567, "00000", "1234567"),
        (982, '"S"00\\-000', "S00-982"),
        (202612345678, "General", "202612345678"),
        (1234567890123456, "General", "1234567890123456"),
        (1.234567890123456e16, "0", "12345678901234560"),
        (0.49, "0%", "49%"),
        (0.07125, "0.0%", "7.125%"),
        (49, '0"%"', "49"),
        (0.1 + 0.2, "General", "0.3"),
        (0.4898, "0.00", "0.4898"),
        (-1e-7, "General", "-0.0000001"),
        (datetime(2026, 3, 4), "d-mmm", "2026-03-04"),
        (datetime(2026, 3, 4, 9, 30), "m/d/yy h:mm", "2026-03-04T09:30:00"),
    ],
)
def test_workbook_cells(read, value, number_format, text):
    workbook = openpyxl.Workbook()
    workbook.create_sheet().cell(3, 2, value).number_format = number_format
    assert read(saved(workbook)) == [Row(3, ["", text])]


def with_formula(stored, is_calculated):
    """A workbook whose B1 is a formula, as one program or another stores its result."""
    workbook = openpyxl.Workbook()
    workbook.active.append(["id", "=1/2"])
    workbook.calculation.fullCalcOnLoad = not is_calculated
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(saved(workbook))) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb'<c r="B1".*?</c>', stored.encode(), old.read(name)))
    return file.getvalue()


@pytest.mark.parametrize(
    ("kind", "value", "is_calculated", "text"),
    [
        ("n", "0.5", False, "0.5"),
        ("n", "0", True, "0"),
        ("str", "", True, ""),
        ("n", "", True, None),
        ("n", "0", False, None),
    ],
)
def test_a_formula_is_read_only_by_its_stored_value(read, kind, value, is_calculated, text):
    content = with_formula(f'<c r="B1" t="{kind}"><f>1/2</f><v>{value}</v></c>', is_calculated)
    if text is None:
        with pytest.raises(MlgenError, match="Sheet!B1 is a formula with no stored value"):
            read(content)
    else:
        assert read(content) == [Row(1, ["id", text])]


@pytest.mark.parametrize(
    ("row", "is_hidden", "complaint"),
    [
        (["008", '=C3&"a"'], False, "Sheet!B3 is a formula"),
        (["#REF!", "Sam"], False, "Sheet!A3 holds the error #REF!"),
        (["008", "Sam"], True, "Sheet!A3 is in a hidden row"),
    ],
)
def test_a_roster_is_refused_by_a_cell_that_it_needs(tmp_path, row, is_hidden, complaint):
    workbook, path = openpyxl.Workbook(), tmp_path / "class.xlsx"
    workbook.active.append(["id", "name", "total", "mean"])
    workbook.active.append(["007", "Ada", "=1+1", "#DIV/0!"])
    workbook.save(path)
    assert [each.name for each in read_roster(path).students] == ["Ada"]
    workbook.active.append(row)
    workbook.active.row_dimensions[3].hidden = is_hidden
    workbook.save(path)
    with pytest.raises(MlgenError, match=complaint):
        read_roster(path)


def zipped_text():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("content.xml", "<office/>")
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16), "old Excel file"),
        (b"%PDF-1.7\n", "is a PDF"),
        (b"\x89PNG\r\n\x1a\n", "is a PNG"),
        (b"{\\rtf1 Sam}", "rich text"),
        (bytes(range(256)) * 4, "not text"),
        (zipped_text(), "not an xlsx workbook"),
        (b"PK\x03\x04cut short", "damaged"),
        (b"<html><table>", "HTML"),
        (b'id,name\n1,"Sam\n2,Ada\n', "row 2: a cell opens a quote"),
        (b"x\n" * (MAX_ROWS + 1), "over 50,000 rows"),
        (b"x," * (MAX_COLUMNS + 1), "over 2,000 columns"),
        (b"x" * (spreadsheets.MAX_MEGABYTES * 2**20 + 1), "over 20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(read, content, message):
    with pytest.raises(MlgenError, match=message):
        read(content)


def test_formulas_are_written_as_text_and_numbers_as_numbers():
    cells = ["=1+1", "@SUM(A1)", "-2+3", " +A1", -0.5, "-1e-3", 7, None]
    assert csv_bytes([cells], bom=False) == b"'=1+1,'@SUM(A1),'-2+3,' +A1,-0.5,-1e-3,7,\r\n"


def test_what_is_written_reads_back(tmp_path):
    table = [["id", "name"], ["-x", '=Zoé, "Z"'], ["007", "অনন্যা"]]
    (path := tmp_path / "table.csv").write_bytes(csv_bytes(table))
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row.cells for row in read_rows(path)] == table
