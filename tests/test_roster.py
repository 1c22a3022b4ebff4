import csv
import json
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from mlgen.cli.roster import roster
from mlgen.errors import MlgenError
from mlgen.roster import MAX_STUDENTS, read_roster, trial_class
from mlgen.sheets import read_rows

SAMPLES = Path(__file__).parent / "rosters"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))
TABLES = [name for name in EXPECTED if name != "names_only.txt"]


@pytest.fixture
def read(tmp_path):
    def from_text(text, file="class.csv", **columns):
        (tmp_path / file).write_text(text, "utf-8")
        return read_roster(tmp_path / file, **columns)

    return from_text


def pairs(found):
    return [(student.id, student.name) for student in found.students]


@pytest.mark.parametrize("name", TABLES)
def test_samples(name):
    result = CliRunner().invoke(roster, [str(SAMPLES / name), "--json"])
    assert json.loads(result.stdout) == EXPECTED[name]


@pytest.mark.parametrize("name", TABLES)
def test_samples_with_other_columns_case_separator_and_encoding(name, tmp_path):
    rows = [row.cells for row in read_rows(SAMPLES / name)]
    width = max(map(len, rows))
    header = 1 if name.endswith("xlsx") else 0
    rows[header] = [cell.upper() for cell in rows[header]]
    with (tmp_path / "class.csv").open("w", encoding="utf-16", newline="") as file:
        turned = [(row + [""] * width)[:width][::-1] for row in rows]
        csv.writer(file, delimiter=";").writerows([["ML 101, autumn"], [], *turned])
    found = read_roster(tmp_path / "class.csv")
    assert pairs(found) == [(each["id"], each["name"]) for each in EXPECTED[name]]


def test_canvas_accounts_and_skipped_rows():
    found = read_roster(SAMPLES / "canvas_gradebook.csv")
    accounts = {"canvas_id": "7001", "login": "achow17", "section": "ML 101 A"}
    assert found.students[0].accounts == accounts
    assert [each.row for each in found.skipped] == [2, 3, 10]


def test_the_command_shows_who_was_read_and_what_was_skipped():
    output = CliRunner().invoke(roster, [str(SAMPLES / "google_forms_responses.csv")]).stdout
    assert "00982  林晓雯\n" in output
    assert output.endswith("6 students\nSkipped row 8: 20315 is also in row 4\n")


def test_ids_made_from_names_survive_reordering_and_additions(read):
    before = pairs(read_roster(SAMPLES / "names_only.txt"))
    names = [each["name"] for each in EXPECTED["names_only.txt"]]
    assert [name for _, name in before] == names
    assert len(dict(before)) == 6
    after = pairs(read("\n".join(["Ada Byron", "Sam Okafor", *names[::-1]]), "names.txt"))
    assert set(before) < set(after)


@pytest.mark.parametrize(
    "text",
    [
        "007,Sam Okafor\n008,Ada Byron",
        "Sam Okafor,007,Student\nAda Byron,008,Student",
        "007 Sam Okafor\n008 Ada Byron",
        "1,007,Sam,Okafor\n2,008,Ada,Byron",
        "Indeks;Osoba\n007;Sam Okafor\n008;Ada Byron",
        "Matrikelnummer;Name;Vorname\n007;Okafor;Sam\n008;Byron;Ada",
        "Name,Surname,Roll No.\nSam,Okafor,007\nAda,Byron,008\nTotal: 2 students",
        "রোল,নাম\n007,Sam Okafor\n008,Ada Byron",
        "Student #,Name\n'007,Sam\u00a0 Okafor\nStudent #,Name\n008,\u200bAda Byron",
        "ID,Name,Role\n001,Tom Bell,Teacher\n007,Sam Okafor,Student\n008,Ada Byron,Student",
        "ID,Completion time,Email,Name,Your name,Roll\n1,,anonymous,,Sam Okafor,007\n"
        "2,,anonymous,,Ada Byron,008",
        "id,name\n007,\n008,Ada Byron\n007,Sam Okafor\nPrinted on 4 May",
    ],
)
def test_other_shapes(read, text):
    assert pairs(read(text)) == [("007", "Sam Okafor"), ("008", "Ada Byron")]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Okafor, Sam\nByron, Ada", ["Okafor, Sam", "Byron, Ada"]),
        ("Sam Okafor, Jr.\nAda Byron\nTom Bell", ["Sam Okafor, Jr.", "Ada Byron", "Tom Bell"]),
        ("Names:\n1. Sam Okafor\n2. Ada Byron", ["Sam Okafor", "Ada Byron"]),
        ("Sam Okafor <s@example.edu>\nAda <a@example.edu>", ["Sam Okafor", "Ada"]),
        ("Student 1\nStudent 2", ["Student 1", "Student 2"]),
        ("-----\nSam\n```", ["Sam"]),
    ],
)
def test_plain_lists(read, text, names):
    assert [student.name for student in read(text, "names.txt").students] == names


def test_a_student_without_a_number_is_kept(read):
    found = read("ID number,Name,Email\n007,Sam,s@example.edu\n,Ada,a@example.edu\n,Tom,")
    assert pairs(found)[:2] == [("007", "Sam"), ("a@example.edu", "Ada")]
    assert found.notes == [f"Row 4: Tom has no id, and was given {found.students[2].id}."]


def test_options_settle_doubt(read):
    text = "Student ID,Student No,Kin,Called\n1,007,Okafor,Sam\n2,008,Byron,Ada"
    with pytest.raises(MlgenError, match=r"'Student ID' or 'Student No'.*--id-column"):
        read(text)
    with pytest.raises(MlgenError, match=r"'Kin' or 'Called'.*--name-column"):
        read(text, id_column="student no")
    with pytest.raises(MlgenError, match="Did you mean 'Called'"):
        read(text, id_column="2", name_column="Caled")
    found = read(text, id_column="2", name_column="Called,Kin")
    assert pairs(found) == [("007", "Sam Okafor"), ("008", "Ada Byron")]


def test_the_sheet_with_headings_is_read(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Exported by the registry"])
    sheet = workbook.create_sheet()
    sheet.append(["ID", "Name"])
    sheet.append([7, "Sam"])
    workbook.save(tmp_path / "class.xlsx")
    assert pairs(read_roster(tmp_path / "class.xlsx")) == [("7", "Sam")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n7,Sam\n\n7,Ada", "'Sam' in row 2 and to 'Ada' in row 4"),
        ("", "is empty"),
        ("id,name\n", "no students"),
        ("1.5,2.5\n3.5,4.5", "no column holds ids or names"),
        ("id,name\n2.02612E+11,Sam", "row 2 to 2.02612E"),
        ("id,name\n7," + "x" * 201, "over 200 letters"),
        ("id\n" + "\n".join(map(str, range(MAX_STUDENTS + 1))), "over 5,000 students"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals(read, text, message):
    with pytest.raises(MlgenError, match=message):
        read(text)


def test_a_trial_class_grows_without_changing():
    small, large = trial_class(5, "a"), trial_class(40, "a")
    assert large[:5] == small != trial_class(5, "b")
    assert len({student.id for student in large}) == 40
    with pytest.raises(MlgenError, match="1 to 5,000"):
        trial_class(MAX_STUDENTS + 1, "a")
