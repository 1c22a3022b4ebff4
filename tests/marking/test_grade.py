import json
from datetime import date

import openpyxl
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from helpers.classroom import answers_to, lost
from mlgen import MlgenError, grade
from mlgen.assignment.manifest_file import write_manifest
from mlgen.cli import main
from mlgen.model.manifest import StoredPaper


def test_the_empty_table_has_a_row_for_each_paper_and_a_column_for_each_blank(room):
    rows = room.table("responses.csv")
    assert list(rows[0]) == ["id", "name", "paper", *answers_to(room.papers["007"])]
    assert list(rows[0])[3:8] == ["1a", "1b", "1c", "2a.1", "2a.2"]
    assert [row["id"] or row["paper"] for row in rows] == ["007", "008", "009", "spare-1"]


def test_the_command_prints_only_json_and_lists_the_loose_ends(room):
    slip = room.papers["008"].exercises[0].parts[0].slips[0]
    rows = [room.perfect("007"), room.perfect("008") | {"1a": slip.answer}, {"id": "x", "1a": "1"}]
    arguments = ["grade", str(room.folder), "--responses", str(room.write(rows)), "--json"]
    result = CliRunner().invoke(main, [*arguments, "--no-feedback", "--no-report"])
    first, second = json.loads(result.stdout)
    assert first["points"] == first["max_points"] == room.papers["007"].points
    assert {"label": "1a", "points": 0, "slip": slip.name}.items() <= second["parts"][0].items()
    assert "row 4, id 'x'" in result.stderr
    assert "Missing (1): 009" in result.stderr


def test_a_workbook_that_dropped_zeros_and_made_a_date(room):
    row, book = room.perfect("007") | {"id": 7, "1a": date(2026, 3, 4)}, openpyxl.Workbook()
    for cells in (["Homework 3"], list(row), list(row.values())):
        book.active.append(cells)
    book.save(room.folder / "filled.xlsx")
    marks = grade(room.folder, room.folder / "filled.xlsx", feedback=False, report=False)
    assert lost(marks) == {"007": None}
    (review,) = room.table("marks/review.csv")
    assert (review["id"], review["part"], review["typed"]) == ("007", "1a", "2026-03-04")
    assert room.table("marks/gradebook.csv")[0]["status"] == "to review"


def test_a_google_form_counts_the_latest_submission_however_it_is_sorted(room):
    right = {f"Q{name}: answer": text for name, text in answers_to(room.papers["007"]).items()}
    about = {"Email Address": "ADA@x.org", "Q1a: answer [Score]": "0 / 1"}
    late = {"Timestamp": "2026/03/04 1:05:00 PM GMT+6"} | about | right
    early = late | {"Timestamp": "2026/03/04 9:00:00 AM GMT+6", "Q1a: answer": "5"}
    marks = room.grade([late, early])
    assert lost(marks) == {"007": 0}
    assert marks.notices == ["007 has 2 submissions. The newest answer to each box counts."]


def test_a_microsoft_form_s_own_id_is_not_the_student_s(room):
    about = {"ID": "7", "Start time": "", "Completion time": "3/4/26 9:00:00", "Email": "anonymous"}
    row = about | {"ID2": "008", "Points - 1a": "0"} | answers_to(room.papers["008"])
    assert lost(room.grade([row])) == {"008": 0}


def test_a_spare_goes_by_name_or_code(room):
    code = room.papers["spare-1"].code.lower()
    assert lost(room.grade([room.perfect("spare-1", id="007", paper=code)])) == {"007": 0}
    visitor = room.perfect("spare-1", id="visitor", paper="Spare 1")
    assert lost(room.grade([visitor, room.perfect("008")], forget="filled.csv")) == {
        "visitor": 0,
        "008": 0,
    }
    assert room.uploaded() == ["008"]


