from pathlib import Path

import pytest

from helpers import canvas_stand_in as answers
from helpers.command_line import refusal, run
from helpers.sending import PAST, ROSTER, build, mark, own
from mlgen.assignment.deliveries import DeliveryRecord

SEND = "send canvas hw --yes"
USERS = {1: 11, 2: 12, 3: 13}


def has_each_paper_once(canvas):
    return all(canvas.received(user) == [own("papers", s)] for s, user in USERS.items())


@pytest.mark.parametrize("upload_status", [302, 201])
def test_papers_then_feedback_and_scaled_marks(canvas, upload_status):
    canvas.upload_status = upload_status
    printed = build("--send canvas --yes")
    assert "to 'Week 1' in 'ML 101'" in printed
    assert has_each_paper_once(canvas)
    room = mark()
    printed += run(SEND)
    assert canvas.scores() == {11: 21, 12: 9, 13: 18}
    assert all(canvas.received(user)[1:] == [own("marks/feedback", s)] for s, user in USERS.items())
    room.override("2,1c,2,Partly right")
    assert "has changed since the last marking" in refusal(SEND)
    room.grade(feedback=True)
    assert "mark 15 (replaces 9 points)" in run(SEND)
    assert canvas.scores() == {11: 21, 12: 15, 13: 18}
    assert [len(canvas.received(user)) for user in USERS.values()] == [2, 3, 2]
    assert "takes the place" in canvas.submissions[12]["submission_comments"][-1]["comment"]
    assert answers.TOKEN not in printed + Path("hw/deliveries.jsonl").read_text()


def test_without_yes_canvas_is_only_read(canvas):
    assert "add --yes" in build("--send canvas", runner=refusal)
    assert {each.split()[0] for each in canvas.requests} == {"GET"}


def test_throttling_and_passing_failures_are_waited_out(canvas, waits):
    canvas.fail("GET .*/users", (*answers.THROTTLED, ("Retry-After", "7")), answers.FAILED)
    canvas.fail("POST .*/files", answers.HANG_UP, answers.THROTTLED_AS_BEFORE)
    canvas.fail("PUT .*/11", answers.THROTTLED_AS_BEFORE, answers.FAILED)
    canvas.fail("PUT .*/12", answers.FAILED, is_done=True)
    canvas.fail("PUT .*/13", answers.HANG_UP, is_done=True)
    build("--send canvas --yes")
    assert has_each_paper_once(canvas)
    assert waits[:4] == [7, 3, 1, 3]


@pytest.mark.parametrize(
    ("faults", "said"),
    [
        ([answers.THROTTLED] * 5, "Failed (2), as Canvas is busy"),
        ([answers.NOT_ALLOWED], "Failed (1), as Canvas answered 401 (user not authorized"),
        ([answers.HANG_UP], "The next run will look"),
    ],
)
def test_the_next_run_sends_what_failed(canvas, faults, said):
    canvas.fail("PUT .*/12", *faults)
    assert said in build("--send canvas --yes", runner=refusal)
    assert canvas.received(12) == []
    run(SEND)
    assert has_each_paper_once(canvas)


@pytest.mark.parametrize("state", ["started", "sent"])
def test_a_run_that_is_killed_repeats_and_misses_nobody(canvas, monkeypatch, state):
    build()
    add = DeliveryRecord.add

    def dies(record, entry):
        is_last = getattr(entry, "student", "") == "2" and entry.state == state
        if not is_last or state == "started":
            add(record, entry)
        if is_last:
            with Path("hw/deliveries.jsonl").open("a") as file:
                file.write('{"type":"att')
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(DeliveryRecord, "add", dies)
        refusal(SEND)
    assert len(canvas.received(12)) == (state == "sent")
    run(SEND)
    assert has_each_paper_once(canvas)
    assert "unchanged: 3" in run(SEND)


def test_nobody_is_guessed(canvas):
    canvas.enrol(14, "Ada Okafor", login_id="ada@b.edu")
    canvas.enrol(15, "Zoe Park", sis_user_id="4")
    canvas.enrol(16, "Eli Cohen")
    canvas.enrol(17, "Fay Lin", email="fay@b.edu")
    del canvas.submissions[17]
    more = ["4,Dana Levi,dana@b.edu", "5,Eli Cohen,eli@b.edu", "6,Fay Lin,fay@b.edu"]
    printed = build("--send canvas --yes", [*ROSTER, *more])
    assert "more than one account in Canvas is theirs.\n  Ada Okafor (1)" in printed
    assert "another name or account in Canvas.\n  Dana Levi (4)" in printed
    assert "no account in Canvas is theirs.\n  Eli Cohen (5)" in printed
    assert "has not set them this assignment.\n  Fay Lin (6)" in printed
    assert [user for user in canvas.submissions if canvas.received(user)] == [13, 12]


