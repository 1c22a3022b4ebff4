"""An exam file's own story, prompts and added parts."""

import re
import tomllib
from pathlib import Path

import pytest

from helpers.command_line import givens, homework, papers, points, refusal, run, text
from helpers.editing import codes, edit, exercises, marks, options, write

CUPED = '[[exercise]]\nfamily = "cuped"\n'
STORY = """story.name = "tutoring"
story.opening = 'A clinic pays $3 or $70 to test {{ person }}. $Y$ is a score, and $X$ was one.'
story.units = "patients"
"""
EXTRA = """Think about the {{ given.first }} apples.

## Part a (2 points)
Why add?
### Solution
Because $n = {{ given.first }}$ is only some.

## Part b
What is six times seven?
### Answer
product = 6 * 7

## Part c
Which is a fruit?
### Answer
- [x] fig
- [ ] nail
- [ ] gem
"""
APPLES = """[[exercise]]
family = "apples"
story = "picks, at dawn,"
prompts = { b = "Take twice the total, counting the first {{ given.first }}." }
add = "extra.md"
"""


def attempt(content, flags="", runner=run):
    write("e.toml", content)
    return homework(f"e.toml {flags}", runner=runner)


def test_a_story_is_printed_on_every_paper_with_the_numbers_of_the_one_it_replaces():
    write("extra.md", "Would {{ given.sample_size }} {{ story.units }} agree?")
    write("e.toml", CUPED + STORY + 'add = "extra.md"')
    run("exam e.toml --out ex")
    [exercise], printed = exercises(folder="ex"), text("ex/exam.pdf")
    assert exercise["story"]["name"] == "tutoring"
    assert "A clinic pays $3 or $70" in printed
    assert "patients agree?" in printed
    assert "pupil" not in printed + text("ex/key.pdf")


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ('story = "A clinic tests a drug."', "story.units = 'customers'"),
        (STORY + 'story.unit = "x"', "has no phrase 'unit'"),
        ('story = "tutorng"', "Did you mean 'tutoring'"),
        ('prompts.d = "How many fewer?"', "needs $n = {{ given.sample_size }}$"),
        (
            'prompts.d = "Of {{ given.sample_size }} folk, how many fewer?"',
            "changes with the story",
        ),
        ('prompts.a = "Find it for the pupils."', 'Add story = "tutoring"'),
        ('prompts.a = "{{ given.covarience }}"', "Did you mean 'covariance'"),
        ('prompts.a = "{{ given.covariance"', "prompts.theta for cuped"),
        ('prompts.a = "{{ person.__class__.__mro__ }}"', "unsafe"),
        (r"prompts.a = 'Find \theta.'", "outside a formula"),
        ('prompts.a = " "', "is empty"),
        ('prompts.z = "Why?"', "no part 'z'"),
        ('prompts.a = "Why?"\nomit = "a"', "both 'omit' and 'prompts'"),
        ('story = "spend"\ntopics = "stats"', "a single family"),
        ('add = "lost.md"', "none called lost.md"),
        ('add = "drawn.md"', "has fixed answers"),
    ],
)
def test_a_replacement_that_could_spoil_the_question_is_refused(lines, said):
    write("drawn.md", "Double {{ n }}.\n## Numbers\nn = 1 to 99\n## Answer\n2 * n")
    assert said in attempt(CUPED + lines, runner=refusal)
    assert not Path("hw").exists()


def test_a_phrase_that_is_a_list_keeps_its_length():
    shown = run("show resampling --wording --seed 1")
    shorter = re.sub("story.names = .*", "story.names = 'Cat, Dog'", shown)
    assert "must list 3 things" in attempt(shorter, runner=refusal)


@pytest.mark.usefixtures("blank_pages")
def test_what_show_prints_can_be_set_as_it_is():
    shown = run("show cohen-kappa --wording --seed 1")
    story = tomllib.loads(shown)["exercise"][0]["story"]["name"]
    attempt(f'[[exercise]]\nfamily = "cohen-kappa"\nstory = "{story}"')
    before = exercises()
    assert "reworded" not in attempt(shown, "--update")
    assert exercises() == before
    assert "{{ given.both_positive }}" in shown


@pytest.mark.usefixtures("blank_pages")
def test_papers_with_the_numbers_of_other_stories_need_a_redraw():
    attempt(CUPED + 'story = "spend"')
    assert "--redraw 1" in attempt(CUPED + STORY, "--update", refusal)
    attempt(CUPED + STORY, "--update --redraw 1")
    assert {each["story"]["name"] for each in exercises()} == {"tutoring"}


@pytest.mark.usefixtures("blank_pages")
def test_own_words_are_in_the_assignments_language_and_not_in_a_quick_round():
    write("class.csv", "id,name,language\n1,Ada,en\n2,Rina,bn\n")
    write("e.toml", '[[exercise]]\nfamily = "cohen-kappa"\nprompts.c = "Find kappa now."')
    said = run("homework e.toml --roster class.csv --out hw")
    assert "(cohen-kappa) has your own words, so it is not translated" in said
    assert [each.get("language", "en") for each in exercises()] == ["en", "en"]
    assert "Write them in Bengali" in run("exam e.toml --lang bn --out bn")
    assert "cohen-kappa is asked in one line" in run("exam e.toml --format quick --out quick")


@pytest.mark.usefixtures("toys", "blank_pages")
class TestAddedParts:
    @pytest.fixture(autouse=True)
    def _extra(self):
        write("extra.md", EXTRA)

    def test_they_follow_the_familys_parts_and_leave_follow_through_alone(self):
        attempt(APPLES)
        parts, numbers = exercises()[0]["parts"], givens()["001"][0]
        assert points(papers()["001"]) == [[1, 2, 4, 2, 1, 1]]
        first = f"{numbers['first']:,}"
        assert first.replace(",", "\N{NO-BREAK SPACE}") in parts[3]["prompt"]
        assert first.replace(",", r"\,") in parts[3]["solution"]
        Path("extra.md").unlink()
        wrong = sum(numbers.values()) + 100
        typed = {"1a": wrong, "1b": 2 * wrong, "1c": 7 * wrong, "1e": 41, "1f": parts[5]["answer"]}
        assert marks(typed) == 2 + 4 + 1

    def test_they_are_put_in_and_mended_with_update(self):
        attempt('[[exercise]]\nfamily = "apples"', "--format choice")
        numbers, lettered = givens(), options()
        assert "--update" in attempt(APPLES, "--format choice", refusal)
        attempt(APPLES, "--format choice --update")
        assert [each[:12] for each in options()] == lettered
        before = codes(), options()
        edit("extra.md", "6 * 7", "6 * 8")
        assert "extra.md has changed" in attempt(APPLES, "--format choice", refusal)
        assert "new key for 1e" in attempt(APPLES, "--format choice --update")
        assert (codes(), options()) == before
        assert givens() == numbers

    def test_they_outlast_omit_points_and_recompute(self, toys):
        attempt(APPLES)
        attempt(APPLES + 'omit = "a"\npoints = 20', "--update")
        before = exercises()[0]
        toys(factor=9)
        assert "Answers changed: 3" in run("key hw --recompute")
        after = exercises()[0]
        assert points(papers()["001"]) == [[4, 8, 4, 2, 2]]
        assert after["parts"][2:] == before["parts"][2:]
        assert "at dawn" in after["statement"]
        assert "twice" in after["parts"][0]["prompt"]
