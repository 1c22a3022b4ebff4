"""A term through the command line. The totals are worked out here, from what each got wrong."""

import json
import random
from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from openpyxl import load_workbook

from helpers.classroom import Classroom, write_rows
from helpers.command_line import invoke, refusal, run, table, write_roster

EVERYONE = {f"{number:04}": f"Student {number}" for number in range(1, 31)}
JOINER, LATE, EXTENDED, REGRADED, ILL, ABSENT, EXCUSED = (f"{n:04}" for n in (30, 2, 3, 4, 5, 6, 7))
# The parts of cohen-kappa are worth 1, 3 and 2 points. Each assignment scales them.
PARTS = {"1a": 1, "1b": 3, "1c": 2}
OUT_OF = {"week-1": 6, "week-2": 12, "week-3": 24, "midterm": 60}
COURSE = """
name = "Statistics"
decimals = 1
[[category]]
name = "Homework"
weight = 45
assignments = ["output/week-*"]
drop_lowest = 1
[[category]]
name = "Midterm"
weight = 55
assignments = ["output/midterm"]
[letters]
A = 85
B = 70
C = 50
F = 0
"""


class Term:
    def __init__(self):
        self.random = random.Random(15)
        # By student and assignment, the points that they should end with.
        self.earned = defaultdict(dict)

    def set(self, command, name, flags):
        keys = f'families = "cohen-kappa"\nseed = "term"\ntotal_points = {OUT_OF[name]}\n'
        Path(f"{name}.toml").write_text(keys)
        run(f"{command} {name}.toml --roster class.csv {flags}")

    def set_homework(self, week):
        due = f"--due '2020-03-0{week} 17:00' --zone Europe/London --late-per-day 0.125"
        self.set("homework", f"week-{week}", due)

    def sit(self, folder, students, day, *, days_after=None, wrong=None):
        """Each student gets some parts wrong, by far or by leaving them out."""
        room, name, rows = Classroom(Path("output", folder)), folder.partition("/")[0], []
        for at, student in enumerate(students):
            paper = student if student in room.papers else [*room.papers][at % len(room.papers)]
            drawn = self.random.sample([*PARTS], self.random.choice([0, 0, 1, 1, 2]))
            lost = (wrong or {}).get(student, drawn)
            time = f"2020-03-{day + (days_after or {}).get(student, 0):02} 12:00"
            about = {"id": student, "paper": room.papers[paper].code, "timestamp": time}
            mistakes = {part: self.random.choice(["", "0.0001"]) for part in lost}
            rows.append(room.perfect(paper, **about) | mistakes)
            right = sum(points for part, points in PARTS.items() if part not in lost)
            self.earned[student][name] = Fraction(right * OUT_OF[name], 6)
        self.mark(folder, f"--responses {write_rows(Path(f'answers-{day}.csv'), rows)}")

    def mark(self, folder, flags=""):
        run(f"grade output/{folder} --no-feedback --no-report {flags}")

    def percent(self, student):
        earned = self.earned[student]
        weeks = [name for name in earned if name != "midterm"]
        choices = ([each for each in weeks if each != dropped] for dropped in weeks)
        best = max(sum(map(earned.get, kept)) / sum(map(OUT_OF.get, kept)) for kept in choices)
        return 45 * best + 55 * earned["midterm"] / 60


def without(*students):
    return [each for each in EVERYONE if each not in students]


def totals(words):
    return {each["id"]: each for each in json.loads(invoke(f"totals {words} --json").stdout)}


@pytest.mark.usefixtures("blank_pages")
def test_a_term_adds_up_to_what_the_students_earned():
    term = Term()
    write_roster({each: EVERYONE[each] for each in without(JOINER)})
    term.set_homework(1)
    term.sit("week-1", without(JOINER, ABSENT), 1)
    term.earned[ABSENT]["week-1"] = Fraction(0)

    # Two hand in two days late, and one of them has an extension.
    write_roster(EVERYONE)
    term.set_homework(2)
    Path("output/week-2/exceptions.csv").write_text(
        f"id,extension,excused\n{EXTENDED},2 days,\n{EXCUSED},,yes\n"
    )
    late, wrong = {LATE: 2, EXTENDED: 2}, {LATE: ["1a"], EXTENDED: []}
    term.sit("week-2", without(EXCUSED, ABSENT), 2, days_after=late, wrong=wrong)
    term.earned[LATE]["week-2"] -= 2 * Fraction(12, 8)
    term.earned[ABSENT]["week-2"] = Fraction(0)

    term.set("exam", "midterm", "--versions 2")
    term.sit("midterm", without(ILL), 10, wrong={REGRADED: ["1b"]})
    run("makeup output/midterm")
    term.set_homework(3)
    term.sit("week-3", without(), 3)
    Path("course.toml").write_text(COURSE)
    held = [key for key, each in totals("course.toml").items() if each["status"] != "final"]
    assert held == [ILL]
    assert len(table("output/totals/moodle.csv")) == 29

    term.sit("midterm/make-up", [ILL], 17, wrong={ILL: ["1c"]})
    Path("output/midterm/overrides.csv").write_text(f"id,part,points\n{REGRADED},1b,22.5\n")
    assert "mlgen grade output/midterm" in refusal("totals course.toml")
    term.mark("midterm")
    term.earned[REGRADED]["midterm"] += Fraction(45, 2)

    assert {key: (t["points"], t["max_points"]) for key, t in totals("output/*").items()} == {
        key: (sum(earned.values()), sum(map(OUT_OF.get, earned)))
        for key, earned in term.earned.items()
    }
    weighed = totals("course.toml")
    uploaded = {r["ID number"]: [*r.values()][-1] for r in table("output/totals/moodle.csv")}
    in_workbook = {r[0]: r[3:5] for r in load_workbook("output/totals/totals.xlsx").active.values}
    for student in EVERYONE:
        percent, found = term.percent(student), weighed[student]
        shown = (Decimal(percent.numerator) / percent.denominator).quantize(
            Decimal("0.1"), ROUND_HALF_UP
        )
        letter = "A" if shown >= 85 else "B" if shown >= 70 else "C" if shown >= 50 else "F"
        assert (found["points"], found["status"]) == (float(percent), "final")
        assert (found["percent"], found["letter"]) == in_workbook[student] == (float(shown), letter)
        assert Decimal(uploaded[student]) == shown
        assert found["joined_late"] == (student == JOINER)
    assert {each["letter"] for each in weighed.values()} == {*"ABCF"}
