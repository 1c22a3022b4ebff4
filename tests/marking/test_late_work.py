from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from msgspec.structs import replace

from helpers.classroom import FAMILIES, ROSTER, Classroom, lost
from helpers.command_line import refusal, run
from mlgen import MlgenError
from mlgen.assignment.deliveries import Attempt, DeliveryRecord
from mlgen.marking import intake
from mlgen.marking.deadlines import read_deadlines
from mlgen.marking.outcomes import read_outcomes
from mlgen.marking.record import read_record

DUE = {"due": "2024-01-15 17:00", "zone": "Europe/London"}
POLICY = DUE | {"late_per_day": 0.1, "cutoff": "3 days"}
ZERO = DUE | {"missing": "zero"}
EARLY, DAY_1, DAY_2, TOO_LATE = (f"2024-01-{day} 09:00:00" for day in (15, 16, 17, 19))
WRONG = {"1a": "987"}


def sent(room, name, time):
    return room.perfect(name, Timestamp=time)


def exceptions(room, *lines):
    text = "\n".join(["id,extension,excused,bonus,handed_in", *lines])
    (room.folder / "exceptions.csv").write_text(text)


def shares(marks):
    """The penalty as a share of the maximum; None for a student in review."""
    return {
        each.id: round(each.late_penalty / each.max_points, 6) if each.is_final else None
        for each in marks.students
    }


def said(marks):
    return "\n".join(marks.notices)


def outcomes(room):
    found = read_outcomes(room.folder, room.manifest).enrolled
    return [(each.status, each.points) for each in found]


def test_the_penalty_is_shown_apart_and_the_uploads_get_the_rest(room):
    full = room.papers["007"].points
    rows = [sent(room, "007", EARLY), sent(room, "008", DAY_2), sent(room, "009", TOO_LATE)]
    marks = room.grade(rows, **DUE)
    assert set(lost(marks).values()) == {0}
    assert "Late, with no penalty (2): 008 (2 days), 009 (4 days)." in marks.notices
    assert "Times with no zone are read as Europe/London time." in marks.notices
    run(f"grade '{room.folder}' --late-per-day 0.1 --cutoff '3 days' --no-feedback --no-report")
    assert shares(room.grade()) == {"007": 0, "008": 0.2, "009": 1}
    row = room.table("marks/gradebook.csv")[1]
    shown = [float(row[each]) for each in ("raw_points", "days_late", "late_penalty", "points")]
    assert shown == pytest.approx([full, 2, 0.2 * full, 0.8 * full])
    assert [row["Homework - hw (%)"] for row in room.table("marks/moodle.csv")] == [
        "100",
        "80",
        "0",
    ]
    why = f"raw mark {full:g}; late penalty from 0 to {0.2 * full:g}"
    assert room.table("marks/changes.csv")[0]["why"] == why
    outcome = read_outcomes(room.folder, room.manifest).enrolled[1]
    assert outcome.late_penalty == pytest.approx(0.2 * full)


def test_voids_and_a_bonus_combine_with_the_penalty(room):
    room.override("*,2,void", "007,1a,0")
    exceptions(room, "*,,,1", "ada@x.org,,,0.5")
    first = room.papers["007"].exercises[0]
    most, raw = first.points, first.points - first.parts[0].points
    [ada] = room.grade([sent(room, "007", DAY_2)], **POLICY).students[:1]
    assert (ada.max_points, ada.points) == pytest.approx((most, raw - 0.2 * most + 1.5))
    assert room.grade(late_share_of="mark").students[0].points == pytest.approx(0.8 * raw + 1.5)
    assert room.grade(late_share_of="maximum", late_per_day=0.499).students[0].points == 1.5
    assert outcomes(room)[1] == ("missing", None)


@pytest.mark.parametrize("is_in_place", [False, True])
def test_a_late_copy_spoils_nothing(room, is_in_place):
    rows = [sent(room, name, EARLY) for name in ("007", "008", "009")]
    rows[2] |= WRONG
    on_time = lost(room.grade(rows, **POLICY))
    resent = [sent(room, "007", DAY_1), sent(room, "008", TOO_LATE), sent(room, "009", TOO_LATE)]
    for _ in range(2):
        marks = room.grade(resent if is_in_place else rows + resent)
        assert lost(marks) == on_time
    assert (
        "Answers sent after the cut-off do not count, and earlier ones do (1): 009."
        in marks.notices
    )


