"""What goes to whom, whatever the route."""

import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from helpers.classroom import Classroom
from helpers.command_line import refusal, run
from helpers.mail_server import mail_server
from helpers.sending import FUTURE, PAST, ROSTER, build, mark, own
from mlgen import MlgenError
from mlgen.api import sending
from mlgen.assignment.deliveries import DeliveryRecord, keys_sent_at
from mlgen.delivery.options import SendOptions

SEND = "send email hw --yes"
SAMPLE = Path(__file__).parents[1] / "samples/deliveries.jsonl"


@pytest.fixture
def sent(mail_account, monkeypatch):
    """Call it to send, and get the files that went in that run, by address."""

    def send(flags=""):
        box.messages.clear()
        send.printed = run(f"{SEND} {flags}")
        return {to.partition("@")[0]: box.received(to) for (to,), _ in box.messages}

    with mail_server("plain") as box:
        monkeypatch.setenv("MLGEN_SMTP_SERVER", box.address)
        yield send


def test_only_what_changed_goes_again(sent, monkeypatch):
    build("--spares 1")
    assert list(sent()) == ["ada", "ben", "chen"]
    before = own("papers", 1)
    monkeypatch.setattr("mlgen.assignment.recipes._templates_digest", lambda: "a newer mlgen")
    roster = [ROSTER[0], "2,Ben Silva,new@b.edu", "4,Dana Levi,dana@b.edu"]
    build(roster=roster)
    assert own("papers", 1) != before
    assert sent() == {"new": [own("papers", 2)], "dana": [own("papers", 4)]}
    for change in ("--redraw 1", f"--update {FUTURE}"):
        build(change, roster)
        assert list(sent()) == ["ada", "new", "dana"]
    build("--force", roster)
    assert list(Path("hw/replaced").glob("*/deliveries.jsonl"))
    assert len(sent()) == 3


def test_feedback_goes_again_only_if_it_says_something_else(sent, monkeypatch):
    build()
    room = mark()
    assert len(sent()) == 3
    monkeypatch.setattr("mlgen.assignment.recipes._templates_digest", lambda: "a newer mlgen")
    room.override("2,1c,0,See me")
    room.grade(feedback=True)
    assert sent() == {"ben": [own("marks/feedback", 2)]}
    room.grade(feedback="marks")
    assert len(sent()) == 3
    next(Path("hw/marks/feedback").glob("1_*")).write_bytes(b"with notes by hand")
    assert sent() == {"ada": [b"with notes by hand"]}
    assert "Changed since mlgen made them" in sent.printed


def test_a_late_joiner_and_those_with_no_final_mark_are_named(sent):
    build()
    sent()
    mark(s2={"1a": "about so many"}, s3=None)
    build(roster=[*ROSTER, "4,Dana Levi,dana@b.edu"])
    assert list(sent()) == ["ada"]
    assert "in review.\n  Ben Silva (2)" in sent.printed
    assert "handed nothing in.\n  Chen Wei (3), Dana Levi (4)" in sent.printed
    assert "Never sent a paper, which --what papers would do: Dana Levi (4)." in sent.printed
    assert list(sent("--what papers")) == ["dana"]


@pytest.mark.parametrize("due", [FUTURE, "--due Friday"])
def test_answers_wait_for_the_deadline(sent, due):
    build(due)
    mark()
    for flags in ("", "--what keys", "--what marks", "--eml out"):
        assert "--before-deadline" in refusal(f"{SEND} {flags}")
    assert (keys_sent_at(Path("hw")), Path("out").exists()) == ({}, False)
    assert sent("--what keys --before-deadline")["ben"] == [own("keys", 2)]
    assert keys_sent_at(Path("hw")).keys() == {"1", "2", "3"}


def test_an_extension_holds_its_student_or_else_all_who_share_questions(sent):
    build(PAST)
    Path("hw/exceptions.csv").write_text("id,extension\n2,2099-03-01 12:00 UTC\n")
    assert list(sent("--what keys")) == ["ada", "chen"]
    shutil.copy(SAMPLE.with_name("question.md"), ".")
    Path("own.toml").write_text('[[exercise]]\nfile = "question.md"')
    build(f"own.toml --update {PAST}")
    assert "Held (3), as the papers share questions" in refusal(f"{SEND} --what keys")


def due_days_ago(days):
    return f"--due '{datetime.now(UTC) - timedelta(days=days):%Y-%m-%d %H:%M} UTC'"


