"""What a build stores for marking: the class, each row's paper, and the marking policy."""

from pathlib import Path

import pytest

import mlgen
from helpers.command_line import CLASS, files, homework, papers, refusal, run, table, write_roster
from mlgen.assignment.manifest_file import read_manifest
from mlgen.model.paper import Policy

pytestmark = pytest.mark.usefixtures("toys")


def rows(folder):
    return [(row["id"], row["name"], row["paper"]) for row in table(f"{folder}/responses.csv")]


def policy():
    return read_manifest(Path("e")).header.marking


def exam(content, runner=run):
    Path("exam.toml").write_text(f'families = "apples"\n{content}')
    return runner("exam exam.toml --out e")


def test_an_exam_keeps_its_class_and_lists_it_in_the_responses():
    write_roster(dict(reversed(CLASS.items())))
    run("exam --families apples --roster class.csv --out e")
    assert rows("e") == [(*student, papers("e")["A"]["code"]) for student in CLASS.items()]
    run("exam --versions 2 --out e")
    assert rows("e") == [(*student, "") for student in CLASS.items()]
    assert [each.id for each in read_manifest(Path("e")).header.roster] == list(CLASS)
    Path("other.csv").write_text("seat,who\n7,Dee\n")
    assert "0 rendered" in run("exam --out e --roster other.csv --id-column seat --name-column who")
    assert rows("e") == [("7", "Dee", "")]
    assert "--roster" in refusal("exam --out e --id-column seat")


def test_a_student_who_gains_an_id_is_still_known_by_the_old_one():
    for id in ("ada", "00123"):
        Path("class.csv").write_text(f"id,name,email\n{id},Ada Okafor,ada@example.edu\n")
        run("exam --families apples --roster class.csv --out e")
    (ada,) = read_manifest(Path("e")).header.roster
    assert (ada.id, ada.former_ids) == ("00123", ("ada",))


def test_each_row_of_homework_has_its_papers_code():
    for flags in ("--families apples --spares 1", "--redraw 1"):
        homework(flags)
        own = [(id, name, papers()[id]["code"]) for id, name in CLASS.items()]
        assert rows("hw") == [*own, ("", "", "spare-1")]


def test_the_policy_follows_the_file_survives_flags_and_reprints_nothing():
    exam("")
    before = files("e")
    assert "0 rendered" in exam("[Marking]\nslip-credit = 0.5\ncredit_by_entry = true")
    assert [name for name in before if files("e")[name] != before[name]] == ["manifest.json"]
    run("exam --out e")
    assert policy() == Policy(slip_credit=0.5, credit_by_entry=True)
    for file in (None, "exam.toml"):
        mlgen.make_exam(file, out="e", marking={"follow_through_credit": 0})
        assert policy() == Policy(0.5, 0, 0, True)
    exam("")
    assert policy() == Policy()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[marking]\nslip_credit = 50", "share from 0 to 1"),
        ("[marking]\nslip_credit = nan", "share from 0 to 1"),
        ('[marking]\nfew_digits_credit = "50%"', "share from 0 to 1"),
        ("[marking]\ncredit_by_entry = 0.5", "true or false"),
        ("[marking]\nslip_credits = 1", "Did you mean 'slip_credit'"),
        ("[marking]\ncount = 1", "top of the file"),
        ("slip_credit = 1", "under a line [marking]"),
        ("[[marking]]\nslip_credit = 1", "one table"),
    ],
)
def test_a_mistake_in_the_policy_is_named(content, message):
    assert message in exam(content, refusal)
