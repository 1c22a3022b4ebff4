import pytest

from helpers.classroom import ROSTER
from mlgen import MlgenError
from mlgen.marking.outcomes import read_outcomes


def outcomes(room):
    return read_outcomes(room.folder, room.manifest)


def test_only_final_marks_have_points(room):
    assert outcomes(room) is None
    room.grade([room.perfect("007"), room.perfect("008") | {"1a": "sqrt(2)"}])
    assert [(each.student.id, each.status, each.points) for each in outcomes(room).enrolled] == [
        ("007", "marked", room.papers["007"].points),
        ("008", "to review", None),
        ("009", "missing", None),
    ]


def test_the_roster_of_today_decides_who_is_enrolled(room):
    room.grade(room.everyone())
    found = outcomes(room.rebuild(roster=ROSTER.replace("009,=Cy,cy", "010,Di,di"), name="hw"))
    assert [(each.student.id, each.status) for each in found.enrolled][2] == ("010", "missing")
    assert [each.student.id for each in found.others] == ["009"]


def test_an_override_that_was_not_marked_is_not_passed_over(room):
    room.grade(room.everyone())
    room.override("007,1a,0,")
    with pytest.raises(MlgenError, match=r"overrides\.csv has changed"):
        outcomes(room)
    room.grade()
    assert outcomes(room).enrolled[0].points < room.papers["007"].points
