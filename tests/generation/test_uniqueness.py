import json
from collections import Counter
from pathlib import Path

import pytest

from helpers.command_line import CLASS, files, givens, homework, manifest, papers, points, refusal
from mlgen.families.bank import open_bank
from mlgen.families.family import load_family
from mlgen.questions.unique_sampler import OutOfVariantsError, UniqueSampler
from mlgen.questions.worked import asked_answers

pytestmark = pytest.mark.usefixtures("toys")
FOUR = CLASS | {"004": "Dee"}
FIVE = FOUR | {"005": "Eli"}


def sampler(answers_of=asked_answers, **options):
    return UniqueSampler(load_family(open_bank().find("apples")), answers_of, **options)


def pairs(sampler, count):
    drawn = (sampler.sample("test", student).given for student in range(count))
    return [(each.first, each.second) for each in drawn]


def gems(folder="hw"):
    return [(each[0]["first"], each[0]["second"]) for each in givens(folder).values()]


def test_a_thousand_students_get_their_own_givens_and_answers(toys):
    toys(low=1, high=1500)
    assert len({sum(pair) for pair in pairs(sampler(), 1000)}) == 1000


def test_answers_repeat_only_when_all_are_used_and_then_evenly(toys):
    toys(low=1, high=6)
    drawn = pairs(sampler(), 36)
    assert len(set(drawn)) == 36
    # Two dice: all 11 totals come first, then the 9 that have a second way, and so on.
    rounds = [total for lap in range(6) for total in range(2 + lap, 13 - lap)]
    for end in (11, 20, 27, 32, 35):
        assert Counter(map(sum, drawn[:end])) == Counter(rounds[:end])


def test_the_sampler_says_when_the_givens_run_out(toys):
    toys(low=1, high=3)
    strict = sampler()
    assert len(set(pairs(strict, 9))) == 9
    with pytest.raises(OutOfVariantsError):
        strict.sample("one more")
    assert len(set(pairs(sampler(allow_repeats=True), 30)[:9])) == 9


def test_a_question_with_two_answers_needs_few_draws_for_a_large_class():
    drawn = set()

    def parity(variant):
        drawn.add(variant.given_key)
        return str(variant.given.first % 2)

    assert Counter(first % 2 for first, _ in pairs(sampler(parity), 100)) == {0: 50, 1: 50}
    assert len(drawn) < 1000


def test_repeated_answers_are_reported_and_everyone_has_the_same_points():
    assert "repeats" not in homework("--families gems")
    assert "4 papers share 3 lists of answers, each used at most 2" in homework("", FOUR)
    assert len(set(gems())) == 4
    assert all(points(paper) == [[1, 2, 4]] for paper in papers().values())


def test_too_large_a_class_is_refused_before_anything_is_printed(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("mlgen.assignment.printing.paper_pdf", lambda *_: pytest.fail("printed"))
        message = homework("--families gems", FIVE, runner=refusal)
    assert "only 4 of the 5" in message
    assert "--allow-repeats" in message
    assert not Path("hw/manifest.json").exists()
    assert "5 papers share 4 sets" in homework("--families gems --allow-repeats", FIVE)


def test_a_dropped_students_numbers_go_to_nobody_else():
    homework("--families gems", FOUR)
    assert "only 0 of the 1" in homework("", CLASS | {"005": "Eli"}, runner=refusal)


def test_avoid_keeps_out_earlier_numbers_even_for_a_student_added_later():
    two = {"001": "Ada", "002": "Ben"}
    homework("--families gems --seed 1", two, out="week1")
    homework("--families gems --seed 1 --avoid week1", {"001": "Ada"})
    homework("--seed 1", two)
    assert len({*gems("week1"), *gems()}) == 4
    assert "--allow-repeats" in homework("--seed 1", CLASS, runner=refusal)
    Path("week1/manifest.json").unlink()
    assert "is gone" in homework("--seed 1", two)
    assert "only 0 of the 1" in homework("--seed 1", CLASS, runner=refusal)


def test_an_avoided_folder_that_went_before_its_numbers_were_stored_must_be_found():
    homework("--families gems", {"001": "Ada", "002": "Ben"}, out="week1")
    homework("--families gems --avoid week1", {"001": "Ada"})
    stored = manifest()
    del stored["avoided"]
    Path("hw/manifest.json").write_text(json.dumps(stored))
    Path("archive").mkdir()
    Path("week1").rename("archive/week1")
    homework("", {"001": "Ada"})
    late = {"001": "Ada", "002": "Ben"}
    assert "say where it is now" in homework("", late, runner=refusal)
    homework("--avoid archive/week1", late)
    assert len({*gems("archive/week1"), *gems()}) == 4


@pytest.mark.parametrize("way_on", ["--redraw 1", "--allow-repeats"])
def test_avoid_named_too_late_is_refused_with_the_ways_on(way_on):
    ada, late = {"001": "Ada"}, "--seed 1 --avoid week1"
    for out in ("week1", "hw"):
        homework("--families apples --seed 1", ada, out=out)
    before = files()
    message = homework(late, ada, runner=refusal)
    assert "Exercise 1 (apples)" in message
    assert f"add {way_on}" in message
    assert files() == before
    homework(f"{late} {way_on}", ada)
    is_kept = way_on == "--allow-repeats"
    assert (givens() == givens("week1")) == is_kept
    assert ("avoided" in homework(late, ada | {"002": "Ben"})) == is_kept


def test_avoid_may_be_named_late_if_nothing_clashes():
    homework("--families apples --seed 2", {"001": "Ada"}, out="week1")
    homework("--families apples --seed 1", {"001": "Ada"})
    assert "0 rendered" in homework("--seed 1 --avoid week1", {"001": "Ada"})


def test_a_family_used_twice_gives_a_paper_different_numbers():
    homework("--families gems --count 3", {"001": "Ada"})
    assert len({str(each) for each in givens()["001"]}) == 3
