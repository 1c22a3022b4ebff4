"""What a family.toml or solver may say about slips, later givens and parts that are undefined."""

from itertools import islice

import pytest

from helpers.toy_bank import write_bank
from mlgen.families.family import Family
from mlgen.families.listing import Listing
from mlgen.families.practice_share import is_for_practice
from mlgen.families.single_exercise import solved_exercise, worded
from mlgen.families.variant import draw_variants, solve_variant
from mlgen.support.errors import GivenError

LATER = [
    ("family.py", "    second: Count\n", "    second: Count\n    factor: Count = 7\n"),
    ("family.py", "random.integer(1, 9))", "random.integer(1, 9), random.integer(3, 6))"),
    ("family.py", "7 * total", "g.factor * total"),
    ("family.toml", "points = 7", 'points = 7\nlater_givens = ["factor"]'),
    ("en.md", "Scale the total.", "Scale it by {{ given.factor }}."),
]


def toy(root, *edits, rewording=None):
    folder = write_bank(root, {"fruit/apples": {}}, low=1, high=9) / "fruit" / "apples"
    for name, old, new in edits:
        text = (folder / name).read_text()
        assert old in text
        (folder / name).write_text(text.replace(old, new))
    return Family(Listing(folder, rewording))


def some(family):
    return list(islice(draw_variants(family, "seed"), 40))


def test_a_slip_that_must_show_is_never_marked_right(tmp_path):
    slip = ("family.py", "2 * total", '(a + a if work.slip("first-only") else total) * 2')
    listed = ("family.toml", "points = 7", 'points = 7\nmust_show = ["first-only"]')
    hidden = [each.given for each in some(toy(tmp_path / "a", slip)) if each.hides("first-only")]
    assert hidden
    assert all(given.first == given.second for given in hidden)
    variants = some(toy(tmp_path / "b", slip, listed))
    assert all(each.given.first != each.given.second for each in variants)


def test_a_later_given_changes_neither_a_variants_digest_nor_its_share(tmp_path):
    before, after = toy(tmp_path / "a"), toy(tmp_path / "b", *LATER)
    for new in some(after):
        old = before.read_givens({"first": new.given.first, "second": new.given.second})
        assert solve_variant(before, old).given_key == new.given_key
        assert is_for_practice(before, old) == is_for_practice(after, new.given)


def test_an_older_rewording_takes_a_later_given_whose_default_is_an_empty_list(tmp_path):
    extra = ("family.py", "    second: Count\n", "    second: Count\n    more: list[Count] = []\n")
    listed = ("family.toml", "points = 7", 'points = 7\nlater_givens = ["more"]')
    reworded = toy(tmp_path / "b", extra, listed, rewording=toy(tmp_path / "a").folder)
    assert solved_exercise(reworded, {"first": 1, "second": 2}).parts
    with pytest.raises(GivenError, match="'more' is not in the wording"):
        solved_exercise(reworded, {"first": 1, "second": 2, "more": [3]})


def test_an_older_rewording_keeps_the_question_that_it_words(tmp_path):
    older = toy(tmp_path / "a").folder
    assert {each.given.factor for each in some(toy(tmp_path / "b", *LATER))} == {3, 4, 5, 6}
    reworded = toy(tmp_path / "c", *LATER, rewording=older)
    assert {each.given.factor for each in some(reworded)} == {7}
    assert worded(some(reworded)[0], ["names"], "en").parts[2].prompt == "Scale the total."
    with pytest.raises(GivenError, match="'factor' is not in the wording"):
        solved_exercise(reworded, {"first": 1, "second": 2, "factor": 3})


def test_an_undefined_part_is_left_out_with_its_reason_and_never_drawn(tmp_path):
    leave = '    work.leave_out("double", "tie") if a == b else work.ask("double"'
    family = toy(
        tmp_path,
        ("family.py", '    work.ask("double"', leave),
        ("en.md", "## steps", "double.tie: the counts are equal.\n\n## steps"),
    )
    exercise = solved_exercise(family, {"first": 2, "second": 2})
    assert [(part.label, part.name) for part in exercise.parts] == [("a", "total"), ("b", "scaled")]
    assert exercise.statement.endswith("One part is left out: the counts are equal.")
    assert {len(variant.blanks) for variant in some(family)} == {3}
