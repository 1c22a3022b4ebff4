from pathlib import Path

from helpers import canvas_stand_in as answers
from helpers.command_line import names_in, refusal, run, table
from helpers.sending import PAST, build, filled, own

COLLECT = "collect canvas hw"
IN_TIME, LATER = "2020-03-01T10:00:00Z", "2020-03-01T11:00:00Z"


def downloads(canvas):
    return sum(each.endswith("/download") for each in canvas.requests)


def test_a_week_in_three_commands(canvas, real_papers):
    build(f"{PAST} --fillable --send canvas --yes")
    assert "0 new files" in run(COLLECT)
    canvas.hand_in(11, IN_TIME, "../../mine.pdf", filled("1", canvas.received(11)[0]))
    canvas.hand_in(12, IN_TIME, "mine.pdf", filled("2", canvas.received(12)[0], **{"1c": "0"}))
    canvas.submissions[13] |= {"attempt": 1, "submitted_at": IN_TIME, "body": "<p>12</p>"}
    assert "3 new files, 0 as before" in run(COLLECT)
    assert "in review.\n  Chen Wei (3)" in run("send canvas hw --yes")
    assert canvas.scores() == {11: 21, 12: 9}
    assert canvas.received(12)[1] == own("marks/feedback", 2)
    assert (downloads(canvas), names_in(".")) == (2, ["class.csv", "hw"])


def test_a_rerun_fetches_what_is_new_and_the_latest_attempt_counts(canvas, real_papers):
    build(f"{PAST} --fillable")
    canvas.hand_in(11, IN_TIME, "a.pdf", filled("1", own("papers", 1), **{"1c": "0"}))
    canvas.hand_in(12, IN_TIME, "a.pdf", filled("2", own("papers", 2)))
    canvas.fail("GET /files/900/download", (200, "<html>Log in</html>"))
    assert "could not be fetched: Ada Okafor" in refusal(COLLECT)
    assert not Path("hw/marks").exists()
    canvas.fail("GET /files/900/download", answers.THROTTLED, answers.FAILED)
    assert "1 new files, 1 as before" in run(COLLECT)
    canvas.hand_in(11, LATER, "a.pdf", filled("1", own("papers", 1)))
    canvas.hand_in(13, LATER, "a.pdf", filled("3", own("papers", 3)))
    assert "Held (2), as Canvas has newer work" in run("send canvas hw --yes")
    assert canvas.scores() == {12: 21}
    before = downloads(canvas)
    assert "1: 3 of 7 -> 7 of 7" in run(COLLECT)
    assert downloads(canvas) == before + 2
    rows = table("hw/collected/canvas-5/submissions.csv")
    assert [(row["id"], row["time"][11:16]) for row in rows[2:]] == [("1", "10:00"), ("1", "11:00")]
