"""Mending a question file, a wording or a pool after the papers are made."""

import shutil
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
    papers,
    points,
    refusal,
    run,
    table,
)
from helpers.editing import codes, edit, exercises, marks, options, write
from helpers.toy_bank import write_bank
from mlgen.questions import mending

pytestmark = pytest.mark.usefixtures("toys", "blank_pages")

QUESTION = """A shop in {{ town }} sells {{ n }} pens and recieves 3 more.

## Numbers
n = 100 to 900
town = one of Yorck, Yorck Minster

## Part a (2 points)
How many has it then?
### Answer
total = n + 4

## Part b
Which writes?
### Answer
- [x] a pen
- [ ] a cup
- [ ] a dor
- [ ] a hat
"""
POOL = 'title = "Pens"\ntopics = ["pens"]\n' + "".join(
    f'[[statements]]\nidea = "{idea}"\nholds = {holds}\ntext = "A {idea} {verb} realy blue."\n'
    f'why = "Look at the {idea}: {holds}."\n'
    for idea in ("pen", "cup", "hat", "door", "fox", "owl", "bag")
    for holds, verb in (("true", "is"), ("false", "is not"))
)
POOL += '[[prompts]]\ntext = "Why is it realy blue?"\nanswer = "Ink."\nrubric = ["ink"]\n'


@pytest.fixture
def made():
    write("q.md", QUESTION)
    write("e.toml", '[[exercise]]\nfile = "q.md"\n[[exercise]]\nfamily = "apples"')
    homework("e.toml")


def test_a_typo_is_mended_with_update_and_everyone_keeps_numbers_and_options(made):
    numbers, order, before = [each[0]["n"] for each in givens().values()], options(), codes()
    edit("q.md", "recieves", "receives", "Yorck", "York", "a dor", "a door")
    edit("q.md", "- [x] a pen\n- [ ] a cup", "- [ ] a cup\n- [x] a pen")
    assert "q.md has changed" in homework("e.toml", runner=refusal)
    said = homework("e.toml --update")
    assert "Exercise 1 (q.md) is reworded on 3" in said
    assert "new key" not in said
    assert [each[0]["n"] for each in givens().values()] == numbers
    assert options() == [[each.replace("dor", "door") for each in own] for own in order]
    assert all("receives" in e["statement"] and "Yorck" not in e["statement"] for e in exercises())
    assert not {*before} & {*codes()}
    assert "3 reused" in homework("e.toml")


def test_options_keep_their_order_for_a_student_whose_id_has_changed(made):
    order, renumbered = options(), {f"9{key}": name for key, name in CLASS.items()}
    homework("e.toml", renumbered)
    edit("q.md", "recieves", "receives")
    homework("e.toml --update", renumbered)
    assert options() == order


def test_a_mended_key_keeps_the_codes_and_leaves_marks_to_be_run_again(made):
    before, right = codes(), {"1a": givens()["001"][0]["n"] + 3}
    assert marks(right) == 0
    edit("q.md", "n + 4", "n + 6 / 2")
    said = homework("e.toml --update")
    assert "new key for 1a" in said
    assert "mlgen grade" in said
    assert "printing" not in said
    assert codes() == before
    assert not Path("hw/marks").exists()
    assert marks(right) == 2


def test_an_earlier_printing_is_marked_by_a_key_that_was_mended_with_its_text(made):
    held, right = codes()[0], {"1a": givens()["001"][0]["n"] + 3}
    edit("q.md", "n + 4", "n + 3", "recieves", "receives", "Yorck", "York")
    assert "earlier printing of exercise 1 are marked by the new key" in homework("e.toml --update")
    assert marks(right | {"paper": held}) == 2


def test_the_way_back_that_the_notice_gives_restores_the_earlier_printings_key(made):
    held, right = codes()[0], {"1a": givens()["001"][0]["n"] + 4}
    for content, flags in (("n + 5", "--update"), (None, "--update"), ("n + 5", "--redraw 1")):
        write("q.md", QUESTION.replace("n + 4", content).replace("3", "5") if content else QUESTION)
        homework(f"e.toml {flags}")
    assert marks(right | {"paper": held}) == 2


def test_a_printing_that_a_mended_key_cannot_reach_is_named(made):
    held = codes()[0]
    homework("e.toml --redraw 2")
    edit("q.md", "n + 4", "n + 3")
    assert f"keep the old key for 1a: {held}" in homework("e.toml --update")


