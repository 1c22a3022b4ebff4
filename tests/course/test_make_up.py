"""Make-ups: their papers, and how their marks become the original's."""

import shutil
from pathlib import Path

import pytest

from helpers.classroom import Classroom
from helpers.command_line import (
    files,
    givens,
    homework,
    manifest,
    papers,
    points,
    refusal,
    run,
    table,
    write_roster,
)
from mlgen import MlgenError
from mlgen.assignment.manifest_file import read_manifest
from mlgen.languages import load_language
from mlgen.marking.outcomes import read_outcomes

pytestmark = pytest.mark.usefixtures("toys", "blank_pages")
HOME, MAKE_UP = Path("hw"), Path("hw/make-up")
QUIET = "--no-feedback --no-report"


def hand_in(folder, *ids, name="filled.csv", blank=()):
    room = Classroom(Path(folder))
    rows = [room.perfect(each if each in room.papers else "A", id=each) for each in ids]
    return room.grade([row | dict.fromkeys(blank, "") for row in rows], name)


def outcomes(folder=HOME):
    found = read_outcomes(Path(folder), read_manifest(Path(folder)))
    return {each.student.id: (each.status, each.points) for each in found.enrolled}


def uploaded(folder=HOME):
    rows = table(Path(folder, "marks/canvas.csv"))[1:]
    return {row["SIS User ID"]: [*row.values()][-1] for row in rows}


def gradebook(column, folder=HOME):
    return {row["id"]: row[column] for row in table(Path(folder, "marks/gradebook.csv"))}


@pytest.fixture
def missed():
    """001 has full marks, and the other two have a make-up."""
    homework("--families apples,pears --date 'Monday'")
    hand_in(HOME, "001")
    return run("makeup hw")


def test_it_has_the_same_exercises_with_new_numbers_for_those_who_were_missing(missed):
    assert "A make-up for 002, 003" in missed
    assert "has no date" in missed
    assert manifest(MAKE_UP)["slots"] == manifest()["slots"]
    assert points(papers(MAKE_UP)["002"]) == points(papers()["002"])
    assert not [each for each in givens(MAKE_UP).values() if each in givens().values()]
    title = manifest(MAKE_UP)["design"]["title"]
    assert load_language("bn").heading(title) == "বাড়ির কাজ (মেকআপ)"
    before = files()
    run("makeup hw")
    assert files() == before
    kept = givens(MAKE_UP)
    run("makeup hw --students 1")
    assert givens(MAKE_UP).items() > kept.items()
    assert "is a make-up" in homework("", out=MAKE_UP, runner=refusal)
    assert "itself a make-up" in refusal("makeup hw/make-up")


def test_its_marks_count_as_the_originals_whichever_is_marked_last(missed):
    assert outcomes() == {"001": ("marked", 14), "002": ("make-up", None), "003": ("make-up", None)}
    assert gradebook("status") == {"001": "marked", "002": "make-up", "003": "make-up"}
    hand_in(MAKE_UP, "002", blank=["2c"])
    for _ in range(2):
        assert outcomes() == {
            "001": ("marked", 14),
            "002": ("marked", 10),
            "003": ("missing", None),
        }
        assert uploaded() == {"001": "14", "002": "10"}
        assert gradebook("sitting") == {"001": "", "002": "make-up", "003": ""}
        assert "Missing (1): 003" in run(f"grade hw {QUIET}")
    assert table(MAKE_UP / "marks/canvas.csv")[0] == table(HOME / "marks/canvas.csv")[0]
    assert "A make-up for 003." in run("makeup hw --sitting 2")
    hand_in("hw/make-up-2", "003")
    assert uploaded() == {"001": "14", "002": "10", "003": "14"}


def test_the_original_leads_to_the_make_ups_feedback(missed):
    hand_in(MAKE_UP, "002")
    run("grade hw/make-up --no-report")
    outcome = read_outcomes(HOME, read_manifest(HOME)).enrolled[1]
    assert outcome.feedback == "make-up/marks/feedback/002_Ben-Silva.pdf"
    assert (HOME / outcome.feedback).is_file()


