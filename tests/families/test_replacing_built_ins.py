"""An own family or pool with the id of a built-in one."""

import json
import shutil
from pathlib import Path

import pytest

import mlgen
from helpers.command_line import CLASS, homework, invoke, manifest, papers, refusal, run
from helpers.toy_bank import write_bank
from mlgen.support.locations import BUILT_IN_BANK

NOTICE = "takes the place of the built-in apples"
WITH_NEWCOMER = CLASS | {"004": "Dara Novak"}
POOL = sorted(BUILT_IN_BANK.glob("concepts/*.toml"))[0]


@pytest.fixture
def own(toys):
    """It scales by 11, where the built-in family scales by 7, and asks the same parts."""
    return write_bank(Path("own"), {"orchard/apples": {"factor": 11}})


def factors(folder="hw"):
    exercises = [paper["exercises"][0] for paper in papers(folder).values()]
    return {each["parts"][2]["answer"] / each["parts"][0]["answer"] for each in exercises}


@pytest.mark.parametrize(
    "command",
    [
        "list --json",
        "list --concepts --json",
        "show apples --json",
        "solve apples --given given.json --json",
        "catalogue --families apples,pears",
        "exam --families apples --out exam",
        "homework --families apples --students 2 --out hw",
        "practice --families apples --variants 1",
        "export moodle --families apples --variants 1 --name x --out x.xml",
        "check apples --variants 1",
    ],
)
def test_each_command_says_so_once_on_standard_error(own, command):
    Path("given.json").write_text('{"first": 1, "second": 2}')
    result = invoke(f"{command} --bank own")
    assert (result.stderr.count(NOTICE), result.stdout.count(NOTICE)) == (1, 0)
    assert result.exit_code == command.startswith("check")  # a toy family has no oracle
    if "--json" in command:
        json.loads(result.stdout)


def test_the_own_family_is_used_under_its_own_topic(own, capsys):
    solved = mlgen.solve_exercise("apples", {"first": 1, "second": 2}, bank=own)
    assert solved.parts[2].answer == 33
    assert [each.id for each in mlgen.list_families("orchard", bank=own)] == ["apples"]
    assert [each.id for each in mlgen.list_families("fruit", bank=own)] == ["pears", "plums"]
    assert capsys.readouterr().err.count(NOTICE) == 1


def test_new_starts_a_family_with_a_built_in_id_but_does_not_reword_it(toys):
    assert NOTICE in invoke("new mine/apples --bank own").stderr
    assert "Edit it instead" in refusal("new apples --reword --lang bn --bank own")


@pytest.mark.parametrize("banks", [["own", "words"], ["words", "own"]])
def test_a_rewording_rewords_the_family_that_is_used(own, banks):
    wording = Path(run("new apples --reword --bank words").split()[1].rstrip("."))
    wording.write_text(wording.read_text().replace("Counting", "Tallying"))
    solved = mlgen.solve_exercise("apples", {"first": 1, "second": 2}, bank=banks)
    assert (solved.title, solved.parts[2].answer) == ("Tallying apples", 33)


def follow_through(flags):
    Path("answers.csv").write_text(f"id,1a,1b,1c\n001,50001,100002,{50001 * min(factors()):.0f}\n")
    command = "grade hw --responses answers.csv --trust --json --no-feedback --no-report"
    result = invoke(f"{command} {flags}")
    return json.loads(result.stdout)[0]["parts"][2]["blanks"][0]["verdict"], result.stderr


def test_papers_of_an_own_family_never_get_the_built_in_one(own):
    homework("--families apples --bank own")
    assert (factors(), manifest()["own"]) == ({11}, ["apples"])
    for complaint in (
        homework("--families apples", WITH_NEWCOMER, runner=refusal),
        homework("--families apples --redraw 1", runner=refusal),
        refusal("key hw --recompute"),
    ):
        assert "made with your own apples. Add its --bank" in complaint
    verdict, notices = follow_through("")
    assert (verdict, "add --bank" in notices) == ("review", True)
    verdict, notices = follow_through("--bank own")
    assert (verdict, notices.count(NOTICE)) == ("follow-through", 1)
    assert run("key hw --recompute --bank own").count(NOTICE) == 1
    homework("--families apples --bank own --jobs 2", WITH_NEWCOMER)
    assert factors() == {11}


def test_papers_of_a_built_in_family_keep_it(own):
    homework("--families apples")
    not_used = "is not used, as these papers were made with the built-in apples"
    assert not_used in homework("--families apples --bank own --jobs 2", WITH_NEWCOMER)
    assert not_used in run("key hw --recompute --bank own")
    verdict, notices = follow_through("--bank own")
    assert (factors(), verdict, not_used in notices) == ({7}, "follow-through", True)
    assert NOTICE in homework("--families apples --bank own --force")
    assert factors() == {11}


def test_papers_keep_an_own_family_when_a_namesake_is_built_in_later(own, toys):
    toys(families={"fruit/pears": {}})
    assert NOTICE not in homework("--families apples --bank own")
    toys()
    assert NOTICE in homework("--families apples --bank own", WITH_NEWCOMER)
    assert factors() == {11}


def test_an_own_pool_takes_the_place_of_a_pool_or_a_family():
    Path("own/concepts").mkdir(parents=True)
    for name in (POOL.name, "cuped.toml"):
        rest = POOL.read_text("utf-8").partition("title = ")[2].partition("\n")[2]
        Path("own/concepts", name).write_text(f'title = "Mine"\n{rest}', "utf-8")
    Path("exam.toml").write_text(f'[[exercise]]\npools = "{POOL.stem}"\n')
    assert run("exam exam.toml --bank own --out exam").count("takes the place") == 2
    assert papers("exam")["A"]["exercises"][0]["title"] == "Mine"
    assert "made with your own" in refusal("exam exam.toml --out exam --versions 2")
    assert "no family 'cuped'" in refusal("show cuped --bank own")
    shutil.copytree("own", "second")
    assert "have the same id" in refusal("list --bank own --bank second")