@pytest.mark.parametrize(
    ("policy", "is_open"),
    [
        ("--cutoff '3 days'", True),
        ("--cutoff '1 day' --late-per-day 0.1", False),
        ("--late-per-day 0.4 --missing zero", True),
        ("--late-per-day 0.5", False),
    ],
)
def test_keys_wait_while_late_work_can_earn_anything(sent, policy, is_open):
    build(f"{due_days_ago(1.5)} {policy}")
    mark(s2={"1a": "about so many"}, s3=None)
    assert list(sent("--what keys")) == (["ada"] if is_open else ["ada", "ben", "chen"])
    assert ("no final mark, and late work counts until" in sent.printed) == is_open


def test_one_who_may_still_hand_in_holds_all_who_share_questions(sent):
    shutil.copy(SAMPLE.with_name("question.md"), ".")
    Path("own.toml").write_text(
        '[[exercise]]\nfamily = "apples"\n[[exercise]]\nfile = "question.md"'
    )
    build(f"own.toml {due_days_ago(1)} --cutoff '3 days'")
    mark(s3=None)
    for what in ("keys", "feedback"):
        assert "Chen Wei (3) may still hand in" in refusal(f"{SEND} --what {what}")
    assert "may still hand in" not in refusal("send email hw --what marks")


def test_answers_wait_for_the_end_of_an_exam_s_day(sent):
    build(f"--date '{datetime.now(UTC):%Y-%m-%d} 00:00'", kind="exam")
    assert "that day is not over" in refusal(f"{SEND} --what keys")
    build("--force --date '14 December 2020'", kind="exam")
    assert len(sent("--what keys")) == 3
    build("--force --date '14 December 2099'")
    mark()
    assert "that day is not over" in refusal(SEND)


def test_with_no_deadline_keys_wait_for_marks(sent):
    build()
    assert "no deadline and no marking" in refusal(f"{SEND} --what keys")
    mark(s3=None)
    assert list(sent("--what keys")) == ["ada", "ben"]


def test_a_mark_that_goes_without_its_feedback_is_told_as_such(sent):
    build()
    room = mark()
    room.override("2,1c,1,")
    room.grade(feedback=False)
    assert sent()["ben"] == []
    assert "To go: 3 (feedback to 2, marks to 3)." in sent.printed
    assert "Only the feedback is held (1), as they have no feedback yet" in sent.printed
    assert "Held" not in sent.printed


def test_an_exam_goes_to_its_roster(sent):
    build(kind="exam")
    assert list(sent().values()) == [[Path("hw/exam.pdf").read_bytes()]] * 3
    roster = [f"{ROSTER[0]},yes", *(f"{each}," for each in ROSTER[1:])]
    build("--force --versions 2", roster, "exam", "id,name,email,large print")
    assert list(sent("--what keys --before-deadline")) == ["ada"]
    assert "cannot tell its version" in sent.printed
    papers, keys = sent(), sent("--what keys --before-deadline")
    assert papers["ada"] == [own("named-copies", 1)]
    for student in ("ben", "chen"):
        (paper,) = (p for p in Path("hw/papers").iterdir() if [p.read_bytes()] == papers[student])
        assert keys[student] == [Path("hw/keys", paper.name).read_bytes()]


def test_a_make_up_s_feedback_goes_with_the_original_s_after_its_own_deadline(sent):
    build(PAST)
    mark(s3=None)
    run(f"makeup hw --students 3 {FUTURE}")
    assert "Sent: 1" in run("send email hw/make-up --yes")
    assert list(sent()) == ["ada", "ben"]
    assert "make-up is not yet sat and marked.\n  Chen Wei (3)" in sent.printed
    room = Classroom(Path("hw/make-up"))
    room.grade(room.everyone(), feedback=True)
    assert "go out with the original's" in refusal("send email hw/make-up --yes")
    assert sent() == {}
    assert sent("--before-deadline") == {"chen": [own("make-up/marks/feedback", 3)]}


def test_a_plan_is_good_only_once(sent):
    build()
    plan = sending.plan_email("hw", sending.find_connection("hw", "email"), "", SendOptions())
    assert len(sending.send(plan).sent) == 3
    with pytest.raises(MlgenError, match="has changed meanwhile"):
        sending.send(plan)


def test_the_stored_record_is_read_and_a_damaged_or_newer_one_refused():
    shutil.copy(SAMPLE, ".")
    record = DeliveryRecord(Path())
    states = [(each.student, each.state) for each in record.attempts]
    assert states == [("1", "sent"), ("1", "started")]
    assert record.settings["email"]["server"] == "smtp.example.edu"
    assert keys_sent_at(Path()) == {"1": datetime(2030, 3, 9, 9, tzinfo=UTC)}
    for content, advice in (('{"format":2}\n', "newer mlgen"), ('{"format":1}\nx\n', "damaged")):
        Path(SAMPLE.name).write_text(content)
        with pytest.raises(MlgenError, match=advice):
            DeliveryRecord(Path())