def test_a_make_up_may_be_marked_first_and_is_not_missed_before_it_is_due():
    homework()
    assert "not marked yet" in refusal("makeup hw")
    assert "Did you mean" in refusal("makeup hw --students 0022")
    assert not MAKE_UP.exists()
    run("makeup hw --students 002,003 --due '1 May 2099, 17:00'")
    hand_in(MAKE_UP, "002")
    hand_in(HOME, "001")
    assert outcomes() == {"001": ("marked", 14), "002": ("marked", 14), "003": ("make-up", None)}
    assert "--sitting 2" in refusal("makeup hw --due '2 May 2099, 17:00'")
    run("makeup hw --drop 003")
    assert outcomes()["003"] == ("missing", None)


def test_work_in_both_waits_for_a_rule(missed):
    hand_in(MAKE_UP, "002", "003", blank=["1a"])
    hand_in(HOME, "002", name="found.csv", blank=["2c"])
    hand_in(HOME, "003", name="found-too.csv")
    assert "work in two sittings, and so not in the uploads: 002, 003" in run(f"grade hw {QUIET}")
    assert outcomes()["002"] == ("to review", None)
    assert (uploaded(), uploaded(MAKE_UP)) == ({"001": "14"}, {})
    for rule, marks in {
        "higher": ("13", "14"),
        "later": ("13", "13"),
        "2=earlier": ("10", "13"),
    }.items():
        run(f"grade hw --sat-twice {rule} {QUIET}")
        assert (uploaded()["002"], uploaded()["003"]) == marks
    assert "earlier, later or higher" in refusal("grade hw --sat-twice best")


def test_voids_and_credits_of_the_original_reach_a_make_up_that_is_already_marked(missed):
    room = Classroom(MAKE_UP)
    slip = str(room.papers["002"].exercises[0].parts[0].slips[0].answer)
    room.grade([room.perfect("002") | {"1a": slip}])
    assert outcomes()["002"] == ("marked", 13)
    Classroom(HOME).override("*,2c,void", "*,2a,full")
    run(f"grade hw --slip-credit 0.5 {QUIET}")
    assert (outcomes()["002"], gradebook("max_points")["002"]) == (("marked", 9.5), "10")
    assert "everyone got full for 2a. That does not count here" in run(f"grade {MAKE_UP} {QUIET}")
    room.override("*,2c,+0")
    with pytest.raises(MlgenError, match=r"Run: mlgen grade hw.make-up"):
        outcomes()
    room.grade()
    assert outcomes()["002"] == ("marked", 13.5)


def test_a_redraw_leaves_it_alone_and_other_changes_reach_it_with_update(missed):
    kept = givens(MAKE_UP)
    assert "mlgen makeup" not in homework("--redraw 1")
    assert "mlgen makeup hw --update" in homework("--families apples --update")
    run("makeup hw --update")
    assert givens(MAKE_UP) == {student: each[:1] for student, each in kept.items()}


def test_answers_that_go_to_the_wrong_sitting_are_refused(missed):
    for answered, folder, named in ((MAKE_UP, HOME, "hw/make-up"), (HOME, MAKE_UP, "hw")):
        room = Classroom(answered)
        path = room.write([room.perfect("002"), room.perfect("003")], "astray.csv")
        said = refusal(f"grade {folder} --responses {path.as_posix()}")
        assert f"fit the assignment {named}, not this one" in said


def test_it_moves_with_its_original_and_is_missed_if_it_moves_alone(missed):
    hand_in(MAKE_UP, "002")
    shutil.copytree(HOME, "copy")
    assert outcomes("copy")["002"] == ("marked", 14)
    MAKE_UP.rename("elsewhere")
    assert "count for no other assignment" in run(f"grade elsewhere {QUIET}")
    assert "is gone, and it had the mark of 002" in refusal("grade hw")
    Path("elsewhere").rename("hw/make-up-2")
    assert "is not this sitting" in refusal("grade hw")
    homework("--families apples --force", out="copy")
    assert not Path("copy/make-up").exists()
    run(f"grade copy/replaced/1 {QUIET}")
    assert outcomes("copy/replaced/1")["002"] == ("marked", 14)


