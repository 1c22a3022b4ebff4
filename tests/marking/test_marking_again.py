import shutil
from pathlib import Path

import pytest

from helpers.classroom import Classroom, lost, write_rows
from mlgen import MlgenError

SAMPLES = Path(__file__).parent.parent / "samples"
WRONG = {"1c": "0.111"}


def slipped(room, name="007"):
    slip = next(s for s in room.papers[name].exercises[0].parts[2].slips if not s.inherited)
    return room.perfect(name) | {"1c": slip.answer}


@pytest.mark.parametrize("late_name", ["late.csv", "filled.csv"])
def test_submissions_add_up(room, late_name):
    room.grade(room.everyone()[:2])
    marks = room.grade([room.perfect("009")], late_name)
    assert lost(marks) == {"007": 0, "008": 0, "009": 0}
    assert [(each.id, each.before) for each in marks.changes] == [("009", None)]


def test_the_same_answers_under_another_id_may_be_a_correction_or_a_late_student(exam):
    exam.grade([exam.perfect("A", id="x")])
    assert lost(exam.grade([exam.perfect("A", id="y")], "late.csv")) == {"x": 0, "y": 0}
    assert lost(exam.grade([exam.perfect("A", id="z")], "late.csv")) == {"x": 0, "y": None, "z": 0}
    assert lost(exam.settle({"decision": "ignore"})) == {"x": 0, "z": 0}


@pytest.mark.parametrize("filler", ["", "-", "n/a"])
def test_a_box_that_is_only_filled_to_get_past_the_form_replaces_nothing(room, filler):
    right = room.perfect("007")
    room.grade([right | WRONG])
    again = dict.fromkeys(right, filler) | {"id": "007", "1c": right["1c"]}
    assert lost(room.grade([again], "late.csv")) == {"007": 0}


def test_forgetting_a_table_undoes_the_decisions_on_its_rows(versions):
    rows = [versions.perfect("B", id="007", paper="A"), versions.perfect("A", id="008", paper="A")]
    versions.grade(rows)
    assert "Ignored, as you decided" in " ".join(versions.settle({"decision": "ignore"}).notices)
    assert lost(versions.grade(rows, forget="filled.csv")) == {"007": None, "008": 0}


@pytest.mark.parametrize("name", ["filled.csv", "corrected.csv"])
def test_a_corrected_table_takes_the_place_of_the_first(exam, name):
    rows = [exam.perfect("A", id=each) for each in ("a", "b", "c", "d", "typo")]
    exam.grade(rows)
    rows[0]["1c"], rows[4]["id"] = "", "e"
    assert lost(exam.grade(rows, name)) == {"a": 2, "b": 0, "c": 0, "d": 0, "e": 0}


def test_correcting_the_first_table_does_not_undo_a_later_one(room):
    rows = [room.perfect("007") | WRONG, room.perfect("008") | WRONG]
    room.grade(rows)
    room.grade([{"id": "007", "1c": room.perfect("007")["1c"]}], "late.csv")
    assert lost(room.grade([rows[0], room.perfect("008")])) == {"007": 0, "008": 0}


def test_a_row_that_was_deleted_counts_until_its_table_is_forgotten(room):
    room.grade(room.everyone())
    marks = room.grade(room.everyone()[:2])
    assert (len(lost(marks)), "--forget filled.csv" in marks.notices[0]) == (3, True)
    marks = room.grade(room.everyone()[:2], forget="filled.csv")
    assert [(each.id, each.after) for each in marks.changes] == [("009", None)]
    with pytest.raises(MlgenError, match=r"Did you mean 'filled\.csv'"):
        room.grade(forget="filed.csv")


def test_credits_are_remembered_until_the_exam_file_says_something_new(room, tmp_path):
    assert lost(room.grade([slipped(room)], slip_credit=0.5)) == {"007": 1}
    assert lost(room.grade([room.perfect("008")], "late.csv")) == {"007": 1, "008": 0}
    assert lost(room.rebuild().grade())["007"] == 1
    assert lost(room.rebuild(marking={"slip_credit": 0.25}).grade())["007"] == 1.5
    assert lost(room.grade(slip_credit=0))["007"] == 2


def test_every_total_that_changes_is_listed_with_its_cause_and_the_old_marks_are_kept(room):
    most = f"{room.papers['007'].points:g}"
    rows = [slipped(room), room.perfect("008") | WRONG, room.perfect("009")]
    assert room.grade(rows).changes == []
    before = (room.folder / "marks/gradebook.csv").read_bytes()
    room.override("009,1a,0")
    marks = room.grade([rows[0], room.perfect("008"), rows[2]], slip_credit=0.5)
    answer = room.perfect("008")["1c"]
    assert [each.why for each in marks.changes] == [
        "1c from 0 to 1 (slip credit went from 0 to 0.5)",
        f"1c from 0 to 2 (the answer is now '{answer}', and was '0.111')",
        "1a from 1 to 0 (your decision)",
    ]
    assert (marks.changes[1].after, marks.changes[2].before) == (f"{most} of {most}",) * 2
    assert room.grade().changes == []
    assert [row["id"] for row in room.table("marks/changes.csv")] == ["007", "008", "009"]
    assert (room.folder / "replaced/1/marks/gradebook.csv").read_bytes() == before


def test_an_edited_gradebook_is_set_aside(room):
    room.grade(room.everyone())
    edited = [row | {"points": "1"} for row in room.table("marks/gradebook.csv")]
    write_rows(room.folder / "marks/gradebook.csv", edited)
    assert "gradebook.csv had been edited" in room.grade().notices[0]
    assert room.table("replaced/1/marks/gradebook.csv") == edited


def test_a_record_of_other_papers_is_refused(room, exam):
    room.grade(room.everyone())
    shutil.copy(room.folder / "marking.json", exam.folder)
    with pytest.raises(MlgenError, match="belongs to other papers"):
        exam.grade([exam.perfect("A")])


def test_marks_made_before_there_was_a_record_are_compared_and_kept(room):
    code, most = room.papers["007"].code, f"{room.papers['007'].points:g}"
    (room.folder / "marks").mkdir()
    old = {"id": "007", "paper": code, "points": "1", "max_points": most, "1c": "1"}
    room.write([old], "marks/gradebook.csv")
    room.write([{"id": "007", "part": "1c", "points": "1.5"}], "marks/review.csv")
    with pytest.raises(MlgenError, match="totals for 007, whose answers it did not keep"):
        room.grade([room.perfect("008")])
    marks = room.grade([room.perfect("007") | {"1c": "sqrt(2)"}])
    assert (lost(marks), marks.changes[0].before) == ({"007": 0.5}, f"1 of {most}")
    assert room.table("replaced/1/marks/gradebook.csv") == [old]


def test_a_format_1_record_opens_whole_and_gives_the_same_marks(tmp_path):
    for name in ("manifest.json", "marking.json"):
        shutil.copy(SAMPLES / name, tmp_path)
    room = Classroom(tmp_path)
    room.override("001,2a,-0.5,Units")
    marks = room.grade()
    assert (lost(marks), marks.unknown, marks.changes) == ({"001": 10.5}, [], [])
    assert room.table("marks/changes.csv")[0]["why"] == "1b from 0 to 2 (your decision)"
