import csv
import zipfile
from pathlib import Path

import pytest

from helpers import sending
from helpers.command_line import refusal, run
from helpers.sending import FUTURE, PAST, build, mark, own

SEND = "send moodle hw --worksheet sheet.csv --out out.zip"
ENGLISH = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
GERMAN = (
    "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung änderbar,"
    "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar"
)
PEOPLE = {70: "Ada@b.edu", 71: "ben@b.edu", 72: "chen@b.edu", 73: "visitor@b.edu"}


def worksheet(
    header=ENGLISH, word="Participant ", most="100.00", people=PEOPLE, times=None, **saving
):
    comment = " - see ada@b.edu\r\n=1 "
    rows = [header.split(",")] + [
        [
            f"{word}{number}",
            "A_B, C",
            email,
            "",
            "5" * (number > 70),
            most,
            "Ja",
            (times or {}).get(number, "-"),
            "-",
            comment,
        ]
        for number, email in people.items()
    ]
    with Path("sheet.csv").open("w", encoding=saving.pop("encoding", "utf-8-sig"), newline="") as f:
        csv.writer(f, **saving).writerows(rows)
    return rows


def filled():
    with Path("out-marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def imported():
    """By participant, with each name split as Moodle's importziplib.php does."""
    with zipfile.ZipFile("out.zip") as archive:
        parts = {name: name.split("_", 4) for name in archive.namelist()}
        assert all(each[2:4] == ["assignsubmission", "file"] for each in parts.values())
        return {int(each[1]): archive.read(name) for name, each in parts.items()}


@pytest.mark.parametrize(
    "shape",
    [
        {},
        {"header": GERMAN, "word": "Teilnehmer/in", "most": "100,00"},
        {"header": GERMAN, "most": "100", "delimiter": ";", "encoding": "cp1252"},
    ],
)
def test_papers_and_then_final_marks_with_every_other_cell_kept(shape):
    build(roster=["1,Ada_O,ada@b.edu", "2,Ben,ben@b.edu", "3,Chen,chen@b.edu", "4,Dana,d@b.edu"])
    rows = worksheet(**shape)
    assert "no row of the worksheet is theirs.\n  Dana (4)" in run(SEND)
    assert imported() == {70: own("papers", 1), 71: own("papers", 2), 72: own("papers", 3)}
    assert not Path("out-marks.csv").exists()
    mark(s3={"1a": "about so many"})
    printed = run(SEND)
    assert "their work is in review.\n  Chen (3)" in printed
    assert "mark 42.86 (replaces 5)" in printed
    assert imported() == {70: own("marks/feedback", 1), 71: own("marks/feedback", 2)}
    rows[1][4], rows[2][4] = "100", "42.86"
    assert filled() == rows


def test_two_rows_with_one_email_and_a_class_of_one():
    build()
    mark()
    worksheet(people=PEOPLE | {74: "ben@b.edu"})
    assert "more than one row of the worksheet is theirs.\n  Ben Silva (2)" in run(SEND)
    assert list(imported()) == [70, 72]
    worksheet(people={71: "ben@b.edu"}, most="14.00")
    run(SEND)
    assert filled()[1][4:6] == ["6", "14.00"]


def test_a_scale_takes_feedback_but_no_marks():
    build()
    mark()
    worksheet(most="Fail\nPass")
    assert "no maximum grade" in run(SEND)
    assert (len(imported()), Path("out-marks.csv").exists()) == (3, False)


def test_nothing_is_written_early_or_over_the_instructor_s_files():
    build(FUTURE)
    mark()
    worksheet()
    assert "--before-deadline" in refusal(SEND)
    assert not list(Path().glob("out*"))
    run(f"{SEND} --before-deadline")
    Path("out-marks.csv").write_text("mine")
    assert "exists already" in refusal(f"{SEND} --before-deadline")
    Path("out.zip").write_text("mine")
    assert "exists already" in refusal(f"{SEND} --what papers")
    assert Path("out.zip").read_text() == Path("out-marks.csv").read_text() == "mine"


def test_what_is_no_usable_worksheet():
    build()
    assert "is not a grading worksheet" in refusal(SEND.replace("sheet.csv", "class.csv"))
    worksheet(people=dict.fromkeys(PEOPLE, ""))
    assert "has no email addresses" in refusal(SEND)


def test_another_assignment_s_worksheet_is_refused():
    build()
    worksheet()
    run(SEND)
    mark()
    worksheet(people={number + 200: email for number, email in PEOPLE.items()})
    assert "another assignment's worksheet" in refusal(SEND)
    assert not Path("out-marks.csv").exists()
    run(f"{SEND} --new-assignment")
    run(SEND)
    assert list(imported()) == [270, 271, 272]


def test_a_row_that_contradicts_the_marks_is_held():
    build(f"{PAST} --late-per-day 0.1 --missing zero")
    mark(s3=None)
    early, late = "Saturday, 29 February 2020, 9:00 AM", "Monday, 2 March 2020, 9:00 AM"
    worksheet(times={70: early, 71: late, 72: early})
    printed = run(SEND)
    assert [row[4] for row in filled()[1:4]] == ["100", "5", "5"]
    assert "has their work as late, and it has no penalty" in printed
    assert "has work of theirs that mlgen has not read" in printed
    worksheet(times={70: "1 March 2099, 9:00 AM", 71: early})
    assert "changed after it was marked" in run(SEND)
    assert list(imported()) == [71]


def test_marking_with_the_worksheet_settles_its_times(real_papers):
    build(f"{PAST} --late-per-day 0.1 --fillable")
    with zipfile.ZipFile("all.zip", "w") as archive:
        content = sending.filled("1", own("papers", 1))
        archive.writestr("Ada Okafor_70_assignsubmission_file/work.pdf", content)
    worksheet(times={70: "Monday, 2 March 2020, 9:00 AM"})
    run("grade hw --responses all.zip --worksheet sheet.csv")
    assert "mark 90" in run(SEND)
    worksheet(times={70: "Monday, 2 March 2020, 9:30 AM"})
    assert "changed after it was marked" in refusal(SEND)
    worksheet(people={170: "ada@b.edu"})
    assert "another assignment's worksheet" in refusal(SEND)