def test_an_exam_gets_one_version_which_is_not_given_out_again_once_sat():
    write_roster()
    run("exam --roster class.csv --families apples --versions 2 --out hw")
    hand_in(HOME, "001")
    run("makeup hw --students 002")
    assert [*papers(MAKE_UP)] == ["A"]
    hand_in(MAKE_UP, "002")
    assert uploaded() == {"001": "7", "002": "7"}
    assert "add --sitting 2" in refusal("makeup hw")


def test_an_exam_with_no_roster_takes_anyone():
    run("exam --families apples --out hw")
    hand_in(HOME, "1")
    assert "for anyone" in run("makeup hw")
    hand_in(MAKE_UP, "2")
    assert outcomes() == {"1": ("marked", 7), "2": ("marked", 7)}


def test_no_sitting_has_anothers_numbers_nor_its_answers_while_others_last():
    run("exam --families gems --out hw --seed 3")
    said = [run(f"makeup hw --sitting {sitting}") for sitting in (1, 2, 3)]
    folders = ["hw", "hw/make-up", "hw/make-up-2", "hw/make-up-3"]
    drawn = [tuple(givens(each)["A"][0].values()) for each in folders]
    assert len(set(drawn)) == 4
    assert {sum(each) for each in drawn[:3]} == {2, 3, 4}
    assert ["run out of new answers" in each for each in said] == [False, False, True]
    assert "--allow-repeats" in refusal("makeup hw --sitting 4")
    assert "run out of new numbers" in run("makeup hw --sitting 4 --allow-repeats")


def test_it_needs_no_files_and_names_a_question_that_cannot_change():
    Path("proof.md").write_text("Prove that the mean is unbiased.\n")
    Path("exam.toml").write_text(
        '[[exercise]]\nfile = "proof.md"\npoints = 5\n'
        '[[exercise]]\nfamily = "apples"\nomit = "b"\npoints = 10\nformat = "choice"\n'
    )
    run("exam exam.toml --out hw")
    for name in ("proof.md", "exam.toml"):
        Path(name).unlink()
    assert "Exercise 1 (proof.md) draws no numbers" in run("makeup hw")
    assert points(papers(MAKE_UP)["A"]) == points(papers()["A"]) == [[5], [2, 8]]


def test_it_takes_the_place_of_a_zero_or_of_excused_work():
    homework("--families apples,pears --due '2024-01-15 17:00 UTC' --missing zero")
    (HOME / "exceptions.csv").write_text("id,excused\n001,yes")
    hand_in(HOME, "001", blank=["2c"])
    assert uploaded() == {"001": "EX", "002": "0", "003": "0"}
    run("makeup hw --students 001,002")
    hand_in(MAKE_UP, "001", "002")
    assert uploaded() == {"001": "14", "002": "14", "003": "0"}
    assert uploaded(MAKE_UP) == {"001": "14", "002": "14"}


def test_it_has_the_late_policy_from_its_own_due_time_and_a_lost_bonus_is_named():
    Path("hw.toml").write_text(
        'families = "apples"\ndue = "2020-01-15 17:00"\nzone = "UTC"\n'
        '[late]\nmissing = "zero"\nper_day = 0.1\ncutoff = "2020-01-18"\n'
    )
    homework("hw.toml")
    Classroom(HOME).grade([Classroom(HOME).perfect("001", Timestamp="2020-01-15 10:00")])
    assert "has no cut-off" in run("makeup hw --due '2020-02-01 17:00'")
    assert uploaded() == {"001": "7"}
    Classroom(MAKE_UP).grade([Classroom(MAKE_UP).perfect("002", Timestamp="2020-02-02 10:00")])
    assert uploaded() == {"001": "7", "002": "6.3", "003": "0"}
    assert uploaded(MAKE_UP) == {"002": "6.3"}
    (HOME / "exceptions.csv").write_text("id,bonus\n002,1\n")
    assert "not added to the make-up marks of 002" in run(f"grade hw {QUIET}")
    run("new-term hw --out next --shift 7d")
    assert manifest("next/hw")["design"]["late"]["cutoff"] == "2020-01-25"
    assert 'cutoff = "2020-01-25"' in Path("next/hw.toml").read_text()
