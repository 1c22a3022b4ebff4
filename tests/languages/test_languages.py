import json
import re
import shutil
import string
from pathlib import Path

import pytest

from helpers.command_line import invoke, papers, refusal, run, text
from mlgen import draw_exercise
from mlgen.checks.translation import wording_faults
from mlgen.families.bank import open_bank
from mlgen.families.listing import Listing
from mlgen.languages import languages, load_language
from mlgen.support.locations import BUILT_IN_BANK

REFERENCE = json.loads(
    (Path(__file__).parents[1] / "families/reference/worked-examples.json").read_bytes()
)
TRANSLATED = [each.id for each in open_bank() if "bn" in each.wordings]
ROSTER = "id,name,Language\n1,Ada,{}\n2,রহিম,বাংলা\n3,Chen,\n4,Dara,Klingon\n"
HOMEWORK = "homework --roster class.csv --families cohen-kappa,dropout --seed 1"


def numbers(exercise):
    """All of an exercise that no language may change."""
    parts = [
        (
            part["answer"],
            part["tolerance"],
            [slip["answer"] for slip in part["slips"]],
            [
                option.get("number")
                for blank in part["blanks"]
                for option in blank.get("options", [])
            ],
        )
        for part in exercise["parts"]
    ]
    return exercise["given"], parts


def test_every_family_with_reference_cases_is_translated():
    assert set(TRANSLATED) >= {case["family"] for case in REFERENCE}
    assert len(TRANSLATED) >= 63


@pytest.mark.parametrize("language", languages(), ids=lambda each: each.code)
def test_a_language_has_every_phrase_with_the_same_places(language):
    def places(phrases):
        return {
            name: {field for _, field, _, _ in string.Formatter().parse(phrase) if field}
            for name, phrase in phrases.items()
            if not name.endswith("_one")
        }

    assert places(language.phrases) == places(load_language("en").phrases)
    assert (len(language.numerals), len(language.letters)) == (10, 26)


def test_prose_has_bengali_digits_and_formulas_western_ones():
    exercise = draw_exercise("cohen-kappa", 1, lang="Bengali")
    assert "১০০টি" in exercise.statement
    assert "$a = 20$" in exercise.statement
    assert not re.search("[0-9]", exercise.lesson)


@pytest.mark.parametrize("style", ["worked", "choice", "quick"])
def test_a_mixed_class_has_the_numbers_of_an_english_one(style):
    Path("class.csv").write_text(ROSTER.format("bn-BD"), "utf-8")
    output = run(f"{HOMEWORK} --count 2 --format {style} --out mixed")
    assert "Bengali wording: dropout" in output
    assert "no papers in 'Klingon'" in output
    Path("class.csv").write_text("id,name\n1,Ada\n2,রহিম\n3,Chen\n4,Dara\n", "utf-8")
    run(f"{HOMEWORK} --count 2 --format {style} --out english")
    mixed, english = papers("mixed"), papers("english")
    assert [each.get("language") for each in mixed.values()] == ["bn", "bn", "en", "en"]
    for student, paper in mixed.items():
        assert [*map(numbers, paper["exercises"])] == [*map(numbers, english[student]["exercises"])]


def test_a_student_changes_language_keeps_their_numbers_and_gets_feedback_in_it():
    Path("class.csv").write_text(ROSTER.format("English"), "utf-8")
    run(f"{HOMEWORK} --out hw")
    before = papers()["1"]["exercises"]
    Path("class.csv").write_text(ROSTER.format("bn"), "utf-8")
    assert "1 rendered, 3 reused" in run(f"{HOMEWORK} --out hw")
    after = papers()["1"]["exercises"]
    assert [*map(numbers, after)] == [*map(numbers, before)]
    assert [each.get("language") for each in after] == ["bn", None]
    assert "(ক)" in text("hw/papers/1_Ada.pdf")
    typed = load_language("bn").digits(str(after[0]["parts"][0]["answer"]))
    Path("answers.csv").write_text(f"id,১ক,১(খ)\n1,{typed},০.৫\n", "utf-8")
    (marks,) = json.loads(invoke("grade hw --responses answers.csv --json").stdout)
    assert (marks["points"], marks["parts"][1]["slip"]) == (1, "assumed-half")
    assert "You wrote" not in text("hw/marks/feedback/1_Ada.pdf")


def test_an_unknown_language_is_refused_with_those_that_there_are():
    assert "bn (Bengali)" in refusal("exam --topics stats --lang fr")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("given.only_first_positive", "given.both_positive", "lacks .*given.only_first_positive"),
        ("step.kappa > 0.6", "step.kappa > 0.8", r"lacks if step.kappa>0.6"),
        ("$1 - p_e$", "$1 - p_o$", r"'slips: divided-by-chance' lacks \$1-p_e\$"),
        ("০.৬", "০.৭", "'lesson' lacks 0.6"),
        ("০.৬-এর", "0.6-এর", "write 0.6 as ০.৬"),
        ("chance_negative:", "negative:", "lacks 'steps: chance_negative'"),
        ("## quick\n", "## quick\n{{ step.kappa }} ", "uses step.kappa"),
    ],
)
def test_a_translation_that_strays_is_caught(old, new, complaint):
    folder = Path(shutil.copytree(BUILT_IN_BANK / "stats/cohen_kappa", "stats/copy"))
    (folder / "bn.md").write_text((folder / "bn.md").read_text("utf-8").replace(old, new), "utf-8")
    assert re.search(f"bn.md.*{complaint}", "\n".join(wording_faults(Listing(folder))))
