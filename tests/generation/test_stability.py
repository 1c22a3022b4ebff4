"""Running again never changes anybody's numbers unless it is asked to."""

import os
from pathlib import Path

import pytest

import mlgen
from helpers.command_line import (
    CLASS,
    families,
    files,
    givens,
    homework,
    manifest,
    names_in,
    papers,
    points,
    refusal,
    run,
    text,
    write_roster,
)

pytestmark = pytest.mark.usefixtures("toys")
LATE = {"000": "Dee Late"}


def test_the_order_of_the_roster_changes_no_byte():
    homework("--families apples,gems --seed 1")
    homework("--families apples,gems --seed 1", dict(reversed(CLASS.items())), out="other")
    assert files("other") == files()


def test_running_again_reuses_everything():
    homework()
    before = files()
    assert "0 rendered, 3 reused" in homework()
    assert files() == before


def test_a_student_is_added_dropped_and_returns():
    homework()
    before = files()
    report = homework("", LATE | CLASS)
    assert "new: 1 (000)" in report
    assert "1 rendered, 3 reused" in report
    assert all(files()[name] == before[name] for name in before if "_" in name)
    issued, complete = givens(), files()

    assert "dropped: 1 (002)" in homework("", LATE | {id: CLASS[id] for id in ("001", "003")})
    assert "002_Ben-Silva.pdf" not in names_in("hw/papers")
    assert "Ben Silva" not in text("hw/print/papers.pdf")
    assert givens() == issued

    assert "returned: 1 (002)" in homework("", LATE | CLASS)
    assert files() == complete


def test_a_renamed_student_keeps_their_numbers_and_code():
    homework()
    before = papers()["002"]
    report = homework("", CLASS | {"002": "Ben Costa"})
    assert "renamed: 1 (002)" in report
    assert "1 rendered, 2 reused" in report
    assert papers()["002"] == before | {"student": {"id": "002", "name": "Ben Costa"}}
    assert names_in("hw/keys") == ["001_Ada-Okafor.pdf", "002_Ben-Costa.pdf", "003_Chen-Wei.pdf"]


def test_an_id_exported_in_another_case_is_the_same_student():
    homework(students={"ab12": "Ada"})
    old = givens()["ab12"]
    homework(students={"AB12": "Ada"})
    assert givens() == {"AB12": old}


def test_changing_the_exercises_needs_update_which_keeps_the_others():
    homework()
    before, old = files(), givens()
    assert "--update" in homework("--families nails,pears", runner=refusal)
    assert files() == before
    homework("--families nails,pears,apples --update")
    assert {id: each[:0:-1] for id, each in givens().items()} == old
    assert len(manifest()["superseded"]) == 3


def test_a_larger_count_keeps_the_families_already_chosen():
    run("exam --topics fruit,tools --count 2 --out e")
    old = givens("e")["A"]
    run("exam --count 3 --update --out e")
    assert len(givens("e")["A"]) == 3
    assert all(each in givens("e")["A"] for each in old)


def test_redraw_replaces_one_exercise_and_the_old_key_can_still_be_printed():
    homework()
    old, code = givens(), papers()["001"]["code"]
    assert "1 to 2" in homework("--redraw 3", runner=refusal)
    homework("--redraw 2")
    new = givens()
    assert all(new[id][0] == old[id][0] and new[id][1] != old[id][1] for id in CLASS)
    assert papers()["001"]["code"] != code
    assert "0 rendered" in homework()
    run(f"key hw --student {code}")
    assert str(old["001"][1]["first"]) in text(f"hw/keys/001_Ada-Okafor_{code}.pdf")


def test_a_student_who_missed_an_update_returns_to_the_present_exercises():
    homework()
    old = givens()["003"]
    homework("--families pears,nails --update", {"001": CLASS["001"]})
    homework("")
    assert [each["family"] for each in papers()["003"]["exercises"]] == ["pears", "nails"]
    assert givens()["003"][0] == old[1]


