"""What a lab's paper asks for, and what a slip or a rounded answer costs."""

from pathlib import Path

import pytest

from helpers.command_line import homework, papers, run, text
from helpers.key_code import WITH_DATA
from mlgen.checks.marking import perfect_script, typed_script
from mlgen.families.answers import answers_of, rounded_json
from mlgen.families.bank import open_bank
from mlgen.families.family import load_family
from mlgen.families.single_exercise import worded
from mlgen.families.variant import draw_variants, rerun
from mlgen.languages import load_language
from mlgen.marking.marker import Marker
from mlgen.model.acceptance import accepts
from mlgen.questions.kind import QuestionKind
from mlgen.questions.registry import FORMATS, key_slips, kind_named
from mlgen.support.locations import TEMPLATES


def drawn(name):
    variant = next(draw_variants(load_family(open_bank().find(name)), "test"))
    return variant, worded(variant, ["test"], "en")


def marked(exercise, questions, figures=4):
    script = {each.name: answers_of(each) for each in questions}
    return Marker().mark(exercise, 1, typed_script(exercise, 1, script, figures))


def short_parts(marks):
    return [each.label for each in marks if each.points < each.max_points]


@pytest.mark.parametrize("name", WITH_DATA)
def test_a_slip_costs_one_part_and_three_figures_let_none_through(name):
    variant, exercise = drawn(name)
    for slip in {each.name for part in exercise.parts for each in part.slips}:
        marks = marked(exercise, variant.slipped(slip))
        assert len(short_parts(marks)) == 1, (slip, marks)
        assert short_parts(marked(exercise, variant.slipped(slip), 3)), slip
    for part in exercise.parts:
        lines = [line.remark for block in part.working for line in block.lines if not line.formula]
        decided = [blank.shown for blank in part.blanks if blank.kind == "choice"]
        assert not any(line.endswith(shown) for line in lines for shown in decided)


def test_the_key_carries_a_slip_on():
    _, exercise = drawn("data-summaries")
    carried = {each.name: each for each in key_slips(exercise.parts[1], exercise)}
    assert carried["kept-code"].explanation.endswith("this is follow-through.")


def test_an_interval_follows_from_the_students_own_t():
    variant, exercise = drawn("data-welch-test")
    own = rerun(variant.family, variant.given, replacements={("error", 0, 0): 1.2345})
    assert short_parts(marked(exercise, own.questions)) == ["1b"]


def test_three_figures_do_where_no_slip_is_near():
    _, exercise = drawn("data-welch-test")
    first = exercise.parts[0].blanks[0]
    assert accepts(first, rounded_json(first.answer, 3))
    assert not accepts(first, 1.011 * first.answer)
    row = typed_script(exercise, 1, perfect_script(exercise), 4)
    assert short_parts(Marker().mark(exercise, 1, row)) == []


@pytest.mark.parametrize(
    ("name", "slip"),
    [
        ("data-welch-test", "wrong-way-round"),
        ("data-logistic", "other-reference"),
        ("data-diagnostics", "counted-from-zero"),
    ],
)
def test_the_commonest_slips_are_named(name, slip):
    variant, exercise = drawn(name)
    assert slip in [each.slip for each in marked(exercise, variant.slipped(slip))]


@pytest.mark.parametrize("language", sorted(x.stem for x in TEMPLATES.glob("languages/*.toml")))
def test_every_instruction_has_all_its_forms(language):
    kinds, phrases = [*map(kind_named, FORMATS)], load_language(language)
    used = {"answer_with_data", "answer_concepts", QuestionKind.instruction}
    for instruction in used | {kind.instruction for kind in kinds}:
        assert all(phrases.say(instruction + way) for way in ("", "_compact", "_fillable"))


def test_a_fillable_lab_from_paper_to_feedback():
    Path("pick.md").write_text("Which is a mean?\n\n## Answer\n- [x] This\n- [ ] That\n")
    Path("e.toml").write_text(
        '[[exercise]]\nfamily = "data-welch-test"\n[[exercise]]\nfile = "pick.md"'
    )
    homework("e.toml --fillable", {"1": "Ada"})
    paper = " ".join(text("hw/papers/1_Ada.pdf").split())
    assert "Choose one." in paper
    assert "tick" not in paper.lower()
    assert "at least three" not in paper
    assert "Three significant figures will do for a" in paper
    t, nu, _ = papers()["1"]["exercises"][0]["parts"][1]["slips"][0]["answer"]
    Path("a.csv").write_text(f"id,1b.1,1b.2\n1,{t},{nu}\n")
    run("grade hw --responses a.csv")
    feedback = " ".join(text("hw/marks/feedback/1_Ada.pdf").split())
    assert feedback.index("you pooled the variances") < feedback.index("the same mistake")
    run("export moodle --questions pick.md --variants 1 --out q.xml")
    assert "Choose one." in Path("q.xml").read_text()