def test_an_edit_that_makes_another_question_is_refused_with_its_cause(made):
    before = files()
    for old, new, cause in (
        ("100 to 900", "1000 to 9000", "which it no longer draws"),
        ("n = 100 to 900", "n = 100 to 900\nm = 1 to 5", "it now draws m"),
        ("n = 100 to 900", "n = 100 to 900\nrequire n < 0", "fails the condition on line 5"),
        ("- [ ] a hat", "- [ ] a hat\n## Part c\nWhy?", "parts have gone from 2 to 3"),
        ("total = n + 4", "total = n + 4\ntwice = 2 * n", "boxes of part (a) have gone from 1"),
        ("- [ ] a hat", "", "options of part (b) have gone from 4 to 3"),
    ):
        write("q.md", QUESTION.replace(old, new))
        said = homework("e.toml --update", runner=refusal)
        assert cause in said
        assert "--redraw 1" in said
    assert files() == before
    homework("e.toml --redraw 1")
    assert {*map(len, options())} == {3}


def test_changed_points_are_told_and_shared_out_again(made):
    edit("e.toml", "[[exercise]]\nfile", "total_points = 20\n[[exercise]]\nfile")
    homework("e.toml --update")
    edit("q.md", "(2 points)", "(12 points)")
    assert "(q.md) is now worth 13 points, not 6" in homework("e.toml --update")
    assert points(papers()["002"]) == [[12, 1], [1, 2, 4]]


def test_a_student_who_returns_or_joins_late_gets_the_mended_question(made):
    numbers = givens()
    homework("e.toml", {"001": CLASS["001"]})
    edit("q.md", "recieves", "receives")
    homework("e.toml --update", {"001": CLASS["001"]})
    Path("q.md").unlink()
    assert "q.md is gone" in homework("e.toml --update", CLASS | {"004": "Dana Levi"})
    assert [e["statement"].count("receives") for e in exercises()] == [1] * 4
    assert numbers.items() < givens().items()
    assert "name the exam file too" in homework("--update")


def test_a_folder_gives_all_its_files_or_a_pick_that_lasts():
    for name in ("all/1", "all/2", "all/README", *(f"my pool/{n}" for n in range(6))):
        write(f"course/{name}.md", f"Explain {name}.")
    write(
        "course/e.toml",
        "versions = 2\n[[section]]\ntitle = 'One'\n[[section.exercise]]\nfolder = 'all'\n"
        "[[section.exercise]]\nfolder = '.\\my pool\\'\npick = 2",
    )
    run("exam course/e.toml --out ex")
    first = families("ex")
    assert first[:2] == ["all/1.md", "all/2.md"]
    assert len(first) == 4
    write("course/all/3.md", "Explain more.")
    write("course/my pool/9.md", "Explain more.")
    assert "all/3.md is not on these papers" in run("exam course/e.toml --out ex")
    Path("course", first[3]).unlink()
    run("exam course/e.toml --out ex --update")
    assert "all/3.md" in families("ex")
    assert len(families("ex")) == 5
    assert {*first} - {*families("ex")} == {first[3]}


def test_spares_redraws_and_avoided_folders_take_question_files(made):
    def drawn(folder):
        return {str(each[0]) for each in givens(folder).values()}

    homework("e.toml --avoid hw --spares 1 --lang bn --large-print", out="next")
    first = drawn("next")
    homework("e.toml --redraw 1 --lang bn", out="next")
    assert len(drawn("hw") | first | drawn("next")) == 3 + 4 + 4


def test_the_api_takes_a_file_and_sees_it_edited():
    write("q.md", QUESTION)
    mlgen.make_exam(exercise=[{"file": Path("q.md")}], out="ex", versions=2)
    edit("q.md", "recieves", "receives")
    mlgen.make_exam(exercise=[{"file": "q.md"}], out="ex", update=True)
    assert ["receives" in each["statement"] for each in exercises(folder="ex")] == [True] * 2


@pytest.mark.parametrize("fault", [("n + 4", "m + 4"), ("100 to 900", "1 to 1")])
def test_a_fault_in_a_file_leaves_no_folder(fault):
    write("q.md", QUESTION.replace(*fault))
    write("e.toml", '[[exercise]]\nfile = "q.md"')
    assert "q.md" in homework("e.toml", out="new/hw", runner=refusal)
    assert not Path("new").exists()


