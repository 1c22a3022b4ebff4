from email import message_from_bytes, policy
from pathlib import Path

import pytest
from click.testing import CliRunner

from helpers.command_line import files, names_in, refusal, run
from helpers.mail_server import PASSWORD, mail_server
from helpers.sending import ADDRESSES, ROSTER, build, mark, own
from mlgen.cli import main

SEND = "send email hw --yes"


def counts(box):
    return [len(box.to(each)) for each in ADDRESSES]


def test_a_week_by_email(mail):
    printed = build("--send email --yes")
    assert "Ben Silva (2) -> ben@b.edu: week-1-paper-2.pdf" in printed
    mark()
    printed += run(SEND)
    assert "hw is marked, so feedback goes" in printed
    for student, address in enumerate(ADDRESSES, 1):
        assert mail.received(address) == [own("papers", student), own("marks/feedback", student)]
    last = mail.to("ben@b.edu")[-1]
    assert (last["From"], last["To"]) == ("Dr Rahman <teacher@b.edu>", "ben@b.edu")
    assert "Your mark: 3 / 7" in last.get_body().get_content()
    assert "unchanged: 3" in run(SEND)
    assert counts(mail) == [2, 2, 2]
    stored = b"".join(path.read_bytes() for path in Path("hw").rglob("*") if path.is_file())
    assert PASSWORD not in printed + stored.decode("latin-1")


@pytest.mark.parametrize(("security", "login"), [("implicit", "--user teacher"), ("plain", "")])
def test_other_ways_to_connect(mail_account, security, login):
    build()
    with mail_server(security) as box:
        run(f"{SEND} --server {box.address} {login}")
        assert f"{box.address}', which hw remembers" in run(f"{SEND} --again 2")
    assert counts(box) == [1, 2, 1]


@pytest.mark.parametrize("security", ["starttls", "implicit"])
def test_a_certificate_for_another_host_is_refused(mail_account, security):
    build()
    with mail_server(security, "mail.invalid") as box:
        assert "is not trusted" in refusal(f"{SEND} --server {box.address} --user teacher")
    assert box.messages == []


