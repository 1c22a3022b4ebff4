from datetime import datetime

import pytest

from mlgen import MlgenError
from mlgen.marking.late.exceptions import read_exceptions
from mlgen.marking.late.schedule import Deadlines
from mlgen.model.late_policy import DeadlineRules
from mlgen.model.paper import PageSettings, Student

ADA = Student("007", "Ada", {"email": "ada@x.org"})
LONDON = {"due": "2027-03-26 17:00", "zone": "Europe/London"}
at = datetime.fromisoformat


def deadlines(rows=(), **rules):
    return Deadlines(DeadlineRules(**rules), "homework", rows, [ADA])


def exceptions(folder, text):
    (folder / "exceptions.csv").write_text(text, "utf-8")
    return read_exceptions(folder)


@pytest.mark.parametrize(
    ("due", "zone", "instant"),
    [
        ("2027-07-15 17:00 Europe/London", "", "2027-07-15 16:00Z"),
        ("Friday 15 January 2027, 5 pm", "america/new york", "2027-01-15 22:00Z"),
        ("2027-01-15 17:00:00+06:00", "Europe/London", "2027-01-15 11:00Z"),
        ("15/01/2027", "UTC+6", "2027-01-15 17:59Z"),
        ("১৫ জানুয়ারি ২০২৭", "Asia/Dhaka", "2027-01-15 17:59Z"),
        ("2027-07-15 17:00 BST", "Europe/London", "2027-07-15 16:00Z"),
        # The hour that comes twice.
        ("2027-10-31 01:30", "Europe/London", "2027-10-31 01:30Z"),
        # With no zone, when it has passed everywhere.
        ("2027-01-15 17:00", "", "2027-01-16 05:00Z"),
    ],
)
def test_a_full_date_is_the_deadline(due, zone, instant):
    assert deadlines(due=due, zone=zone).release_time(ADA).timestamp() == at(instant).timestamp()


@pytest.mark.parametrize(
    ("due", "why"),
    [
        ("Friday, 17:00", "no full date"),
        ("15 January, 17:00", "no full date"),
        ("03/04/2027", "day or its month"),
        ("15 January 2027, midnight", "start or the end"),
        ("Thursday 15 January 2027", "on a Friday"),
        ("2027-01-15 17:00 IST", "zone IST"),
        ("2027-07-15 17:00 GMT", "zone GMT"),
        ("2027-01-15 17:00 Europe/Lundon", "does not exist"),
    ],
)
def test_nothing_is_guessed(due, why):
    found = deadlines(due=due, zone="Europe/London")
    assert (found.is_unclear, found.release_time(ADA)) == (True, None)
    with pytest.raises(MlgenError, match=f"{why}.*needs a full due time"):
        deadlines(due=due, zone="Europe/London", per_day=0.1)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"due": "2027-01-15", "per_day": 0.1}, "has no time zone"),
        ({"missing": "zero"}, "needs a full due time"),
        ({"zone": "London"}, "Did you mean Europe/London"),
        (LONDON | {"grace": "15"}, "no length of time"),
        (LONDON | {"cutoff": "2027-03-01"}, "before the due time"),
    ],
)
def test_a_policy_that_cannot_be_applied_is_refused(rules, message):
    with pytest.raises(MlgenError, match=message):
        deadlines(**rules)


def test_days_follow_the_clock_when_it_goes_forward():
    terms = deadlines(**LONDON).terms(ADA)
    times = ["03-26 17:00:59", "03-26 17:01", "03-27 17:00", "03-28 16:00", "03-28 16:01"]
    assert [terms.days_late(at(f"2027-{each}Z")) for each in times] == [0, 1, 1, 2, 3]


@pytest.mark.parametrize(
    ("rows", "extra_time", "until"),
    [
        ("", "25%", "03-26 17:15"),
        ("ada@x.org,2 days", "", "03-28 16:15"),
        ("7,48 hours", "", "03-28 17:15"),
        ("*,1 day\n007,1 week", "2 days", "04-05 16:15"),
        ("007,1 April 2027", "2 days", "04-01 23:14"),
        ("007,01-Mar-27", "", "03-26 17:15"),
    ],
)
def test_grace_extensions_and_extra_time_add_up(tmp_path, rows, extra_time, until):
    found = deadlines(exceptions(tmp_path, f"id,extension\n{rows}"), **LONDON, grace="15 min")
    assert found.release_time(Student("007", "", extra_time=extra_time)) == at(f"2027-{until}Z")


def test_a_dated_cutoff_never_comes_before_an_extension(tmp_path):
    rows = exceptions(tmp_path, "id,extension\n007,1 week")
    found = deadlines(rows, **LONDON, cutoff="2027-03-29 17:00")
    assert found.terms(ADA).cutoff == at("2027-04-02 16:00Z")
    assert found.terms(Student("008", "")).cutoff == at("2027-03-29 16:00Z")


def test_exceptions_are_read_as_people_save_them(tmp_path):
    text = (
        "Week 1;;;\n;;;\nName;E-mail;Bonus Points;Excused?\nAda;ADA@x.org;1,5;Yes\nBen;b@x.org;;no"
    )
    terms = deadlines(exceptions(tmp_path, text)).terms(ADA)
    assert (terms.bonus, terms.is_excused) == (1.5, True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,extension\n007,2", "row 2: the extension '2' is no full date"),
        ("id,extension\n007,03/04/2027", "day or its month"),
        ("id,extension\n007,1 day\n007,2 days", "row 3 is the second row"),
        ("id,extension,excused\n007,1 April 2027, 5 pm", "needs quotes"),
        ("id,extension,note\n007,1 April 2027, 5 pm,ill", "cut in two"),
        ("id,extension,note\n007,1 April 2027, 17:00", "cut in two"),
        ("id,bonus,note\n007,1,5", "cut in two"),
        ("id,bonus\n007,5%", "no bonus"),
        ("id,bonus\n007,-1", "use overrides"),
        ("id,bonus,extention\n007,,2 days", "under no heading"),
        ("id,bonus\n,1", "has no id"),
        ("007,2 days", "has no header"),
    ],
)
def test_a_faulty_exception_is_named(tmp_path, text, message):
    with pytest.raises(MlgenError, match=message):
        deadlines(exceptions(tmp_path, text), **LONDON).terms(ADA)


def test_the_zone_is_printed_unless_the_due_time_has_its_own():
    dues = ["15-01-2027 17:00 +12 hours", "2027-01-15 17:00:00+06:00", "1 May 2027 Asia/Dhaka"]
    assert [PageSettings(due=due, zone="UTC").due_zone for due in dues] == ["UTC", "", ""]
