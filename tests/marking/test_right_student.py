import pytest

from helpers.classroom import build_exam, lost
from mlgen import MlgenError

WRONG = {"1c": "0.111"}
LONG_IDS = "id,name\n202401000101,Ana Bell\n202401000102,Cem Demir\n202395550117,Gil Hart\n"


def test_an_exam_s_roster_mends_lost_zeros_and_lists_who_was_absent(versions):
    marks = versions.grade([versions.perfect("A", id="7", paper="A")])
    assert (lost(marks), marks.missing) == ({"007": 0}, ["008", "009"])
    assert versions.uploaded() == ["007"]


def test_a_stranger_is_held_until_named_or_ignored(versions):
    rows = [versions.perfect("A", id=name, paper="A") for name in ("007", "4444", "5555")]
    assert [each.id for each in versions.grade(rows).unknown] == ["4444", "5555"]
    marks = versions.settle({"id": "008"}, {"decision": "ignore"})
    assert (lost(marks), marks.unknown) == ({"007": 0, "008": 0}, [])


def test_a_mistyped_id_is_offered_to_the_student_whose_paper_it_answers(room):
    marks = room.grade([room.perfect("007"), room.perfect("008", id="880")])
    assert (lost(marks), marks.missing) == ({"007": 0, "008": None}, ["009"])
    assert lost(room.settle({"decision": "ok"})) == {"007": 0, "008": 0}


def test_ids_that_were_cut_alike_are_told_apart_by_name_or_held(tmp_path):
    room = build_exam(tmp_path / "exam", LONG_IDS)
    cut = room.perfect("A", id="2.02401E+11")
    rows = [cut | {"name": "Demir, Cem"} | WRONG, cut, room.perfect("A", id="2.02396E+11")]
    marks = room.grade(rows)
    assert lost(marks) == dict.fromkeys(("202401000101", "202401000102", "202395550117"))
    assert "202401000101 or 202401000102" in marks.unknown[0].reason
    # The spreadsheet cuts the ids of the review list too.
    marks = room.settle({"id": "202401000101"}, {"id": "2.02396E+11", "decision": "ok"})
    assert lost(marks) == {"202401000102": 2, "202401000101": 0, "202395550117": 0}


@pytest.mark.parametrize("cut", ["2.02401E+11", "2,02401e+11", "1234567890123450000"])
def test_with_no_roster_a_cut_id_is_nobody(exam, cut):
    marks = exam.grade([exam.perfect("A", id=cut), exam.perfect("A", id=cut), exam.perfect("A")])
    assert (lost(marks), len(marks.unknown)) == ({"A": 0}, 2)


@pytest.mark.parametrize("odd", ["789", "2O789"])
def test_with_no_roster_an_id_unlike_the_rest_is_held(exam, odd):
    rows = [exam.perfect("A", id=name) for name in ("10234", "20456", odd)]
    assert lost(exam.grade(rows)) == {"10234": 0, "20456": 0, odd: None}
    assert lost(exam.settle({"id": "00789"})) == {"10234": 0, "20456": 0, "00789": 0}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (("Ana Bell", "Bell, Ana"), {"0123": 2}),
        (("Ana Bell", "Cem Demir"), {"0123": 0, "123": 2}),
        (("", ""), {"0123": None, "123": None}),
    ],
)
def test_with_no_roster_zeros_alone_neither_merge_nor_part_students(exam, names, expected):
    first, second = (exam.perfect("A", name=name) for name in names)
    assert lost(exam.grade([first | {"id": "0123"}, second | {"id": "123"} | WRONG])) == expected


def test_an_email_outranks_a_typed_id_and_overwrites_nobody(versions):
    own = versions.perfect("A", id="007", paper="A", Email="ada@x.org")
    marks = versions.grade([own, own | {"Email": "cy@x.org"} | WRONG])
    assert lost(marks) == {"007": 0, "009": None}
    assert "came from cy@x.org" in versions.reasons()


def test_an_outside_email_cannot_overwrite_a_student(versions):
    own = versions.perfect("A", id="007", paper="A", Email="ada@x.org")
    [ada] = versions.grade([own, own | {"Email": "someone@else.org"} | WRONG]).students
    assert (ada.status, ada.points) == ("to review", ada.max_points)
    assert lost(versions.settle({"decision": "ignore"})) == {"007": 0}


def test_a_name_that_belongs_to_another_id_is_held(versions):
    rows = [
        versions.perfect("A", id="008", paper="A"),
        versions.perfect("A", id="008", name="Ada Bell", paper="A") | WRONG,
    ]
    assert lost(versions.grade(rows)) == {"008": 0, "007": None}


@pytest.mark.parametrize("about", [({}, {}), ({"name": "Ana Bell"}, {"name": "Cem Demir"})])
def test_two_rows_under_one_id_may_be_two_students(exam, about):
    rows = [exam.perfect("A", id="x") | about[0], exam.perfect("A", id="x") | about[1] | WRONG]
    assert lost(exam.grade(rows)) == {"x": None}
    assert lost(exam.settle({"decision": "ok"}, {"id": "y"})) == {"x": 0, "y": 2}


def test_one_answer_sent_again_keeps_the_rest_and_its_version(versions):
    right = versions.perfect("B", id="007", paper="B", Email="ada@x.org")
    first = right | WRONG | {"Timestamp": "13/10/2026 09:00:00"}
    again = {"id": "007", "Email": "ada@x.org", "Timestamp": "02/11/2026 08:00:00"}
    assert lost(versions.grade([again | {"1c": right["1c"]}, first])) == {"007": 0}


def test_times_that_could_be_in_either_order_are_held(room):
    times = ("03/04/2026 09:00:00", "04/03/2026 09:00:00")
    first, second = (room.perfect("007", Timestamp=time) for time in times)
    assert lost(room.grade([first, second | WRONG])) == {"007": None}
    assert lost(room.settle({}, {"decision": "ignore"})) == {"007": 0}


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        ({"points": "3"}, "takes no points"),
        ({"paper": "Z"}, "no paper is called 'Z'"),
        ({"id": "", "decision": "ok"}, "whole id"),
    ],
)
def test_a_decision_that_cannot_be_followed_is_refused_and_kept(versions, edit, complaint):
    versions.grade([versions.perfect("B", id="007", paper="A")])
    with pytest.raises(MlgenError, match=f"review.csv, row 2.*{complaint}"):
        versions.settle(edit)
    assert edit.items() <= versions.table("marks/review.csv")[0].items()


def test_an_answer_resent_under_a_classmate_s_id_holds_both_and_is_offered_to_its_owner(room):
    rows = [room.perfect("007"), room.perfect("008") | WRONG]
    room.grade(rows)
    marks = room.grade([{"id": "007", "1c": room.perfect("008")["1c"]}], "late.csv")
    assert lost(marks) == {"007": None, "008": None}
    assert lost(room.settle({"decision": "ok"})) == {"007": 0, "008": 0}


def test_a_second_exam_under_one_id_is_held_while_someone_is_missing(versions):
    first = versions.perfect("A", id="007", paper="A")
    versions.grade([first])
    assert lost(versions.grade([first | WRONG | {"1a": "0.2"}], "late.csv")) == {"007": None}