def test_an_unknown_authority_is_refused(mail, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "is not trusted" in build("--send email --yes", runner=refusal)
    assert mail.messages == []


def test_another_computer_must_offer_encryption(mail_account, monkeypatch):
    monkeypatch.setattr("mlgen.delivery.mail.smtp.is_loopback", lambda _: False)
    build()
    with mail_server("plain") as box:
        assert "offers no encryption" in refusal(f"{SEND} --server {box.address}")
    assert box.messages == []


def test_a_wrong_or_absent_password(mail, monkeypatch):
    build()
    monkeypatch.setenv("MLGEN_SMTP_PASSWORD", "not-the-password")
    printed = refusal(SEND)
    assert "Failed (3)" in printed
    assert "refused the user or password" in printed
    assert "not-the-password" not in printed
    monkeypatch.delenv("MLGEN_SMTP_PASSWORD")
    assert "Set MLGEN_SMTP_PASSWORD" in refusal(SEND)


def test_nothing_goes_without_consent(mail, monkeypatch):
    build()
    assert "add --yes" in refusal("send email hw")
    monkeypatch.setattr("mlgen.cli.send_report.has_terminal", lambda: True)
    monkeypatch.delenv("MLGEN_SMTP_PASSWORD")
    for answer, code, sent in (("n", 1, 0), ("y", 0, 3)):
        done = CliRunner().invoke(main, "send email hw", input=f"{PASSWORD}\n{answer}\n")
        assert (done.exit_code, len(mail.messages)) == (code, sent)
        assert done.output.index("chen@b.edu") < done.output.index("Send it?")
        assert PASSWORD not in done.output


def test_temporary_refusals_are_tried_again_and_permanent_ones_named(mail, waits):
    build()
    mail.refusals = {"ada@b.edu": ["451 Greylisted"], "ben@b.edu": ["550 No such user"]}
    mail.after_data = {"chen@b.edu": ["452 Too many messages"] * 2}
    assert "refused the address (550 No such user).\n  Ben Silva (2)" in refusal(SEND)
    assert counts(mail) == [1, 0, 1]
    assert [each for each in waits if each > 2] == [5, 5, 20]
    run(SEND)
    assert counts(mail) == [1, 1, 1]


def test_a_used_up_quota_ends_the_run_and_the_next_goes_on(mail):
    build(roster=[*ROSTER, "4,Dana,dana@b.edu", "5,Eli,eli@b.edu"])
    mail.after_data = {each: ["451 Quota"] * 4 for each in (*ADDRESSES[1:], "dana@b.edu")}
    assert "Failed (4)" in refusal(SEND)
    assert len(mail.messages) == 1
    run(SEND)
    assert len({to for (to,), _ in mail.messages}) == len(mail.messages) == 5


def test_the_rate_is_limited(mail, waits, monkeypatch):
    build()
    monkeypatch.setattr("mlgen.delivery.mail.smtp.time.monotonic", lambda: 100)
    run(f"{SEND} --per-minute 6")
    assert waits == [0, 10, 10]


@pytest.mark.parametrize(("choice", "copies"), [("--arrived", 1), ("--again", 2)])
def test_the_instructor_settles_an_email_in_doubt(mail, choice, copies):
    build()
    mail.after_data = {"ben@b.edu": ["hang up"]}
    assert "may or may not have gone" in refusal(SEND)
    assert "In doubt (1)" in refusal(SEND)
    assert counts(mail) == [1, 1, 1]
    run(f"{SEND} {choice} 2")
    run(SEND)
    assert counts(mail) == [1, copies, 1]


def test_ctrl_c_gives_the_count_and_the_next_run_goes_on(mail, monkeypatch):
    def wait(_):
        if len(mail.messages) == 2:
            raise KeyboardInterrupt

    build()
    with monkeypatch.context() as patch:
        patch.setattr("mlgen.delivery.mail.smtp.time.sleep", wait)
        assert "Sent: 2 of 3. Run the same command again" in refusal(SEND)
    run(SEND)
    assert counts(mail) == [1, 1, 1]


def test_a_message_names_the_assignment_and_the_student_s_own_due_time(mail):
    build("--course ST101 --due '15 January 2027, 5 pm' --zone Europe/London --grace '1 hour'")
    Path("hw/exceptions.csv").write_text("id,extension\n2,2 days\n")
    run(SEND)
    [ada], [ben] = mail.to("ada@b.edu"), mail.to("ben@b.edu")
    assert ada["Subject"] == "Homework, week 1: your paper (ST101)"
    assert "due by 15 January 2027, 5 pm (Europe/London)." in ada.get_body().get_content()
    assert ben.get_body().get_content().splitlines() == [
        "Dear Ben Silva,",
        "",
        "I have attached your paper for Homework, week 1. It is due by Sunday 17 January 2027, "
        "17:00 (Europe/London).",
        "",
        "Best wishes,",
        "Dr Rahman",
        "ST101",
    ]


def test_unusable_addresses_are_named(mail):
    more = ["4,Dana,BEN@b.edu", "5,Eli,", '6,Fay,"fay@b.edu,ada@b.edu"']
    printed = build("--send email --yes", [*ROSTER, *more])
    assert "has the same email address.\n  Ben Silva (2), Dana (4)" in printed
    assert "Eli (5)" in printed
    assert "Fay (6)" in printed
    assert [to for to, _ in mail.messages] == [["ada@b.edu"], ["chen@b.edu"]]


def test_text_cannot_become_a_header_or_a_placeholder(mail):
    name = "=?utf-8?q?A=0D=0ABcc:_x@b.edu?= {id}"
    build("--title 'One\u2028Two'", [f"1,{name},ada@b.edu"])
    Path("note.txt").write_text("subject: {name} {title}\nBcc: y@b.edu\n{name} {id.x}")
    run(f"{SEND} --message note.txt")
    ((recipients, message),) = mail.messages
    assert (recipients, message["Bcc"]) == (["ada@b.edu"], None)
    assert message["Subject"].endswith("{id} One Two, week 1")
    assert message.get_body().get_content().splitlines() == ["Bcc: y@b.edu", f"{name} {{id.x}}"]


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--message wrong.txt", "Did you mean 'name'"),
        ("--message early.txt", "go with no mark"),
        ("--sender 'a@b.edu, c@b.edu'", "Give the sender as"),
        ("--server 'me:pw@127.0.0.1'", "Give the mail server as"),
        ("--again 77", "Nobody on the roster"),
        ("--what marks", "Mark it first"),
    ],
)
def test_bad_input(mail_account, flags, advice):
    build()
    Path("wrong.txt").write_text("Dear {Name}")
    Path("early.txt").write_text("{mark}")
    before = files()
    assert advice in refusal(f"send email hw --server 127.0.0.1 {flags}")
    assert files() == before


def test_eml_files_need_no_server_and_follow_the_roster(mail_account):
    roster = ["1,রিনা,rina@b.edu,bn", "2,Ben Silva,ben@b.edu,en"]
    build(roster=roster, header="id,name,email,language")
    run("send email hw --eml out")
    first = message_from_bytes(min(Path("out").iterdir()).read_bytes(), policy=policy.default)
    assert first["Subject"].startswith("বাড়ির কাজ, week 1: আপনার প্রশ্নপত্র")
    assert "প্রিয় রিনা," in first.get_body().get_content()
    assert [each.get_content() for each in first.iter_attachments()] == [own("papers", 1)]
    build(roster=roster[1:], header="id,name,email,language")
    run("send email hw --eml out")
    assert names_in("out") == ["2_Ben-Silva.week-1-paper.eml"]
