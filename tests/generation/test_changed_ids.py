"""A student keeps their paper when a later roster gives them another id."""

from pathlib import Path

import pytest

from helpers.command_line import files, givens, homework, manifest, papers, refusal, run
from mlgen.model.paper import Student
from mlgen.roster import read_roster, recognised
from mlgen.roster.ids import id_from_name
from mlgen.support.errors import MlgenError

pytestmark = pytest.mark.usefixtures("toys")
CANVAS = "Student,ID,SIS User ID,SIS Login ID\n"
ANA, SAM = id_from_name("Ana Bell"), id_from_name("Sam Li")


def students(text):
    Path("class.csv").write_text(text.replace("|", "\n"), "utf-8")
    return read_roster(Path("class.csv")).students


def build(text, flags="", runner=run):
    students(text)
    return runner(f"homework --roster class.csv --out hw --families apples,pears {flags}")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (CANVAS + "Ana Bell,41,,", CANVAS + "Ana Fox,41,700,", {"700": ("41",)}),
        (
            "id,name,login|1,Ana,ab|2,Sam,s",
            "id,name,login|9,Ana,AB|2,Sam,s",
            {"9": ("1",), "2": ()},
        ),
        ("email,name|a@x.edu,Ana", "id,name,email|9,Ana,a@x.edu", {"9": ("a@x.edu",)}),
        ("id,name|00123,Ana", "id,name|123,Ana|45,Sam", {"00123": (), "00045": ()}),
        ("id,name|123,Ana", "id,name|00123,Ana", {"00123": ("123",)}),
        ("name|Ana Bell", "id,name|7,Ana Bell", {"7": (ANA,)}),
        ("name|Ana Bell", "name|BÉLL, Ana", {id_from_name("BÉLL, Ana"): (ANA,)}),
        ("name|Ana Bell", "name|Ana Maria Bell", {id_from_name("Ana Maria Bell"): (ANA,)}),
        ("name|Ana Bell", "name,Former id|Anna Bell," + ANA, {id_from_name("Anna Bell"): (ANA,)}),
        ("name|Sam Li|Sam Li", f"name,Former id|Sam Li,{SAM}-2", {f"{SAM}-2": ()}),
        ("id,name|7,Ana Bell", "name|Ana Bell", {"7": ()}),
        ("id,name|7,Ana|8,Sam", "id,name,Former id|8,Ana,7|7,Sam,8", {"8": (), "7": ()}),
        ("id,name|7,Ana|8,Sam", "id,name,Former id|9,Ana,7|8,Sam,", {"9": ("7",), "8": ()}),
        # As these files were once read.
        (
            "id,name|sl,Sam Li|sl2,Sam Li",
            "registration,name,id|700,Sam Li,sl|701,Sam Li,sl2",
            {"700": ("sl",), "701": ("sl2",)},
        ),
        ("id,name|1,Ana|2,Sam", "ID,UČO,Jméno|1,700,Ana|2,,Sam", {"700": ("1",), "2": ()}),
        ("id,name|1,Ana|2,Sam", "id,name|700,Ana|701,Sam", {"700": ("1",), "701": ("2",)}),
        # Strangers.
        ("name|王伟", "name|王薇", {id_from_name("王薇"): ()}),
        ("id,name,login|1,Sam Li,a", "id,name,login|2,Sam Li,b", {"2": ()}),
        ("id,name,email|1,Ana,o@x.edu|2,Sam,o@x.edu", "id,name,email|3,Tom,o@x.edu", {"3": ()}),
    ],
)
def test_who_is_recognised(before, after, expected):
    now = recognised(students(after), students(before))
    assert {each.id: each.former_ids for each in now} == expected
    assert recognised(students(after), now) == now


def test_an_id_that_lost_digits_keeps_them():
    earlier = [Student("1234567890123456", "Ana")]
    assert recognised([Student("1234567890123450", "Ana")], earlier) == earlier


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        ("id,name,login|7,Ana,a", "id,name,login|7,Sam,s", r"7 belonged to Ana \(a\).*Sam \(s\)"),
        ("id,name,login|007,Ana,a", "id,name,login|7,Sam,s", "007 belonged to Ana"),
        ("id,name|1,Ana|2,Sam", "id,name|1,Sam|2,Ana", "1 belonged to Ana"),
        ("id,name|1,Ana", "id,name|1,Abe|2,Ana", "1 belonged to Ana"),
        ("id,name,login|1,Sam,a|2,Sam,b", "id,name,login|1,Sam,b|2,Sam,a", "1 belonged to Sam"),
        ("name|Sam Li|Sam Li", "id,name|7,Sam Li|8,Sam Li", f"could be Sam Li \\({SAM}\\) or"),
        ("name|Sam Li", "id,name|7,Sam Li|8,Sam Li", r"could be Sam Li \(7\) or"),
        ("name|Sam Li|Sam Li", "name|Sam Li", "unclear who has left"),
        ("id,name|1,Ana|2,Sam", "id,name|1,Ana|3,Sam", r"Sam \(2\) has left .* Sam \(3\)"),
        ("name|Ana Bell", "name|Anna Bell", "If they are one student"),
    ],
)
def test_doubt_is_refused(before, after, message):
    with pytest.raises(MlgenError, match=message):
        recognised(students(after), students(before))


def test_a_student_who_gains_an_id_keeps_their_numbers_code_and_earlier_papers():
    build(CANVAS + "Ana Bell,41,,ab|Sam Li,42,701,sl")
    build(CANVAS + "Ana Bell,41,,ab|Sam Li,42,701,sl", "--redraw 1")
    before = papers()["41"]
    assert "id changed: 1 (700)" in build(CANVAS + "Ana Bell,41,700,ab|Sam Li,42,701,sl")
    student = before["student"] | {"id": "700", "former_ids": ["41"]}
    assert papers().keys() == {"700", "701"}
    assert papers()["700"] == before | {"student": student}
    assert student in [paper["student"] for paper in manifest()["superseded"]]


def test_a_roster_that_lost_its_zeros_changes_nothing():
    homework()
    before = files()
    build("id,name|1,Ada Okafor|2,Ben Silva|3,Chen Wei")
    assert files() == before


def test_swapped_ids_are_refused_until_the_roster_says_who_is_who():
    build("id,name|1,Ana|2,Sam")
    before, numbers = files(), givens()
    assert "belonged to Ana" in build("id,name|1,Sam|2,Ana", runner=refusal)
    assert files() == before
    for _ in range(2):
        build("id,name,Former id|1,Sam,2|2,Ana,1")
        assert givens() == {"1": numbers["2"], "2": numbers["1"]}
