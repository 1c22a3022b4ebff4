"""Copying a course to a new term."""

import shutil
from pathlib import Path

import pytest
from PIL import Image

from helpers.classroom import Classroom
from helpers.command_line import files, givens, homework, manifest, papers, refusal, run
from helpers.manual import ROOT
from mlgen.assignment.repeating import Repeater
from mlgen.assignment.sources import unapplied_edits
from mlgen.course.course_file import read_course
from mlgen.course.new_term.dates import Dates
from mlgen.families.bank import open_bank

pytestmark = pytest.mark.usefixtures("toys", "blank_pages")
EXAM_FILE = """# Week one
name = "week-1"
Seed = "typed"
due = "Friday 15 January 2027, 17:00"  # before the lecture
logo = "art/logo.png"
[[exercise]]
family = "gems"
[[exercise]]
folder = "questions"
pick = 1
"""
COURSE_FILE = """# Our course
roster = "class.csv"
[[category]]
name = "All"  # for now
weight = 100
assignments = ["output/week-*", "{}"]
"""
COPY = "new-term old/course.toml --out new"


@pytest.fixture
def old_term(monkeypatch):
    for folder in ("old/art", "old/questions"):
        Path(folder).mkdir(parents=True)
    Path("new.csv").write_text("id,name\n71,Dee\n72,Eve\n")
    with monkeypatch.context() as patch:
        patch.chdir("old")
        for name in ("art/logo.png", "questions/plot.png"):
            Image.new("L", (40, 40)).save(name)
        for name in "ab":
            Path(f"questions/{name}.md").write_text(f"Explain {name}.\n\n![A plot](plot.png)\n")
        Path("week.toml").write_text(EXAM_FILE)
        midterm = Path("output/midterm").resolve().as_posix()
        Path("course.toml").write_text(COURSE_FILE.format(midterm))
        homework("week.toml", {"1": "Old Hand", "2": "Ben"}, "output/week-1")
        run("exam --families apples --title Midterm --versions 2 --roster class.csv --date Monday")
        room = Classroom(Path("output/week-1"))
        room.grade([room.perfect("1") | {"2a": ""}], slip_credit=0.5)
    return files("old")


def gems(folder):
    return {tuple(each[0].values()) for each in givens(folder).values()}


def test_a_course_is_copied_with_its_files_and_without_its_people(old_term, monkeypatch):
    said = run(f"{COPY} --roster new.csv --start 2028-01-14 --course 'ML II'")
    assert files("old") == old_term
    assert "output/midterm: date is left empty, as 'Monday' is no full date" in said
    assert "is not copied: slip_credit" in said
    old, new = manifest("old/output/week-1"), manifest("new/output/week-1")
    assert new["slots"] == old["slots"]
    assert len(new["seed"]) == 32
    assert new["design"] == old["design"] | {
        "course": "ML II",
        "due": "Friday 14 January 2028, 17:00",
    }
    assert [*papers("new/output/week-1")] == ["71", "72"]
    assert len(gems("old/output/week-1") | gems("new/output/week-1")) == 4
    midterm = manifest("new/output/midterm")
    assert ([each["id"] for each in midterm["roster"]], len(midterm["papers"])) == (["71", "72"], 2)
    assert "date" not in midterm["design"]
    copied = files("new")
    assert not [name for name in copied if "/marks/" in name or name.endswith("marking.json")]
    assert not [name for name, content in copied.items() if b"Old Hand" in content]
    assert {"questions/a.md", "questions/b.md", "questions/plot.png", "art/logo.png"} < {*copied}
    assert '2028, 17:00"  # before the lecture' in copied["week.toml"].decode()
    assert "typed" not in copied["week.toml"].decode()
    assert "# for now" in copied["course.toml"].decode()
    course = read_course(Path("new/course.toml"))
    assert course.roster == "../new.csv"
    assert course.category[0].assignments == ("output/week-*", "output/midterm")
    shutil.rmtree("old")
    monkeypatch.chdir("new")
    week = Classroom(Path("output/week-1"))
    assert not unapplied_edits(week.folder, week.manifest.header, open_bank())
    assert "0 rendered" in run("homework week.toml --roster ../new.csv --update")
    assert "has run out" in run("exam --families gems --name quiz --course 'ML II'")


def test_the_class_can_come_later_and_edits_stay(old_term):
    said = run(f"{COPY} --shift 52w")
    assert "run this again with --roster" in said
    assert [*papers("new/output/week-1")] == ["spare-1"]
    assert read_course(Path("new/course.toml")).roster is None
    Path("new/questions/a.md").write_text("Edited.")
    midterm = givens("new/output/midterm")
    run(f"{COPY} --roster new.csv")
    current = [key for key, each in papers("new/output/week-1").items() if not each.get("dropped")]
    assert current == ["71", "72"]
    assert givens("new/output/midterm") == midterm
    assert Path("new/questions/a.md").read_text() == "Edited."
    assert "begun with another --shift" in refusal(f"{COPY} --shift 26w")


def test_an_interrupted_run_goes_on(old_term, monkeypatch):
    build = Repeater.build

    def stop_at_midterm(self, path, *rest):
        if path.name == "midterm":
            raise KeyboardInterrupt
        return build(self, path, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(Repeater, "build", stop_at_midterm)
        refusal(f"{COPY} --roster new.csv --shift 52w")
    before = files("new/output/week-1")
    run(f"{COPY} --roster new.csv --shift 52w")
    assert files("new/output/week-1") == before
    assert len(papers("new/output/midterm")) == 2


def test_nothing_is_written_over(old_term):
    assert "never written over" in refusal("new-term old/course.toml --out old")
    assert "is in last term's" in refusal("new-term old/course.toml --out old/output/midterm/next")
    assert "weeks or days" in refusal(f"{COPY} --shift '1 year'")
    assert "by -14 days" in refusal(f"{COPY} --start 2027-01-01")
    assert files("old") == old_term
    assert not Path("new").exists()


def test_a_term_that_an_earlier_release_began_goes_on():
    homework("--families apples --seed 1 --due 2027-01-15")
    Path("new/.mlgen").mkdir(parents=True)
    shutil.copy(ROOT / "tests/samples/new-term-1.json", "new/.mlgen")
    run("new-term hw --out new")
    found = manifest("new/hw")
    assert (found["seed"][:6], found["design"]["due"]) == ("5f0c2d", "2028-01-14")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2027-01-15 17:00", "2027-07-17 17:00"),
        ("Fri, Jan 15th, 2027 at 5pm in room 101", "Sat, July 17, 2027 at 5pm in room 101"),
        ("15/01/2027 (Friday), 9:00-11:00", "17 July 2027 (Saturday), 9:00-11:00"),
        ("15 January 2027, 17:00 Europe/London", "17 July 2027, 17:00 Europe/London"),
        ("১৫ জানুয়ারি ২০২৭", "2027-07-17"),
        ("15 January 2027, 17:00 EST", ""),
        ("03/04/2027", ""),
        ("15 January", ""),
        ("Monday 15 January 2027", ""),
        ("13 to 15 January 2027", ""),
        ("15 January 2027, or 22 January", ""),
    ],
)
def test_a_date_is_moved_or_else_named(old, new):
    dates = Dates(183)
    assert dates.moved(old, "due", "America/New_York") == new
    assert bool(dates.unmoved) == (not new)
