import openpyxl
import pytest

from helpers.classroom import FAMILIES, lost
from mlgen import MlgenError, print_keys

UNREADABLE = {"1c": "sqrt(2)"}


def points(marks, label):
    return [part.points for each in marks.students for part in each.parts if part.label == label]


def test_overrides_change_void_and_survive(room):
    rows = [room.perfect("007") | {"1b": "x+y"}, room.perfect("008") | {"1a": "9"}]
    room.override(
        '7,1b,"1,5",Half right', "*,1a,void,", "008,1a,1,", "009,2,full,", "009,1,0,", "008,1c,,"
    )
    before = (room.folder / "overrides.csv").read_bytes()
    for _ in range(2):
        marks = room.grade(rows)
        assert lost(marks) == {"007": 1.5, "008": 0, "009": 5}
        assert {each.max_points for each in marks.students} == {room.papers["007"].points - 1}
    assert (room.folder / "overrides.csv").read_bytes() == before
    assert (room.table("marks/review.csv"), marks.missing) == ([], [])


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["007,1b,+1", "008,1b,-1"], [1, 2]),
        (["007,1b,plus 0.5", "008,1b,minus 1", "008,1b,−1"], [0.5, 1]),
        (["007,1b,-1", "*,1b,+1"], [0, 3]),
        (["007,1b,2", "007,1b,+0.5"], [2.5, 3]),
    ],
)
def test_signs_add_and_subtract_within_the_part_s_points(room, lines, expected):
    room.override(*lines)
    room.grade([room.perfect("007") | {"1b": ""}, room.perfect("008")])
    marks = room.grade()
    assert points(marks, "1b") == expected
    assert marks.students[0].parts[1].automatic_points == 0


def test_a_point_for_everyone_settles_nothing(room):
    room.override("*,1c,+1")
    assert lost(room.grade([room.perfect("007") | UNREADABLE])) == {"007": None}


def test_a_plus_sign_that_a_spreadsheet_dropped_is_noticed(room):
    room.override("007,1b,+1,Method")
    room.grade([room.perfect("007")])
    room.override("7,1b,1,Method")
    with pytest.raises(MlgenError, match=r"row 2 was \+1"):
        room.grade()


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("nobody,1a,1", "no row"),
        (",1a,1", "no id"),
        ("007,9a,1", "no part 9a"),
        ("007,2a.1,1", "not a part"),
        ("007,1a,7", "worth 1"),
        ("007,1a,+-1", "not a mark"),
        ("007,1a,1/2", "not a mark"),
        ("007,1b,1,5", "cut in two"),
        ("007,1,1", "name a part"),
    ],
)
def test_a_bad_override_names_its_row_and_writes_nothing(room, line, complaint):
    room.override(line)
    with pytest.raises(MlgenError, match=f"row 2.*{complaint}"):
        room.grade([room.perfect("007")])
    assert not (room.folder / "marks").exists()


@pytest.mark.parametrize("is_marked_first", [True, False])
def test_overrides_do_not_fall_on_a_redrawn_question(room, is_marked_first):
    room.override("007,1b,0,Copied", "*,1c,void,Misprint", "008,2a,0,")
    if is_marked_first:
        room.grade(room.everyone())
    after = room.rebuild(redraw=1)
    assert not (room.folder / "marks").exists()
    marks = after.grade(after.everyone(), "new.csv")
    worth = after.papers["008"].exercises[1].parts[0].points
    assert lost(marks) == {"007": 0, "008": worth, "009": 0}
    assert {each.max_points for each in marks.students} == {after.papers["007"].points}
    assert sum("does not count for them" in notice for notice in marks.notices) == 2


def test_overrides_and_review_points_follow_their_question_when_it_moves(room):
    room.override("007,1b,1,")
    room.grade([room.perfect("007"), room.perfect("008") | UNREADABLE])
    [row] = room.table("marks/review.csv")
    room.write([row | {"points": "0.5"}], "marks/review.csv")
    marks = room.rebuild(families=FAMILIES[::-1], update=True).grade()
    assert (points(marks, "2b"), points(marks, "2c")) == ([1, 3], [2, 0.5])
    assert lost(marks) == {"007": 2, "008": 1.5}


def test_a_fresh_start_takes_the_overrides_and_submissions_away(room):
    room.override("007,1b,0,")
    room.grade(room.everyone())
    after = room.rebuild(families=FAMILIES, seed="2", force=True)
    assert lost(after.grade([after.perfect("007")])) == {"007": 0}
    assert "007,1b,0" in (room.folder / "replaced/1/overrides.csv").read_text()


def test_keys_that_are_recomputed_unchanged_leave_the_marks(room):
    room.grade(room.everyone())
    print_keys(room.folder, recompute=True)
    assert room.uploaded() == ["007", "008", "009"]


def test_an_override_for_an_answer_that_was_since_replaced_is_looked_at_again(room):
    room.override("007,1c,1,")
    room.grade([room.perfect("007") | UNREADABLE])
    assert lost(room.grade([room.perfect("007")], "late.csv")) == {"007": None}
    assert lost(room.settle({"points": "2"})) == {"007": 0}


def test_points_typed_in_the_review_list_are_decisions_that_last(room):
    rows = [room.perfect("007") | UNREADABLE, room.perfect("008") | UNREADABLE]
    room.grade(rows)
    assert lost(room.settle({"id": "7", "points": "1,5", "note": "Nearly"})) == {
        "007": 0.5,
        "008": None,
    }
    marks = room.grade(rows)
    assert (lost(marks), marks.students[0].parts[2].note) == ({"007": 0.5, "008": None}, "Nearly")
    room.override("007,1c,+0.5")
    assert lost(room.grade())["007"] == 0


def test_review_points_lapse_when_the_answer_is_corrected(room):
    room.grade([room.perfect("007") | UNREADABLE])
    room.settle({"points": "0"})
    assert lost(room.grade([room.perfect("007")])) == {"007": 0}


def test_two_rows_of_one_part_are_not_added_up(room):
    room.grade([room.perfect("007") | {"2a.1": "x+y", "2a.2": "x+y"}])
    with pytest.raises(MlgenError, match="whole part"):
        room.settle({"points": "1"}, {"points": "0"})


def test_one_override_gives_no_total_to_a_student_who_sent_nothing(room):
    room.override("009,1a,1")
    assert lost(room.grade([room.perfect("007")])) == {"007": 0, "009": None}


def test_overrides_may_be_a_workbook_but_not_in_two_places(room):
    book = openpyxl.Workbook()
    for cells in (["id", "part", "points"], [7, "1b", 1]):
        book.active.append(cells)
    book.save(room.folder / "overrides.xlsx")
    assert lost(room.grade([room.perfect("007")])) == {"007": 2}
    room.override("007,1a,0")
    with pytest.raises(MlgenError, match="both"):
        room.grade()