def test_superseded_and_dropped_papers_can_be_marked(room):
    earlier = replace(room.papers["spare-1"], student=room.papers["007"].student, role="student")
    room.manifest.superseded.append(StoredPaper.of(replace(earlier, code="OLD1")))
    for index, owner in ((1, "008"), (2, "009")):
        room.manifest.papers[index] = StoredPaper.of(replace(room.papers[owner], dropped=True))
    write_manifest(room.manifest, room.folder / "manifest.json")
    marks = room.grade([room.perfect("spare-1", id="007", paper="OLD1"), room.perfect("008")])
    assert (lost(marks), marks.missing) == ({"007": 0, "008": 0}, [])


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "no header"),
        ("who,1a\n007,1", "no header"),
        ("id,1a,Q1a\n007,1,2", "two columns"),
        ("id,1a,1b\n007,0,49,0,5", "row 2 has more cells"),
        ("id,1a\nnobody,1", "no row that can be marked"),
    ],
)
def test_a_bad_table_is_refused(room, content, complaint):
    (room.folder / "bad.csv").write_text(content)
    with pytest.raises(MlgenError, match=complaint):
        grade(room.folder, room.folder / "bad.csv")


def test_a_column_that_no_table_has_goes_to_review_until_one_does(room):
    row = room.perfect("007")
    answer = row.pop("1b")
    assert lost(room.grade([row])) == {"007": None}
    assert room.reasons() == "no table has this column for the student"
    assert lost(room.grade([{"id": "007", "1b": answer}], "rest.csv")) == {"007": 0}


def test_a_column_under_the_wrong_name_is_refused(room):
    row = room.perfect("007")
    row["1d"] = row.pop("1b")
    with pytest.raises(MlgenError, match="no paper has an answer box 1d"):
        room.grade([row])


def test_uploads_have_one_maximum_and_no_formulas(room):
    room.override("009,1b,void")
    room.grade([room.perfect("007"), room.perfect("009"), room.perfect("008") | {"1a": "=A1+1"}])
    possible, ada, cy = room.table("marks/canvas.csv")
    *about, title = ada
    assert about == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert (ada["ID"], ada["SIS User ID"], cy["Student"]) == ("", "007", "'=Cy")
    assert possible[title] == ada[title] == cy[title] == f"{room.papers['007'].points:g}"
    assert room.table("marks/review.csv")[0]["typed"] == "'=A1+1"


def test_feedback_and_report_print_whatever_was_typed(room):
    slip = room.papers["007"].exercises[0].parts[0].slips[0]
    odd = {"1a": slip.answer, "2b": "<b>$\\frac{</b> \U0010fffd" + "x" * 500}
    room.override("007,1b,2,Show your <working>")
    room.grade([room.perfect("009")], feedback=True)
    room.grade([room.perfect("007") | odd, room.perfect("008")], feedback=True, report=True)
    assert {path.name for path in (room.folder / "marks/feedback").iterdir()} == {
        "007_Ada-Bell.pdf",
        "008_rina.pdf",
        "009_Cy.pdf",
    }
    feedback = room.text("marks/feedback/007_Ada-Bell.pdf")
    for words in ("you counted only", "<b>$\\frac{</b> ?", "yet to mark", "Show your <working>"):
        assert words in feedback
    assert "1 student (33%) in exercise 1" in room.text("marks/report.pdf")


def test_skipped_pdfs_stay_only_while_they_are_true(room):
    room.grade(room.everyone()[:2], feedback=True, report=True)
    room.override("007,1a,0")
    room.grade()
    assert [path.name for path in (room.folder / "marks").rglob("*.pdf")] == ["008_rina.pdf"]


def test_a_student_in_review_is_named_and_has_no_total_to_upload(room):
    rows = [room.perfect("007") | {"1c": "sqrt(2)"}, room.perfect("008")]
    arguments = ["grade", str(room.folder), "--responses", str(room.write(rows))]
    result = CliRunner().invoke(main, [*arguments, "--no-feedback", "--no-report"])
    assert "In review, and so not in the uploads (1): 007." in result.stderr
    assert room.uploaded() == ["008"]


def test_a_download_is_filled_in(room, tmp_path):
    download = tmp_path / "grades.csv"
    download.write_text(
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (55)\nPoints Possible,,,,,10\n"
        '"Bell, Ada",1,007,ada,S,\n=Cy,3,009,cy,S,\n'
    )
    rows = [room.perfect("007"), room.perfect("009") | {"1c": "sqrt(2)"}]
    room.grade(rows, gradebook=download, column="Week 1")
    filled = room.table("marks/canvas-filled.csv")[1:]
    assert [(row["ID"], row["Week 1 (55)"]) for row in filled] == [("1", "10")]