def test_the_assignment_is_never_guessed_and_is_remembered(canvas, monkeypatch):
    build()
    canvas.assignments[0]["name"] = "Homework"
    assert "3 (Homework), 5 (Week 1)" in refusal(SEND)
    assert "No assignment in Canvas is called 'Week'" in refusal(f"{SEND} --assignment Week")
    monkeypatch.delenv("MLGEN_CANVAS_URL")
    monkeypatch.delenv("MLGEN_CANVAS_COURSE")
    assert "set MLGEN_CANVAS_URL" in refusal(SEND)
    run(f"{SEND} --server {canvas.url}/courses/1/assignments/5?module_item_id=2")
    assert has_each_paper_once(canvas)
    assert run(SEND).startswith(f"Using the server '{canvas.url}', which hw remembers.")


def test_the_token_goes_nowhere_else(canvas, monkeypatch):
    build()
    canvas.fail("GET .*/users", (200, [], ("Link", f'<{canvas.store_url}/2>; rel="next"')))
    assert "where the token was not sent" in refusal(SEND)
    canvas.fail("GET .*/1", (301, "", ("Location", canvas.store_url)))
    assert "where the token was not sent" in refusal(SEND)
    assert canvas.tokens_at_store == []
    for token, advice in (("wrong-token", "refused the token"), ("two\nlines", "has spaces")):
        monkeypatch.setenv("MLGEN_CANVAS_TOKEN", token)
        assert advice in (printed := refusal(SEND))
        assert token not in printed
    monkeypatch.setattr("mlgen.delivery.canvas.client.is_loopback", lambda _: False)
    assert "with https" in refusal(SEND)


@pytest.mark.parametrize(
    ("setting", "advice"),
    [({"published": False}, "Publish"), ({"post_manually": True}, "would hide the papers")],
)
def test_papers_that_nobody_would_see_are_refused(canvas, setting, advice):
    canvas.assignment |= setting
    assert advice in build("--send canvas --yes", runner=refusal)


def test_canvas_s_own_due_dates_and_excuses_count(canvas):
    build()
    mark()
    canvas.submissions[11]["cached_due_date"] = "2020-01-01T00:00:00Z"
    canvas.submissions[12]["cached_due_date"] = "2099-01-01T00:00:00Z"
    canvas.submissions[13]["excused"] = True
    printed = run(SEND)
    assert "not due until 2099-01-01 00:00 UTC" in printed
    assert "excused in Canvas" in printed
    assert (canvas.scores(), canvas.received(12)) == ({11: 21}, [])


@pytest.mark.parametrize(
    "setting",
    [
        {"grading_type": "pass_fail"},
        {"points_possible": 0},
        {"group_category_id": 2},
        {"moderated_grading": True},
    ],
)
def test_feedback_goes_alone_where_a_mark_would_be_wrong(canvas, setting):
    build()
    mark()
    canvas.assignment |= setting
    assert "Only the mark is held (3)" in run(SEND)
    assert (canvas.scores(), len(canvas.received(12))) == ({}, 1)


def test_marks_alone_and_feedback_alone(canvas):
    build()
    mark()
    run(f"{SEND} --no-marks")
    assert canvas.scores() == {}
    canvas.assignment["grading_type"] = "gpa_scale"
    assert "mark 42.8571%" in run(f"{SEND} --what marks")
    assert canvas.scores() == pytest.approx({11: 21, 12: 9, 13: 18}, abs=0.001)
    assert len(canvas.received(12)) == 1


def test_lateness_is_deducted_once(canvas):
    build(PAST)
    canvas.late_deduction, canvas.submissions[11]["late"] = 5, True
    room = mark(s1={"Timestamp": "2020-03-01 13:00 UTC"}, s2=None, s3=None)
    assert "Canvas's late policy will lower it" in run(SEND)
    assert canvas.scores() == {11: 16}
    Path("hw/exceptions.csv").write_text("id,excused\n3,yes\n")
    room.grade(feedback=True, late_per_day=0.1, missing="zero")
    assert "no longer late in Canvas" in run(SEND)
    assert canvas.scores() == {11: 18.9, 12: 0}
    assert canvas.submissions[13]["excused"]