def test_late_changes_count_unless_they_leave_the_student_worse_off(room):
    half = {k: v for k, v in sent(room, "007", EARLY).items() if not k.startswith("2")}
    rows = [half, sent(room, "008", EARLY), sent(room, "009", EARLY)]
    rows += [sent(room, "007", DAY_1), *(sent(room, n, DAY_1) | WRONG for n in ("008", "009"))]
    assert shares(room.grade(rows, **POLICY)) == {"007": 0.1, "008": None, "009": None}
    assert f"the earlier work had {room.papers['008'].points:g}" in room.reasons()
    assert room.uploaded() == ["007"]
    marks = room.settle({"decision": "ignore"}, {"decision": "ok"})
    assert (shares(marks), lost(marks)["008"]) == ({"007": 0.1, "008": 0, "009": 0.1}, 0)
    assert shares(room.grade(rows, forget="filled.csv"))["008"] is None


def test_an_unclear_time_goes_to_review_only_if_it_matters(room):
    times = {"007": "2024-01-15", "008": "2024-01-14", "009": "at 5 or so"}
    rows = [sent(room, *each) for each in times.items()]
    assert set(shares(room.grade(rows, **DUE)).values()) == {0}
    assert shares(room.grade(**POLICY)) == {"007": None, "008": 0, "009": None}
    exceptions(room, "009,,,,16 January 2024 18:00")
    assert shares(room.settle({"decision": "ok"})) == {"007": 0, "008": 0, "009": 0.2}


def test_the_order_of_day_and_month_is_asked_for(room):
    assert shares(room.grade([sent(room, "007", "01/02/2024 09:00")], **POLICY)) == {"007": None}
    assert "--day-first or --month-first" in room.reasons()
    assert shares(room.grade(day_first=False)) == {"007": 0}
    assert shares(room.grade(day_first=True)) == {"007": 1}


def test_a_time_in_another_zone_is_converted(room):
    times = {"007": "2024/01/15 10:59:00 PM GMT+6", "008": "2024-01-15T12:30:00-05:00"}
    marks = room.grade([sent(room, *each) for each in times.items()], **POLICY)
    assert shares(marks) == {"007": 0, "008": 0.1}


def test_work_with_no_time_is_penalised_only_on_your_word(room, monkeypatch):
    marks = room.grade(room.everyone()[:2], **POLICY)
    assert shares(marks) == {"007": 0, "008": 0}
    assert "Work with no time has no penalty (2)" in said(marks)
    received = intake.received
    monkeypatch.setattr(
        intake,
        "received",
        lambda rows, *rest: received([replace(r, is_late=True) for r in rows], *rest),
    )
    marks = room.grade([room.perfect("009"), room.perfect("007")], "late.csv")
    assert (shares(marks)["009"], "it is late, and has no time" in room.reasons()) == (None, True)


def test_work_on_paper_is_late_by_its_exception(room):
    exceptions(room, "007,1 day,,,2024-01-17 09:00")
    grid = room.write([{"id": "007", "1": "2", "2": "3"}], "grid.csv")
    [ada] = room.grade(points=grid, **POLICY).students
    assert (ada.raw_points, ada.points) == pytest.approx((5, 5 - 0.1 * ada.max_points))


def test_the_excused_and_the_missing_reach_the_uploads(room):
    exceptions(room, "008,,yes")
    download = room.folder / "download.csv"
    download.write_text(
        "Student,ID,SIS User ID,SIS Login ID,Section,hw (1)\nPoints Possible,,,,,10\n"
        "Ada Bell,1,007,ada@x.org,s,\nRina,2,008,rina@x.org,s,4\n=Cy,3,009,cy@x.org,s,\n"
    )
    marks = room.grade([sent(room, "007", EARLY)], **ZERO, gradebook=download, column="hw")
    assert outcomes(room)[1:] == [("excused", None), ("missing", 0)]
    assert [row["Homework - hw"] for row in room.table("marks/canvas.csv")][2:] == ["EX", "0"]
    assert [row["hw (1)"] for row in room.table("marks/canvas-filled.csv")][1:] == ["10", "EX", "0"]
    assert [row["ID number"] for row in room.table("marks/moodle.csv")] == ["007", "009"]
    assert "Excused: " in said(marks)
    book = [(row["status"], row["points"]) for row in room.table("marks/gradebook.csv")]
    assert book[1:] == [("excused", ""), ("missing", "0")]
    exceptions(room, "007,,yes", "009,2099-01-01")
    with pytest.raises(MlgenError, match=r"exceptions\.csv has changed"):
        outcomes(room)
    marks = room.grade()
    assert outcomes(room) == [("excused", None), ("missing", 0), ("missing", None)]
    assert "No zero yet for 009, as their time is not over." in marks.notices
    assert {each.id: each.why for each in marks.changes} == {
        "007": "you excused them",
        "008": "missing work counts as zero",
        "009": "the zero for missing work no longer stands",
    }


