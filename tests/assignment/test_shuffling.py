from itertools import combinations, pairwise
from operator import eq
from pathlib import Path
from string import ascii_uppercase

import pytest

from helpers.classroom import Classroom
from helpers.command_line import pages, refusal, run, table, text
from mlgen.generation.shuffling import order_of
from mlgen.model.duration import minutes_allowed
from mlgen.model.manifest import ManifestHeader
from mlgen.model.paper import PageSettings, Slot

EXAM = "exam --families apples,pears,plums --out hw --jobs 1"
SECTIONS = """
versions = 3
shuffle = true
instructions = "Start with question 2."
[[section]]
title = "Fruit"
exercise = [{families = "apples,pears,plums"}]
[[section]]
title = "Tools"
text = "Use a hammer."
exercise = [{family = "nails"}, {family = "apples"}]
"""


def papers():
    return Classroom(Path("hw")).papers


def orders(count, versions):
    header = ManifestHeader(1, "", "x", "1", PageSettings(shuffle=True), {}, [Slot("a")] * count)
    plain = tuple(range(1, count + 1))
    return [order_of(header, letter) or plain for letter in ascii_uppercase[:versions]]


@pytest.mark.parametrize("count", [2, 3, 4, 7])
def test_neighbours_have_no_exercise_in_the_same_place(count):
    found = orders(count, 8)
    assert all(tuple(sorted(each)) == found[0] for each in found)
    for one, other in (*pairwise(found), *combinations(found[:count], 2)):
        assert not any(map(eq, one, other))
    assert len(set(found)) == (count if count < 4 else 8)


def test_an_order_is_the_same_in_every_release():
    assert orders(4, 6) == [
        (1, 2, 3, 4),
        (2, 4, 1, 3),
        (4, 3, 2, 1),
        (3, 1, 4, 2),
        (4, 2, 1, 3),
        (3, 4, 2, 1),
    ]


@pytest.mark.usefixtures("toys")
def test_sections_stay_and_every_version_has_as_many_pages():
    Path("exam.toml").write_text(SECTIONS)
    said = run("exam exam.toml --out hw --jobs 1")
    assert "Your text says 'question 2'" in said
    for letter, paper in papers().items():
        assert [slot.section for slot in paper.slots] == ["Fruit", "", "", "Tools", ""]
        assert sorted(paper.order[:3]) == ([] if letter == "A" else [1, 2, 3])
        assert [x.family for x in paper.slots] == [x.family for x in paper.exercises]
        for kind in ("papers", "keys"):
            assert paper.exercises[0].title in text(f"hw/{kind}/{letter}.pdf").split("Tools")[0]
    assert len({paper.exercises[0].family for paper in papers().values()}) == 3
    assert len({len(pages(f"hw/papers/{letter}.pdf")) for letter in "ABC"}) == 1


@pytest.mark.usefixtures("toys", "blank_pages")
def test_versions_keep_their_numbers_and_order_through_every_change():
    def numbers():
        return {(v, x.family): x.given for v, p in papers().items() for x in p.exercises}

    run(f"{EXAM} --versions 2")
    plain, first = numbers(), papers()["A"]
    assert "add --update" in refusal(f"{EXAM} --shuffle")
    run(f"{EXAM} --shuffle --update")
    assert (numbers(), papers()["A"]) == (plain, first)
    two = papers()
    assert two["B"].order
    run(f"{EXAM} --versions 3")
    assert {letter: papers()[letter] for letter in two} == two
    before = numbers()
    said = run(f"{EXAM} --redraw 2")
    assert f"Redrew pears, which is exercise 2 on A, {two['B'].order.index(2) + 1} on B" in said
    assert {key for key in before if before[key] != numbers()[key]} == {(v, "pears") for v in "ABC"}
    assert papers()["B"].order == two["B"].order
    assert "repeats" not in said
    run(f"{EXAM} --no-shuffle --update")
    assert not any(paper.order for paper in papers().values())
    assert "1a (max 1)" in table("hw/points.csv")[0]


@pytest.mark.usefixtures("toys", "blank_pages")
def test_shuffling_says_where_it_cannot_be_done():
    assert "--layout fixed" in refusal(f"{EXAM} --versions 2 --shuffle --layout fixed")
    assert "Nothing is shuffled" in run(f"{EXAM} --shuffle")
    assert "--no-shuffle" in refusal(f"{EXAM} --layout fixed")


@pytest.mark.usefixtures("toys", "blank_pages")
def test_too_short_a_duration_is_told():
    assert "take about 35 minutes, and the duration is 30" in run(f"{EXAM} --duration 9:00-9:30")
    for enough in ("35", "until-lunch"):
        assert "take about" not in run(f"{EXAM} --duration {enough}")


@pytest.mark.parametrize(
    ("minutes", "typed"),
    [
        (75, "75 | 75 min | 75 Minutes | 1h15 | 1 hour 15 | 1hr15min | ৭৫ | ৭৫ মিনিট | 1:15"),
        (90, "1.5 hours | 1,5 h | 1 h 30 | 1 hour and 30 minutes | 1½ hours | দেড় ঘণ্টা"),
        (90, "09:00-10:30 | 9.00 – 10.30 | 11:30am to 1pm | 14h00-15h30 | ৯:০০-১০:৩০"),
        (120, "2 hours | two hours | 2hrs | ২ ঘণ্টা | 9-11am | 12:00-2:00"),
        (0, " | 60-90 | 60-90 minutes | 1-2 hours | 9:00 | 1.5 | 2 days | 25% | open | 9-11"),
        (0, "2 hours, with 10 minutes to read | 10:30-09:00 | 25:00-26:00"),
    ],
)
def test_durations_are_read_as_people_type_them(minutes, typed):
    assert {each: minutes_allowed(each) for each in typed.split("|")} == dict.fromkeys(
        typed.split("|"), minutes
    )