def test_a_late_student_gets_the_points_of_a_class_that_was_rescaled_twice():
    for total in (10, 100):
        Path("hw.toml").write_text(f'[[exercise]]\nfamily = "apples"\npoints = {total}')
        homework("hw.toml --update", LATE)
    homework("hw.toml", LATE | {"001": "Ada"})
    assert points(papers()["001"]) == points(papers()["000"])
    assert sum(points(papers()["001"])[0]) == 100


def test_a_late_student_is_refused_a_family_that_now_asks_something_else(toys):
    homework("--families apples", LATE)
    toys(last="other")
    assert "--redraw 1" in homework("", LATE | CLASS, runner=refusal)
    assert list(papers()) == ["000"]


def test_spares_are_unnamed_different_and_stay():
    homework("--families apples --spares 2", LATE)
    old = givens()
    homework("", LATE | {"001": "Ada"})
    assert givens().items() >= old.items()
    assert len({str(each) for each in givens().values()}) == 4
    spare = text("hw/papers/spare-1.pdf")
    assert "Name ID" in spare
    assert papers()["spare-1"]["code"] in spare


def test_more_versions_keep_the_first():
    run("exam --families apples --out e")
    first = givens("e")["A"]
    run("exam --versions 4 --out e")
    assert names_in("e/papers") == names_in("e/keys") == ["A.pdf", "B.pdf", "C.pdf", "D.pdf"]
    assert givens("e")["A"] == first
    assert len({str(each) for each in givens("e").values()}) == 4
    assert "version C" in text("e/papers/C.pdf")
    assert all(f"Version {letter}" in text("e/exam.pdf") for letter in "ABCD")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("exam --seed 2", "another seed"),
        ("exam --name final", "it is named"),
        ("exam --title Final", "--update"),
        ("exam --format quick", "another format"),
        ("homework --students 1", "mlgen exam"),
    ],
)
def test_a_different_assignment_is_not_overwritten(flags, cause):
    run("exam --families apples --seed 1 --out e")
    before = files("e")
    assert cause in refusal(f"{flags} --families apples --out e")
    assert files("e") == before


def test_force_replaces_an_exam_and_keeps_its_manifest():
    run("exam --families apples --versions 2 --out e")
    before = files("e")
    run("exam --families pears --force --out e")
    assert families("e") == ["pears"]
    assert files("e")["replaced/1/manifest.json"] == before["manifest.json"]
    assert "papers/B.pdf" not in files("e")


def test_somebody_elses_file_is_replaced_only_by_force():
    Path("exam.pdf").write_text("mine")
    assert "--force" in refusal("exam --families apples --out .")
    assert Path("exam.pdf").read_text() == "mine"
    run("exam --families apples --out . --force")
    assert "apples" in text("exam.pdf")


def test_each_name_has_its_own_folder_and_numbers_however_long_it_is():
    for week in (1, 2):
        name = f"Machine learning and statistics for engineers, week {week}"
        run(f"exam --families apples --seed 1 --name '{name}'")
    first, second = Path("output").iterdir()
    assert givens(first) != givens(second)


def test_unnamed_homework_from_another_day_is_not_handed_out_again():
    write_roster(LATE)
    command = "homework --roster class.csv --families apples"
    run(command)
    os.utime("output/homework/manifest.json", (0, 0))
    assert "--name" in refusal(command)
    assert "1 reused" in run(f"{command} --out output/homework")


def test_the_seed_is_long_and_random_unless_given():
    for folder in "ab":
        mlgen.make_exam(families="apples", out=folder)
    assert len(manifest("a")["seed"]) >= 32
    assert manifest("a")["seed"] != manifest("b")["seed"]
    mlgen.make_exam(families="apples", out="c", seed=manifest("a")["seed"])
    assert files("c") == files("a")
    assert mlgen.make_exam(out="c", redraw=1, avoid="a").rendered == 1