def test_marks_go_out_of_date_when_time_runs_out_for_the_missing(room):
    room.grade([sent(room, "007", EARLY)], **ZERO | {"due": "2099-01-01"})
    record = read_record(room.folder, room.manifest)
    assert record.next_zero == datetime(2099, 1, 1, 23, 59, tzinfo=UTC)
    record.next_zero = datetime.now(UTC) - timedelta(hours=1)
    (room.folder / "marking.json").write_bytes(record.encoded())
    with pytest.raises(MlgenError, match="Time has run out"):
        outcomes(room)


def test_nobody_gets_zero_while_a_submission_may_be_theirs(room):
    stray = sent(room, "spare-1", EARLY) | {"id": ""}
    marks = room.grade([sent(room, "007", EARLY), stray], **ZERO)
    assert (room.uploaded(), "may be theirs" in said(marks)) == (["007"], True)
    room.settle({"decision": "ignore"})
    assert room.uploaded() == ["007", "008", "009"]


def test_an_exception_for_nobody_is_refused(room):
    exceptions(room, "070,2 days")
    for read in (
        lambda: room.grade(room.everyone()),
        lambda: read_deadlines(room.folder, room.manifest),
    ):
        with pytest.raises(MlgenError, match="row 2: no student is '070'"):
            read()


def test_new_answers_after_the_key_went_out_go_to_review(room):
    rows = [sent(room, "007", EARLY) | WRONG, sent(room, "008", EARLY)]
    room.grade(rows)
    record, time = DeliveryRecord(room.folder), datetime(2024, 1, 16, 0, 0, tzinfo=UTC)
    for name in ("007", "008", "009"):
        record.add(Attempt(time, "sent", name, "email", "", {"keys": "digest"}))
    marks = room.grade([sent(room, name, DAY_2) for name in ("007", "008", "009")], "more.csv")
    assert lost(marks) == {"007": None, "008": 0, "009": None}
    marks = room.settle({"decision": "ignore"}, {"decision": "ignore"})
    assert (lost(marks)["007"] > 0, marks.missing) == (True, ["009"])


def test_a_moved_deadline_keeps_the_papers_and_spares_a_late_joiner(room):
    room.grade([sent(room, "007", DAY_1)])
    Path("hw.toml").write_text(
        f"families = {FAMILIES}\ndue = 2024-01-15 17:00:00\nzone = 'Europe/London'\n"
        "[late]\ngrace = '15 min'\nper_day = 0.1\ncutoff = '3 days'\nmissing = 'zero'"
    )
    roster = ROSTER.partition("008")[0] + "010,Di,di@x.org\n"
    moved = room.rebuild(roster=roster, file="hw.toml", name="hw", spares=0)
    assert moved.papers["007"] == room.papers["007"]
    printed = moved.text("papers/007_Ada-Bell.pdf")
    assert "Due: 2024-01-15 17:00 (Europe/London)" in printed
    assert "grace period of 15 min. Late work loses 10% of the total points for each day" in printed
    with pytest.raises(MlgenError, match=r"deadline .* has changed"):
        outcomes(moved)
    assert "No zero yet for 010, as they were added after the due time" in said(moved.grade())
    assert shares(moved.grade([sent(moved, "010", DAY_2)], "di.csv")) == {"007": 0.1, "010": None}
    exceptions(moved, "010,1 week")
    assert shares(moved.grade()) == {"007": 0.1, "010": 0}


def test_papers_are_not_printed_with_a_policy_that_cannot_be_applied():
    command = "homework --students 1 --families cohen-kappa --due Friday --late-per-day 0.1"
    assert "A late policy needs a full due time" in refusal(command)
    assert not Path("output/homework").exists()


def send_feedback(folder, *names):
    for name in names:
        attempt = Attempt(datetime.now(UTC), "sent", name, "email", "", {"feedback": "digest"})
        DeliveryRecord(folder).add(attempt)


def test_first_work_with_no_time_is_held_after_the_key_went_out(room):
    room.grade([room.perfect("007")])
    send_feedback(room.folder, "007", "008")
    assert lost(room.grade(room.everyone())) == {"007": 0, "008": None, "009": 0}
    assert lost(room.grade(on_time=True))["008"] == 0


def test_a_make_up_knows_of_its_feedback_from_the_original(room, blank_pages):
    room.grade([room.perfect("007")])
    send_feedback(room.folder, "009")
    run(f"makeup '{room.folder}' --students 008,009")
    make_up = Classroom(room.folder / "make-up")
    make_up.grade([make_up.perfect("008") | WRONG])
    send_feedback(room.folder, "008")
    assert lost(make_up.grade(make_up.everyone(), "more.csv")) == {"008": None, "009": 0}
