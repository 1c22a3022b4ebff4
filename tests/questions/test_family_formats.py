import json
from pathlib import Path

import pytest
from msgspec.structs import replace

import mlgen
from helpers.command_line import families, homework, papers, refusal, run
from helpers.toy_bank import write_bank
from mlgen.checks import kinds
from mlgen.families.bank import open_bank
from mlgen.families.family import load_family
from mlgen.families.kind_files import KindFile, Text, filled_text, read_kind_file
from mlgen.questions.quick import Quick
from mlgen.questions.registry import NEEDED_FILES

pytestmark = pytest.mark.usefixtures("blank_pages")
ASKED = 'text.en = """Is {{ given.first }}\n  what Ada {{ story.opening }}?"""'


class Asked(KindFile, frozen=True):
    text: Text


@pytest.fixture
def own(monkeypatch):
    """A bank in which a quick question needs a file, which only apples has, and even numbers."""
    usual = Quick.compose

    def compose(self, composer):
        exercise, listing = usual(self, composer), open_bank([Path("own")]).find("apples")
        text = read_kind_file(listing, "quick.toml", Asked).text
        return replace(
            exercise, statement=filled_text(text, composer.wording, listing, "quick.toml")
        )

    monkeypatch.setitem(NEEDED_FILES, "quick", "quick.toml")
    monkeypatch.setattr(Quick, "compose", compose)
    monkeypatch.setattr(Quick, "can_ask", lambda _, variant, slot: variant.given.first % 2 == 0)
    with write_bank(Path("own")).joinpath("fruit/plums/family.toml").open("a") as file:
        file.write('lacks = ["choice"]')
    (path := Path("own/fruit/apples/quick.toml")).write_text(ASKED)
    return path


def test_a_family_has_a_format_by_its_file_or_unless_it_lacks_it(own):
    listed = json.loads(run("list --topics fruit --bank own --json"))
    found = [[name for name in ("choice", "quick") if name in each["formats"]] for each in listed]
    assert found == [["choice", "quick"], ["choice"], []]


def test_a_topic_passes_over_families_that_lack_the_format(own):
    homework("--topics fruit --bank own --format choice")
    assert families("hw") == ["apples", "pears"]
    export = "export moodle --bank own --variants 1 --format quick --out q.xml --topics"
    assert "Exercises: apples\n" in run(f"{export} fruit")
    assert "No family of tools has questions in the format 'quick'" in refusal(f"{export} tools")


@pytest.mark.parametrize(
    "command",
    [
        "exam --families apples,plums --count 1",
        "exam exam.toml",
        "practice --families plums",
        "show plums",
        "catalogue --families plums",
    ],
)
def test_a_named_family_that_lacks_the_format_is_refused(own, command):
    Path("exam.toml").write_text('[[exercise]]\nfamily = "plums"')
    said = refusal(f"{command} --bank own --format choice")
    assert "plums has no questions in the format 'choice'" in said


def test_show_lists_the_options_of_multiple_choice():
    shown = run("show cohen-kappa --format choice --seed 1")
    options = mlgen.draw_exercise("cohen-kappa", 1, format="choice").parts[0].blanks[0].options
    assert "; ".join(f"({each.value}) {each.text}" for each in options) in shown


def test_a_kinds_file_is_filled_in_and_an_edit_is_applied_by_update(own):
    homework(flags := "--families apples --count 4 --bank own --format quick")
    exercises = papers()["001"]["exercises"]
    assert [each["given"]["first"] % 2 for each in exercises] == [0] * 4
    first = f"{exercises[0]['given']['first']:,}".replace(",", "\N{NO-BREAK SPACE}")
    assert exercises[0]["statement"] == f"Is {first} what Ada buys?"
    own.write_text(ASKED.replace("Ada", "Ben"))
    homework(f"{flags} --update")
    assert papers()["001"]["exercises"][0]["statement"] == f"Is {first} what Ben buys?"


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [("first", "frist", "no given, step, fact or story phrase 'frist'"), (".en", ".bn", "in 'en'")],
)
def test_a_fault_in_a_kinds_file_names_it(own, old, new, problem):
    own.write_text(ASKED.replace(old, new))
    with pytest.raises(mlgen.MlgenError, match=rf"quick\.toml, in “Is .*{problem}"):
        mlgen.draw_exercise("apples", 1, format="quick", bank="own")


def test_a_kinds_check_runs_on_a_share_of_the_variants_of_families_that_have_it(own, monkeypatch):
    check = kinds.KindCheck("quick", lambda _, seeds: [("wrong", each) for each in seeds])
    monkeypatch.setattr(kinds, "CHECKS", [check])
    apples, pears = (load_family(open_bank([Path("own")]).find(x)) for x in ("apples", "pears"))
    assert [*kinds.kind_faults(apples, 20)] == [("quick", "wrong", "0"), ("quick", "wrong", "10")]
    assert [*kinds.kind_faults(pears, 20)] == []
