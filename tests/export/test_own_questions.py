"""Question files and concept questions, as each site reads and marks them."""

import math
import re
from pathlib import Path

import pytest

from export.canvas_reader import read_canvas
from export.moodle_reader import read_moodle
from helpers.online_questions import write_questions
from mlgen.api.online import export_questions
from mlgen.families.bank import open_bank
from mlgen.questions.pools import find_pool

POOL = "bias-and-variance"


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_questions(tmp_path / "private")


def exported(system, *files, **options):
    out = Path("out.xml" if system == "moodle" else "out.zip")
    options = {"variants": 2, "seed": "1", "questions": [f"private/{x}" for x in files], **options}
    result = export_questions(system=system, out=out, name="Week", **options)
    read = read_moodle if system == "moodle" else read_canvas
    return read(out.read_bytes()), " ".join(result.notices)


def at(texts, *wanted):
    return [place for place, text in enumerate(texts) if any(each in text for each in wanted)]


def standard_error(text):
    n, sigma = re.search(r"makes \D*(\d+).*?deviation of \D*([\d.]+)", text).groups()
    return float(sigma) / math.sqrt(int(n))


def test_moodle_splits_off_essays_and_bonus_parts_and_keeps_their_numbers():
    questions, notices = exported("moodle", "mixed.md")
    assert [(each.name, each.type) for each in questions[1::2]] == [
        ("Delivery times 2 (a, c, d, e)", "cloze"),
        ("Delivery times 2 (b)", "essay"),
        ("Delivery times 2 (f)", "truefalse"),
    ]
    assert len({tuple(each.category) for each in questions}) == 3
    assert len({standard_error(each.text) for each in questions[1::2]}) == 1
    cloze, essay, bonus = questions[1::2]
    assert (essay.mark, bonus.score([0]), bonus.score([1])) == ("3", 1, 0)
    assert all(x in essay.for_grader for x in ("Variances add.", "names independence"))
    assert not any("Variances add." in x for x in (essay.text, cloze.text, cloze.solution))
    assert "<script>" not in essay.text
    assert "private" not in Path("out.xml").read_text("utf-8")
    assert re.search(r"essays[^.]*: private/mixed.md \(b\)", notices)
    assert re.search(r"no bonus[^.]*: private/mixed.md \(f\)", notices)


def test_a_moodle_cloze_marks_every_kind_of_answer():
    cloze = exported("moodle", "mixed.md")[0][0]
    _, single, several, word = cloze.fields
    code = "AB".index(re.search(r"\(([AB])\) This one", cloze.text)[1])
    ticks = at([each.text for each in several.alternatives], "Welch", "Fisher")
    assert cloze.score([standard_error(cloze.text), code, ticks, "Best first"]) == 1
    assert cloze.score([9, 1 - code, [0, 1, 2], "Adam"]) == pytest.approx(1 / 6)
    assert single.match(1 - code).feedback == "A plot is no mean."
    assert word.match("a*").credit == 1


def test_a_fixed_question_is_exported_once_as_moodles_own_type():
    files = ("proof.md", "speed.md", "search.md", "one.md", "ticks.md")
    (proof, speed, search, one, ticks), _ = exported("moodle", *files)
    assert [proof.type, speed.type, search.type, one.type, ticks.type] == [
        *("essay", "numerical", "shortanswer", "multichoice", "multichoice")
    ]
    assert "significant figures" not in proof.text
    assert [speed.score([each]) for each in (42.5, 42.6)] == [1, 0]
    assert [search.score([each]) for each in ("a*", "Adam")] == [1, 0]
    wrong, right = sorted(one.fields[0].alternatives, key=lambda each: each.credit)
    assert (wrong.feedback, "<img" in right.text) == (r"Not \(x\text{.}\)", True)
    primes = at([each.text for each in ticks.fields[0].alternatives], "two", "three", "five")
    assert [ticks.score([x]) for x in (primes, range(4))] == pytest.approx([1, 2 / 3])


@pytest.mark.parametrize("grouping", ["part", "answer"])
def test_canvas_has_a_type_for_every_kind_of_answer(grouping):
    quiz, notices = exported("canvas", "mixed.md", groups=grouping)
    number, essay, single, several, word, bonus = items = [each.items[1] for each in quiz.groups]
    assert [each.kind.removesuffix("_question") for each in items] == [
        *("numerical", "essay", "multiple_choice", "multiple_answers", "short_answer", "true_false")
    ]
    assert ([each.points for each in quiz.groups], quiz.points) == ([2, 3, 1, 2, 1, 0], 9)
    assert number.score(repr(standard_error(number.text))) == bonus.score(0) == 1
    assert "names independence" in essay.solution
    (code,) = at([text for text, _ in single.choices["response1"]], "def mean")
    assert (single.score(code), single.comments[1 - code]) == (1, "A plot is no mean.")
    ticks = at([text for text, _ in several.choices["response1"]], "Welch", "Fisher")
    assert [several.score(each) for each in (ticks, range(3))] == [1, 0.5]
    assert [word.score(each) for each in ("a*", "best first", "Adam")] == [1, 1, 0]
    assert [*quiz.files] == re.findall('src="([^"]+)"', number.text)
    assert re.search(r"worth 0[^.]*: private/mixed.md \(f\)", notices)


def test_canvas_keeps_out_of_an_exercises_menus_what_no_menu_can_hold():
    Path("private/two.md").write_text(
        "## Part a\nAdd.\n### Answer\n7.5\n## Part b\nWhy?\n## Part c\nHalve.\n### Answer\n3.25\n"
        '## Part d\nName both.\n### Answer\nFirst: "bias"\nSecond: "variance"\n'
    )
    groups = exported("canvas", "two.md", groups="exercise")[0].groups
    assert [(each.title[14:], each.points, each.items[0].kind[:5]) for each in groups] == [
        ("(a, c)", 2, "multi"),
        ("(b)", 1, "essay"),
        ("(d) 1", 0.5, "short"),
        ("(d) 2", 0.5, "short"),
    ]


def test_a_question_with_few_numbers_gives_those_it_has_and_says_so():
    questions, notices = exported("moodle", "few.md", variants=5)
    assert sorted(each.fields[0].alternatives[0].text for each in questions) == ["6:0", "8:0"]
    assert "private/few.md has enough for only 2 of the 5" in notices


@pytest.mark.parametrize("seed", "12")
def test_a_pools_kinds_share_no_idea_and_are_keyed_as_the_pool_says(seed):
    pool = find_pool(open_bank(), POOL)
    plain = [each for each in pool.statements if re.fullmatch(r"[\w ,.-]+", each.text)]
    groups = exported("canvas", pools=[POOL], variants=8, seed=seed)[0].groups
    ideas, keyed = [set() for _ in groups], []
    for held, item in ((x, item) for x, g in zip(ideas, groups, strict=True) for item in g.items):
        stated = item.choices.get("response1") or zip(
            item.text.split("[answer"), (menu[0][1] for menu in item.choices.values()), strict=False
        )
        for text, holds in stated:
            keyed += [each.holds == holds for each in plain if each.text in text]
            held |= {each.idea for each in plain if each.text in text}
        assert all(item.comments)
    assert len(keyed) > 20
    assert all(keyed)
    assert sum(map(len, ideas)) == len(set().union(*ideas))
    assert groups[-1].items[0].kind == "essay_question"
    types = {each.type for each in exported("moodle", pools=[POOL], seed=seed)[0]}
    assert types == {"multichoice", "cloze", "essay"}
