from pathlib import Path

import pytest

from helpers.command_line import files, givens, papers, run, table, text
from mlgen.assignment.accommodations import own_settings
from mlgen.assignment.file_names import paper_files
from mlgen.assignment.manifest_file import read_manifest
from mlgen.model.late_policy import LatePolicy
from mlgen.model.paper import PageSettings, Paper, Student

pytestmark = pytest.mark.usefixtures("toys")


def build(command, ada="", ben=""):
    Path("class.csv").write_text(f"id,name,accommodations\n1,Ada,{ada}\n2,Ben,{ben}\n3,Cy,\n")
    return run(f"{command} --roster class.csv --families apples --out hw")


def changed(before):
    return {name for name, content in files().items() if before.get(name) != content}


def test_homework_reprints_only_the_student_whose_cell_changed():
    command = "homework --due Friday"
    build(command)
    before, numbers = files(), givens()
    output = build(command, ada="large print; 2 days", ben="25%")
    assert "The extra time of 2 changes nothing here" in output
    assert givens() == numbers
    assert {name for name in changed(before) if name.startswith("papers/")} == {"papers/1_Ada.pdf"}
    assert "Due: Friday +2 days" in text("hw/papers/1_Ada.pdf")
    assert paper_files(read_manifest(Path("hw")))["1"].paper == "papers/1_Ada.pdf"
    assert "no longer gives large print to 1" in build(command)
    assert files()["papers/1_Ada.pdf"] == before["papers/1_Ada.pdf"]


def test_an_exam_has_a_named_copy_outside_the_stack():
    command = "exam --versions 2 --duration 90"
    build(command)
    before = files()
    output = build(command, ada="25% extra time")
    copy = "named-copies/1_Ada.pdf"
    assert changed(before) == {copy, "manifest.json", "responses.csv", "points.csv"}
    own = paper_files(read_manifest(Path("hw")))
    version = own["1"].version
    assert (own["1"].paper, own["2"].paper) == (copy, f"papers/{own['2'].version}.pdf")
    assert f"1 (version {version})" in output
    for words in (f"Exam, version {version}", "113 minutes", "Ada", papers()[version]["code"]):
        assert words in text(f"hw/{copy}")
    for name in ("responses", "points"):
        assert [[*row.values()][2] for row in table(f"hw/{name}.csv")] == [version, "", ""]
    build(command)
    assert files() == before


@pytest.mark.parametrize(
    ("usual", "extra", "own"),
    [
        ("2 hours", "1.5x", "180 minutes"),
        ("1h30", "20 min", "110 minutes"),
        ("9:00 to 11:00", "25%", "9:00 to 11:00 +25%"),
        (
            "2 hours, with 10 minutes to read",
            "1 hour",
            "2 hours, with 10 minutes to read +60 minutes",
        ),
        ("90 minutes", "2 days", "90 minutes"),
    ],
)
def test_a_duration_is_worked_out_only_where_it_is_plain(usual, extra, own):
    paper = Paper(Student("1", None, extra_time=extra), "", [], exercises=[])
    assert own_settings(PageSettings(duration=usual), paper).duration == own


@pytest.mark.parametrize(
    ("usual", "zone", "language", "own"),
    [
        (
            "27 Mar 2027 5 pm",
            "Europe/London",
            "en",
            "Monday 29 March 2027, 17:00 (Europe/London)",
        ),
        ("2027-01-15 17:00 +06:00", "", "en", "Sunday 17 January 2027, 17:00 (UTC+06:00)"),
        ("30 January 2027", "", "bn", "২০২৭-০২-০১, ২৩:৫৯"),
    ],
)
def test_a_full_due_time_is_moved(usual, zone, language, own):
    paper = Paper(Student("1", None, extra_time="2 days"), "", [], language=language, exercises=[])
    design = own_settings(PageSettings(kind="homework", due=usual, zone=zone), paper)
    assert (design.due, design.due_zone) == (own, "")


@pytest.mark.parametrize(("day", "kind"), [(16, "at_once"), (20, "date")])
def test_a_printed_cut_off_is_not_before_the_own_due_time(day, kind):
    paper = Paper(Student("1", None, extra_time="2 days"), "", [], exercises=[])
    late = LatePolicy(cutoff=f"2027-01-{day}")
    design = PageSettings(kind="homework", due="2027-01-15", zone="Asia/Dhaka", late=late)
    assert own_settings(design, paper).late.cutoff_kind == kind
