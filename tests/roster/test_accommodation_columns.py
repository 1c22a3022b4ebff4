import json

import pytest

from helpers.command_line import run
from mlgen.roster import read_roster
from mlgen.support.errors import MlgenError


def read(tmp_path, heading, cell):
    path = tmp_path / "class.csv"
    path.write_text(f'id,name,"{heading}"\n101,Ada Bell,"{cell}"\n102,Ben Roy,\n', "utf-8")
    return read_roster(path)


@pytest.mark.parametrize(
    ("heading", "cell", "large_print", "extra_time"),
    [
        ("Large print", "yes", True, ""),
        ("LARGE_PRINT?", "X", True, ""),
        ("large print", "No", False, ""),
        ("বড় হরফ", "হ্যাঁ", True, ""),
        ("Extra time", "1.5x", False, "50%"),
        ("Extra time", "+100%", False, "2x"),
        ("Extra time", "n/a", False, ""),
        ("Extra time", "15 min/hour", False, "25%"),
        ("Extra time (%)", "25", False, "25%"),
        ("Extra time in minutes", "20", False, "20 minutes"),
        ("25% extra time", "x", False, "25%"),
        ("Accommodations", "large print; 25% extra time", True, "25%"),
        ("Accomodation", "Large font, extra time: 1,5x and +2 days", True, "50%, 2 days"),
        ("Accommodations", "Time and a half on exams + large print.", True, "50%"),
        ("Accommodations", "extra time +25%", False, "25%"),
        ("Accommodations", "no large print, 1 hour and 30 min", False, "30 minutes, 1 hour"),
        ("Accommodations", "None", False, ""),
    ],
)
def test_cells_are_read_as_people_type_them(tmp_path, heading, cell, large_print, extra_time):
    roster = read(tmp_path, heading, cell)
    found = [(each.large_print, each.extra_time) for each in roster.students]
    assert (found, roster.notes) == ([(large_print, extra_time), (False, "")], [])


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Large print", "maybe"),
        ("Extra time", "yes"),
        ("Extra time", "1.5"),
        ("Extra time", "150%"),
        ("Accommodations", "large print, extra time"),
        ("Accommodations", "25%; 50%"),
    ],
)
def test_an_unclear_cell_is_refused_by_row(tmp_path, heading, cell):
    with pytest.raises(MlgenError, match=f"row 2, under '{heading}'"):
        read(tmp_path, heading, cell)


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Accommodations", "yes"),
        ("Accommodations", "30 min rest breaks"),
        ("Accommodations", "large print not needed"),
        ("Notes", "needs large print"),
    ],
)
def test_what_is_not_done_is_named(tmp_path, heading, cell):
    roster = read(tmp_path, heading, cell)
    assert not any(each.large_print or each.extra_time for each in roster.students)
    [note] = roster.notes
    assert note.startswith("Row 2")
    assert f"'{cell}'" in note


def test_the_column_is_no_id_or_name_and_the_command_shows_it(tmp_path):
    path = tmp_path / "class.csv"
    path.write_text("Extra time,Accommodations,Email\n30min,large print,a@x.org\n2x,,b@x.org\n")
    assert "a@x.org  (no name)  [large print; 30 minutes extra time]" in run(f"roster '{path}'")
    path.write_text("Name,Extra time\nAda Bell,30min\nBen Roy,45min\n")
    ada, _ = json.loads(run(f"roster '{path}' --json"))
    assert (ada["name"], ada["extra_time"]) == ("Ada Bell", "30 minutes")
    assert "min" not in ada["id"]
