from pathlib import Path

import pytest

from helpers.command_line import CLASS, homework, pages, papers, refusal, run, text
from helpers.toy_bank import write_bank
from mlgen.families.bank import open_bank
from mlgen.families.family import load_family
from mlgen.families.single_exercise import seeded_variant, story_names_for
from mlgen.model.paper import Slot
from mlgen.planning import slots
from mlgen.planning.plan import Choice, Plan
from mlgen.questions.worked import Worked
from mlgen.support.errors import MlgenError

SCORES = "precision-recall-fbeta"
APPLES = '[[exercise]]\nfamily = "apples"\n'


def planned(family, omit, formulas=None, **words):
    plan = Plan(exercise=[Choice(family=family, omit=omit, **words)], formulas=formulas)
    return slots.plan_slots(plan, open_bank(), "seed")[0]


def fault(*given, **words):
    with pytest.raises(MlgenError) as refused:
        planned(*given, **words)
    return str(refused.value)


def shortened(name, *omit):
    family = load_family(open_bank().find(name))
    names = story_names_for(family, ("seed",), "en")
    return Worked().in_slot(seeded_variant(family, "seed"), names, Slot(name, omit=omit), "en")


def steps(exercise):
    return [[block.name for block in part.working] for part in exercise.parts]


def own_apples(*edits):
    folder = write_bank(Path("mine"), {"fruit/apples": {}}) / "fruit/apples"
    for name, old, new in edits:
        (folder / name).write_text((folder / name).read_text().replace(old, new))


SECOND_IN_PROMPT = (
    ("en.md", "and then {{ given.second }} more.", "today."),
    ("en.md", "Find the total.", "Add {{ given.second }} more."),
)


def test_a_lost_given_is_refused_with_each_way_out():
    assert fault(SCORES, "d") == (
        f"'omit' spoils {SCORES}: (e) needs the value of 'beta', which only (d) gives. Keep (d), "
        "omit (e) too, or restate it in prompts.e, with {{ given.beta }}. "
        "The letters are those of `mlgen show`."
    )
    assert planned(SCORES, "d, e").omit == ("f_beta", "rival")


def test_a_prompt_passes_only_if_it_restates_the_given():
    rival = "A rival has {{ given.rival_precision }} and {{ given.rival_recall }}. Score it"
    assert "'beta'" in fault(SCORES, "d", prompts={"e": rival})
    assert planned(SCORES, "d", prompts={"e": rival + r" at $\beta = {{ given.beta }}$."}).omit


@pytest.mark.parametrize(
    ("family", "omit", "lost"),
    [
        ("convexity-hessian", "a", "'point'"),
        ("value-iteration", "a", "'first_cell'"),
        ("svm-margin-hinge", "c", r"$\ell_i$"),
        ("littles-law-capacity", "b", "“that number”"),
        ("perceptron", "b", "“those final”"),
        ("adaboost-round", "a", "“Find its”"),
    ],
)
def test_what_only_an_omitted_prompt_gives_is_named(family, omit, lost):
    assert lost in fault(family, omit)


@pytest.mark.parametrize(
    ("family", "omit"), [("cohen-kappa", "b"), ("lstm-step", "d"), ("rank-nullspace", "b")]
)
def test_a_result_can_be_worked_out_unasked_and_a_phrase_can_point_elsewhere(family, omit):
    assert planned(family, omit).omit


def test_formulas_introduce_a_symbol_only_if_they_are_printed():
    assert planned("kaplan-meier", "b").omit
    assert r"$\hat S$" in fault("kaplan-meier", "b", "none")


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        (SECOND_IN_PROMPT, "(c) needs the value of 'second', which only (a) gives. Keep (a), or"),
        (
            [
                ("family.py", "7 * total", 'work.let("k", 7) * total'),
                ("en.md", "Find the total.", "The scale is 7. Find the total."),
            ],
            "(c) needs the number 7",
        ),
    ],
)
def test_an_own_family_is_held_to_the_same(edits, message):
    own_apples(*edits)
    Path("e.toml").write_text(APPLES + 'omit = "a"')
    assert message in refusal("exam e.toml --bank mine --out e")
    assert not Path("e").exists()


def test_issued_papers_go_on_with_a_notice(monkeypatch):
    own_apples(*SECOND_IN_PROMPT)
    Path("e.toml").write_text(APPLES + 'omit = "a"')
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(slots, "refuse_unanswerable", lambda *_: None)
        homework("e.toml --bank mine", dict([*CLASS.items()][:1]))
    notice = "consider voiding 1a, 1b"
    assert notice in homework("e.toml --bank mine", dict([*CLASS.items()][:2]))
    Path("e.toml").write_text(APPLES + 'omit = "a"\npoints = 12')
    assert notice in homework("e.toml --bank mine --update", dict([*CLASS.items()][:2]))
    assert notice in run("key hw --recompute --bank mine")
    run("key hw")
    student = next(iter(CLASS))
    Path("a.csv").write_text(f"id,paper,1a,1b\n{student},{papers()[student]['code']},1,2\n")
    assert notice in run("grade hw --responses a.csv --bank mine")


def test_the_key_has_only_the_working_that_kept_parts_build_on_and_no_lesson():
    exercise = shortened(SCORES, "accuracy", "rates", "f_beta", "rival")
    assert steps(exercise) == [["precision", "recall", "f1"]]
    assert not exercise.lesson


def test_a_part_that_needs_no_omitted_working_shows_only_its_own():
    kept = steps(shortened("hmm-forward-viterbi", "likelihood"))
    assert kept[2] == steps(shortened("hmm-forward-viterbi"))[3]


def test_row_operations_stay_though_no_formula_reads_them():
    reduction = steps(shortened("rank-nullspace"))[0][0]
    assert steps(shortened("rank-nullspace", "rank"))[0][0] == reduction


def test_a_table_is_printed_only_if_a_kept_part_needs_it():
    assert shortened("sample-ratio-mismatch", "p_value").tables == ["normal"]
    assert shortened("sample-ratio-mismatch", "p_value", "verdict").tables == []


@pytest.mark.parametrize(("place", "stands"), [("space = 0\n{}", True), ("{}\nspace = 0", False)])
def test_a_stated_size_stands_unless_its_own_exercise_has_a_space(place, stands):
    Path("q.md").write_text("# Proof (4 points, 2 pages)\n\nProve it.\n")
    Path("e.toml").write_text(place.format('[[exercise]]\nfile = "q.md"'))
    run("exam e.toml --out e")
    assert "Prove it" in text("e/exam.pdf")
    assert (len(pages("e/exam.pdf")) > 1) == stands