@pytest.mark.parametrize("style", ["worked", "choice"])
@pytest.mark.parametrize("is_rewording", [False, True])
def test_an_own_wording_is_mended_with_update(style, is_rewording):
    name = "apples" if is_rewording else "figs"
    folder = write_bank(Path("mine"), {f"fruit/{name}": {}}) / "fruit" / name
    for each in ("family.py", "family.toml") if is_rewording else ():
        (folder / each).unlink()
    command = f"exam --out ex --versions 2 --families {name} --format {style} --bank mine"
    run(command)
    before = givens("ex"), options("ex"), codes("ex")
    edit(folder / "en.md", "Add the two", "Add both")
    assert f"wording of {name} has changed" in run(command)
    assert "reworded" not in run(f"{command} --update")
    assert codes("ex") == before[2]
    assert "Add both" in str(exercises(folder="ex"))
    edit(folder / "en.md", "Find the total", "Find the sum")
    assert "is reworded on 2" in run(f"{command} --update")
    assert (givens("ex"), options("ex")) == before[:2]
    if is_rewording:
        assert "keep your own wording" in run("exam --out ex --update")
    assert [e["parts"][0]["prompt"] for e in exercises(folder="ex")] == ["Find the sum."] * 2


def test_leaving_out_a_part_keeps_the_options_of_the_others():
    write("e.toml", 'format = "choice"\n[[exercise]]\nfamily = "apples"\n')
    homework("e.toml")
    before = [each["parts"][2]["blanks"] for each in exercises()]
    edit("e.toml", '"apples"\n', '"apples"\nomit = "a"')
    homework("e.toml --update")
    assert [each["parts"][1]["blanks"] for each in exercises()] == before


def test_update_leaves_alone_what_another_release_has_reworded(toys, monkeypatch):
    homework()
    marks({"1a": 1})
    before = papers()
    toys(verb="sells")
    monkeypatch.setattr(mending, "__version__", "99")
    assert "word" not in homework("--due Friday --update")
    assert papers() == before
    assert table("hw/marks/gradebook.csv")


def test_a_folder_that_stores_no_editions_keeps_its_codes_and_marks():
    write_bank(Path("mine"), {"fruit/figs": {}})
    homework("--families figs,apples --bank mine")
    stored = Path("hw/manifest.json").read_text("utf-8")
    for slot in manifest()["slots"]:
        stored = stored.replace(f',"edition":"{slot["edition"]}"', "")
    write("hw/manifest.json", stored)
    marks({"1a": 1})
    before = codes(), exercises(), exercises(1)
    assert "word" not in homework("--update --bank mine")
    assert (codes(), exercises(), exercises(1)) == before
    assert table("hw/marks/gradebook.csv")


@pytest.fixture
def pool():
    write("mine/concepts/pens.toml", POOL)
    kinds = ("single-choice", "true-false", "short-answer")
    write("e.toml", "".join(f'[[exercise]]\npools = "pens"\nkind = "{each}"\n' for each in kinds))
    homework("e.toml --bank mine")
    return Path("mine/concepts/pens.toml")


def test_a_mended_pool_keeps_each_papers_statements_in_their_order(pool):
    before = [exercises(number) for number in range(3)]
    head, *entries = POOL.replace("realy", "really").split("[[")
    write(pool, "[[".join([head, *reversed(entries)]))
    assert "wording of pens has changed" in homework("e.toml --bank mine")
    assert "Exercise 3 (pens) is reworded" in homework("e.toml --bank mine --update")
    assert str([exercises(number) for number in range(3)]) == str(before).replace("realy", "really")


def test_a_pools_key_is_mended_only_where_the_question_still_stands(pool):
    before = codes(), [part["answer"] for part in exercises(1)[0]["parts"]]
    write(
        pool, POOL.replace("= true", "= ?").replace("= false", "= true").replace("= ?", "= false")
    )
    assert "would have 3 true statements" in homework("e.toml --bank mine --update", runner=refusal)
    assert "new key for 2a, 2b, 2c" in homework("e.toml --bank mine --update --redraw 1")
    assert [not part["answer"] for part in exercises(1)[0]["parts"]] == before[1]
    write(pool, POOL.replace("realy", "really"))
    assert "cannot tell" in homework("e.toml --bank mine --update", runner=refusal)


def test_a_reprint_and_marking_need_no_source(made):
    shutil.rmtree("hw/keys")
    Path("q.md").unlink()
    run("key hw")
    assert len([*Path("hw/keys").iterdir()]) == 3
    assert marks({"1a": givens()["001"][0]["n"] + 4}) == 2
