import sys

import pytest

from helpers.toy_bank import write_bank
from mlgen.families.bank import open_bank
from mutants import mutants_of
from mutation import mutate_family

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="no timer of processor time")

ORACLE = """
def expected(g):
    total = g.first + g.second
    return {{"total": total, "double": 2 * total, "scaled": {factor} * total}}


def invariants(g, step):
    return {{}}
"""


def tally_of(tmp_path, more_solving="", oracle_factor=7, examples=""):
    folder = write_bank(tmp_path, {"fruit/apples": {}}) / "fruit" / "apples"
    with (folder / "family.py").open("a") as file:
        file.write(more_solving)
    (folder / "oracle.py").write_text(ORACLE.format(factor=oracle_factor))
    if examples:
        (folder / "examples.toml").write_text(examples)
    return mutate_family(open_bank([tmp_path]).find("apples"), variants=3)


def test_only_what_solves_is_changed(tmp_path):
    (path := tmp_path / "family.py").write_text(
        "LIMIT = 5\n"
        "def draw(random): return 1 + helper(2)\n"
        "def helper(x): return -x < LIMIT\n"
        "def plot(x): return x * 3\n"
        "def solve(g, work):\n"
        "    work.require(g > 4, 'small')\n"
        "    work.figure('plot', lambda: plot(g))\n"
        "    work.ask('a', work.step('a', 'a', helper(g) / g, fraction=True), points=2)\n"
    )
    assert [each.change for each in mutants_of(path)] == [
        "5  ->  6",
        "-x < LIMIT  ->  -x > LIMIT",
        "-x < LIMIT  ->  -x <= LIMIT",
        "-x  ->  x",
        "helper(g) / g  ->  helper(g) * g",
    ]


def test_a_change_that_no_check_sees_survives(tmp_path):
    tally = tally_of(tmp_path, '    work.fact("third", 3)\n    unused = 4\n')
    assert (tally.caught, tally.unseen, tally.share) == ({"oracle": 5}, 1, 5 / 6)
    [survivor] = tally.survivors
    assert survivor.endswith("apples/family.py:20:24: 3  ->  4: alters fact 'third'")


def test_a_check_that_always_complains_catches_nothing(tmp_path):
    assert "oracle" not in tally_of(tmp_path, oracle_factor=9).caught


def test_an_endless_loop_is_stopped(tmp_path):
    tally = tally_of(tmp_path, "    while False:\n        pass\n")
    assert tally.caught == {"oracle": 5, "time limit": 1}


def test_examples_reach_what_no_draw_does(tmp_path):
    rare = '    work.fact("lone", False if g.second else True)\n'
    example = "[[example]]\nname = 'lone'\ngiven = { first = 3, second = 0 }\n"
    assert tally_of(tmp_path / "without", rare).unseen == 1
    assert tally_of(tmp_path / "with", rare, examples=example).unseen == 0
