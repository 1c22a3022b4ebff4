"""mlgen new --question, show and check, and a stored sample of the format."""

import json
import re
import shutil
from pathlib import Path

import pytest

import mlgen
from helpers.command_line import papers, refusal, run, text
from helpers.question_files import family_of, save
from mlgen.checks import question_file, variety
from mlgen.families.practice_share import is_for_practice

SAMPLE = Path(__file__).parents[2] / "samples" / "question.md"
SUM = "Add {{ a }} and {{ b }}.\n## Numbers\na = 11 to 99\nb = 11 to 99\n## Answer\na + b"


@pytest.fixture(autouse=True)
def _small_class(monkeypatch):
    monkeypatch.setattr(variety, "CLASS_SIZE", 30)
    monkeypatch.setattr("mlgen.checks.question_notes.CLASS_SIZE", 30)
    monkeypatch.setattr("mlgen.questions.unique_sampler.PATIENCE", 30)


@pytest.fixture
def checked(monkeypatch):
    monkeypatch.setattr(question_file, "preview_pdf", lambda *_: b"")
    return lambda text, runner=run: runner(f"check {save(text)} --variants 12")


def test_a_file_of_format_1_means_what_it_did():
    made = mlgen.draw_exercise(SAMPLE, 1)
    assert (made.title, made.points, made.minutes) == ("A poll", 12, 10)
    assert made.statement == "Of 400 voters in Leeds, 220 say yes."
    assert [(part.points, part.space_mm, part.is_bonus) for part in made.parts] == [
        (4, 30, False),
        (2, None, False),
        (2, None, False),
        (1, 0, True),
        (4, 110, False),
    ]
    assert [part.answer for part in made.parts] == [
        [0.55, pytest.approx(0.0248747)],
        [1000, True],
        "A",
        "binomial",
        "Some do not answer.",
    ]
    assert made.parts[0].tolerance == [0.0009, pytest.approx(0.00124373, 1e-5)]
    assert made.parts[1].prompt == "Each call costs 2.50 pounds."
    assert [item.points for item in made.parts[4].rubric] == [4, -2]


def test_the_starter_can_be_shown_and_passes_its_check():
    assert "mlgen check question.md" in run("new --question")
    assert "Answer: false" in run("show question.md --pdf preview.pdf")
    assert "assumes that the claim is true" in text("preview.pdf")
    report = run("check question.md --variants 12")
    assert "a class gets 30 distinct variants" in report
    assert "note:" not in report


def test_the_starter_exam_file_takes_the_starter_question(blank_pages):
    run("init exam.toml")
    run("new --question")
    example = re.search(r"# \[\[.*\n# file = .*\n.*\n", Path("exam.toml").read_text("utf-8"))[0]
    save('[[section]]\ntitle = "Mine"\n' + re.sub(r"(?m)^# ", "", example), "own.toml")
    said = run("exam own.toml --format choice --out o")
    assert "Question files (exercise 1) are asked as they are written" in said
    assert papers("o")["A"]["exercises"][0]["title"] == "Delivery times"


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("new --question q", "q.md exists already"),
        ("new --question q.docx", "ends in .md"),
        ("new --question --bank b", "only a file's name"),
        ("new stats/mine", "--bank FOLDER"),
        ("show none.md", "There is no file none.md"),
        ("show q.docx", "Save it as plain text"),
        ("show q.md --wording", "Edit q.md itself"),
        ("check none.md", "There is no file none.md"),
        ("check ./empty", "no .md files"),
    ],
)
def test_a_mistaken_command_changes_nothing(command, complaint):
    save("Mine.")
    Path("q.docx").touch()
    Path("empty").mkdir()
    assert complaint in refusal(command)
    assert Path("q.md").read_text() == "Mine."


def test_show_keeps_to_the_practice_share_and_a_seed_repeats_it():
    family = family_of(SUM)
    for _ in range(4):
        shown, _, seed = run("show q.md --json").rpartition("\nTo see this variant again, add")
        assert is_for_practice(family, family.read_givens(json.loads(shown)["given"]))
    assert run(f"show q.md --json {seed}") == shown


def test_a_folder_is_checked_past_a_faulty_file(checked):
    save("Why?\nSolution: so.", "My, pool/A.md")
    save("Solution: aside.", "My, pool/_draft.md")
    shutil.copy(SAMPLE, "My, pool/b.md")
    report = refusal("check 'My, pool' --variants 2")
    assert "My, pool/A.md, line 2: students would see" in report
    assert report.endswith("1 passed, 1 failed\n")


@pytest.mark.parametrize(
    ("question", "complaint"),
    [
        (SUM.replace("Add", "{{ b + a }}: add"), "line 1: {{ b + a }} prints the answer"),
        ("Is {{ x^2 }} from it?\n## Numbers\nx = one of -2, 2\n## Answer\nx", "read the same"),
        (SUM.replace("## Answer", "require a > 200\n## Answer"), "condition on line 5 fails"),
    ],
)
def test_what_is_wrong_fails(checked, question, complaint):
    assert complaint in checked(question, refusal)


def test_wrong_working_and_wrong_marking_fail(checked, monkeypatch):
    monkeypatch.setattr("mlgen.solver.printed_lines.Operands.tex", lambda _, x: f"{len(x.nodes())}")
    monkeypatch.setattr("mlgen.marking.marker.accepts", lambda *_: False)
    report = checked(SUM, refusal)
    assert "arithmetic: " in report
    assert "marking: the key's own answer to part (a) loses marks" in report
    assert "see: mlgen show q.md --seed 0" in report


@pytest.mark.parametrize(
    ("question", "note"),
    [
        ("Twice {{ a }}?\n## Numbers\na = 1 to 3\n## Answer\n2 * a", "numbers for 3 papers"),
        (SUM.replace("a + b", "a"), "a copy of given.a is accepted in 100%"),
        (SUM.replace("a + b", "a + b > 9"), "'yes' is right on 100% of papers"),
        ("Fall?\n## Numbers\ng = 9.81\n## Answer\n2 * g", "needs 'g', which is not printed"),
        ("A third?\n## Answer\n0.33", "0.33 is taken as exact"),
        ("Prove it. (5 marks)", "'(5 marks)' is only printed"),
        (f"Which?\n## Answer\n- [x] {'long ' * 9}\n- [ ] no", "much the longest"),
        (
            "## Part a\n" + SUM.replace("a + b", "c = a + b") + "\n## Part b\nWhy {{ c }}?",
            "line 9: {{ c }} prints the answer to part (a)",
        ),
    ],
)
def test_what_may_be_meant_is_a_note(checked, question, note):
    assert re.search("note: .*" + re.escape(note), checked(question))
