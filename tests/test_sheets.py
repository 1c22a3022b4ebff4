import csv
import io
import zipfile
from datetime import datetime

import openpyxl
import pytest

from mlgen import sheets
from mlgen.errors import MlgenError
from mlgen.sheets import Row, csv_bytes, read_rows, write_csv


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
        ("cp1251", "Анастасия Кузнецова"),
        ("gbk", "林晓雯 王建国"),
    ],
)
def test_usual_encodings(read, encoding, names):
    assert read(f"id;name\n1;{names}\n".encode(encoding))[1].cells == ["1", names]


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


def zipped_text():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("content.xml", "<office/>")
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old Excel file"),
        (b"%PDF-1.7\n", "is a PDF"),
        (bytes(range(256)) * 4, "not text"),
        (zipped_text(), "not an xlsx workbook"),
        (b"PK\x03\x04cut short", "damaged"),
        (b"<html><table>", "HTML"),
        (b'id,name\n1,"Sam\n2,Ada\n', "row 2: a cell opens a quote"),
        (b"x\n" * (sheets.MAX_ROWS + 1), "over 50,000 rows"),
        (b"x," * (sheets.MAX_COLUMNS + 1), "over 2,000 columns"),
        (b"x" * (sheets.MAX_MEGABYTES * 2**20 + 1), "over 20 MB"),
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
    write_csv(path := tmp_path / "new" / "table.csv", table)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row.cells for row in read_rows(path)] == table
