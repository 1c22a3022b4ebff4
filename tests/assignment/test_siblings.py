"""Assignments of one course keep out each other's numbers without being told."""

from pathlib import Path

import pytest

from helpers.command_line import files, givens, homework, run
from mlgen.families.bank import open_bank
from mlgen.families.family import load_family
from mlgen.questions.unique_sampler import UniqueSampler
from mlgen.questions.worked import asked_answers

pytestmark = pytest.mark.usefixtures("toys", "blank_pages")
PAIR = {"1": "Ada", "2": "Ben"}


def week(number, flags="", out=None, students=PAIR):
    options = f"--families gems --name week-{number} --seed 1 {flags}"
    return homework(options, students, out or f"w{number}")


def numbers(folder):
    return {student: tuple(each[0].values()) for student, each in givens(folder).items()}


def test_numbers_are_new_while_they_last_and_then_new_to_the_student():
    said = [week(number) for number in (1, 2, 3)]
    first, second, third = (numbers(f"w{number}") for number in (1, 2, 3))
    assert len({*first.values(), *second.values()}) == 4
    assert ["run out of new numbers" in each for each in said] == [False, False, True]
    assert "On 2 of the new papers it has numbers from w" in said[2]
    assert third["1"] not in (first["1"], second["1"])
    assert third["2"] not in (first["2"], second["2"])
    assert "may have had them" not in said[2]
    for number in (1, 2, 3):  # a copy draws as its original did, whatever has come since
        before = files(f"w{number}")
        week(number, out=f"copy{number}")
        assert "run out" not in week(number)
        assert files(f"copy{number}") == files(f"w{number}") == before


def test_a_make_ups_numbers_are_kept_out_and_another_courses_are_not():
    week(1)
    run("makeup w1 --students 1,2")
    assert "numbers from w1, w1/make-up" in week(2, students={**PAIR, "3": "Cy"})
    assert "run out" not in week(3, "--course Physics")


def test_the_sample_is_the_same_whatever_is_beside_it():
    run("exam --seed 42 --families gems --out alone/exam")
    week(1, out="beside/w1", students={str(n): f"N{n}" for n in range(4)})
    assert "run out" not in run("exam --seed 42 --families gems --out beside/exam")
    assert files("beside/exam") == files("alone/exam")


@pytest.mark.parametrize(
    "change", [lambda text: text[:200], lambda text: text.replace(b'"format":1', b'"format":2', 1)]
)
def test_one_that_cannot_be_read_is_passed_over(change):
    week(1)
    path = Path("w1/manifest.json")
    path.write_bytes(change(path.read_bytes()))
    Path("site").mkdir()
    Path("site/manifest.json").write_text('{"icons": []}')
    assert week(2).count("so its numbers are not kept out") == 1


def test_numbers_that_no_paper_would_get_change_no_draw(toys):
    toys(low=1, high=8)
    family = load_family(open_bank().find("apples"))

    def drawn(seed, last_resort=()):
        sampler = UniqueSampler(family, asked_answers, last_resort=last_resort)
        return [sampler.sample(seed, paper).given_key for paper in range(20)]

    first = drawn("one")
    second = drawn("two", set(first))
    assert not set(first) & set(second)
    assert drawn("one", set(second)) == first
