"""Examples are checked, branches are reached, and claims stand under the solver's conditions."""

import shutil
from pathlib import Path

import pytest

from mlgen.checks.branches import Branches
from mlgen.checks.claims import claim_faults
from mlgen.checks.conditions import condition_faults
from mlgen.checks.examples import checked_examples
from mlgen.checks.one_family import check_family
from mlgen.checks.prose import prose_faults
from mlgen.checks.translation import wording_faults
from mlgen.families.family import load_family
from mlgen.families.listing import Listing
from mlgen.families.single_exercise import seeded_variant
from mlgen.support.locations import TEMPLATES

# The starter family draws sizes from 20 to 80.
HUGE = "{% if given.size > 500 %}So many values.{% endif %}"
EXAMPLE = """
[[example]]
name = "a huge sample"
given = { claimed_mean = 50, sample_mean = 50.5, deviation = 4, size = 900 }
"""
LESSON = "## lesson\n"


def starter(tmp_path, *edits, examples=None, translated=None):
    """`translated` holds the edits that make a bn.md of the English."""
    folder = shutil.copytree(TEMPLATES / "starter/family", tmp_path / "stats/z_test")
    for name, old, new in edits:
        edit(folder / name, old, new)
    if examples:
        (folder / "examples.toml").write_text(examples)
    if translated:
        edit(shutil.copy(folder / "en.md", folder / "bn.md"), *translated)
    return load_family(Listing(folder))


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def in_lesson(text):
    return "en.md", LESSON, f"{LESSON}{text}\n"


def line_of(path, text):
    return path.read_text("utf-8").partition(text)[0].count("\n") + 1


def faults(family, notes=None):
    drawn = [seeded_variant(family, str(seed)) for seed in range(20)]
    return [": ".join(each) for each in prose_faults(family, drawn, [] if notes is None else notes)]


def test_the_stored_examples_of_format_1_pass():
    folder = Path(__file__).parents[1] / "samples/bank/stats/paired_t_test"
    examples = checked_examples(load_family(Listing(folder)))
    assert (len(examples.variants), examples.faults) == (2, [])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (("oracle.py", "np.arange(g.size)", "np.arange(min(g.size, 99))"), "the oracle gives"),
        (
            ("oracle.py", "def inv", "def slipped(g, slip):\n    return expected(g)\n\n\ndef inv"),
            "with the slip 'no-square-root'",
        ),
        (("family.py", "(mean - claimed)", "(mean - claimed) / (size - 900)"), "division by zero"),
        (in_lesson(HUGE.replace("many", "-0.0")), "a negative zero"),
        (in_lesson(HUGE.replace("many", "{{ step.y }}")), "phrase 'y'"),
    ],
)
def test_a_fault_that_an_example_shows_names_it(tmp_path, change, complaint):
    found = checked_examples(starter(tmp_path, change, examples=EXAMPLE)).faults
    assert "examples.toml, 'a huge sample': " in found[0]
    assert complaint in found[0]


def test_an_example_is_worded_in_every_language(tmp_path):
    family = starter(tmp_path, in_lesson(HUGE), examples=EXAMPLE, translated=("So many", "nan"))
    assert "bn.md, line" in checked_examples(family).faults[0]


@pytest.mark.parametrize(
    ("examples", "complaint"),
    [
        ("format = 2\n[[case]]", "Upgrade mlgen"),
        (EXAMPLE * 2, "two examples are named 'a huge sample'"),
        (EXAMPLE.replace("[[example]]", "[[examples]]"), "unknown field `examples`"),
        (EXAMPLE.replace("}", ""), "line 4"),
        (EXAMPLE.replace("size =", "sizes ="), "'a huge sample': 'sizes' is not a field"),
        (EXAMPLE.replace("= 4", "= 0"), "'a huge sample': 'deviation' must be above 0"),
        (EXAMPLE.replace("= 4", "= nan"), "'a huge sample': 'deviation'"),
    ],
)
def test_a_mistaken_file_of_examples_gets_one_message(tmp_path, examples, complaint):
    [fault] = checked_examples(starter(tmp_path, examples=examples)).faults
    assert "examples.toml" in fault
    assert complaint in fault


def test_an_example_may_leave_out_the_quick_step(tmp_path):
    stop = "    if g.size > 500:\n        return\n    z = work"
    oracle = '    if g.size > 500:\n        return {"standard_error": stats.sem(sample)}\n    z ='
    family = starter(
        tmp_path,
        ("family.py", "    z = work", stop),
        ("oracle.py", "    z =", oracle),
        ("en.md", "if step.rejected", "if step.z is defined and step.rejected"),
        ("en.md", '{{ formula("z") }}', "z"),
        ("en.md", "Find $z$ for", "Show that $z = {{ step.z }}$ for"),
        examples=EXAMPLE,
    )
    assert faults(family) == []


@pytest.mark.parametrize(
    ("old", "branch"),
    [
        ("Chance alone", HUGE),
        ("Their mean", "{% if given.size < 500 %}Few.\n{% else %}\nSo many values.\n{% endif %}"),
        ("Measure", "{% if given.size < 500 %}{% elif given.size %}So many values.{% endif %}"),
        ("divided by", '{{ "So many values." if given.size > 500 }}'),
        ("{{ firm }} claims", '{{ "Few." if given.size < 500 else "So many values." }}'),
        (
            "Find $z$ for",
            '{{ "a" if given.size < 50 else "b" if given.size < 500 else "So many values." }}',
        ),
        ("Their mean", '{% set n = "So many values." if given.size > 500 else "" %}{{ n }}'),
        ("Their mean", "{% macro size() %}" + HUGE + "{% endmacro %}{{ size() }}"),
    ],
)
def test_a_branch_needs_a_variant_or_an_example(tmp_path, old, branch):
    family = starter(tmp_path, ("en.md", old, f"{branch} {old}"))
    [fault] = faults(family)
    line = line_of(family.folder / "en.md", "So many")
    assert f"en.md, line {line}: no variant or example reaches the branch 'So many" in fault
    (family.folder / "examples.toml").write_text(EXAMPLE)
    assert faults(family) == []


def test_a_branch_that_only_a_translation_has_must_be_reached_too(tmp_path):
    [fault] = faults(starter(tmp_path, translated=(LESSON, LESSON + HUGE)))
    assert "bn.md, line" in fault


def test_variants_are_read_only_until_every_branch_is_reached(tmp_path):
    family = starter(tmp_path)
    drawn = [seeded_variant(family, str(seed)) for seed in range(20)]
    firsts = Branches(family.folder / "en.md").reach_with([*drawn, None])
    assert sorted(each.sheet.values()["rejected"] for each in firsts) == [False, True]


def test_the_whole_class_reaches_branches_and_prints_them_however_few_variants_are_asked(tmp_path):
    rare = "{% if given.size == 80 and given.deviation == 9 %}It is nan.{% endif %}"
    report = check_family(starter(tmp_path, in_lesson(rare + HUGE)), 1)
    assert [fault.check for fault in report.faults] == ["typography", "branches"]


def test_a_rewording_gets_notes_and_the_originals_examples_count(tmp_path):
    folder = starter(tmp_path, in_lesson(HUGE), examples=EXAMPLE).folder
    own = Path(shutil.copy(folder / "en.md", tmp_path))
    edit(own, LESSON, LESSON + "{% if 2 * given.size < 9 %}Few.{% endif %} Here it pays.\n")
    notes = []
    assert faults(load_family(Listing(folder, tmp_path)), notes) == []
    for note, words in zip(notes, ("'Few.'", "'Here it pays'", "arithmetic"), strict=True):
        assert words in note


def test_a_rewording_is_not_tried_on_an_example_of_a_given_that_it_predates(tmp_path):
    later = ("family.toml", "points = 5", 'points = 5\nlater_givens = ["critical"]')
    folder = starter(tmp_path, later, examples=EXAMPLE.replace("}", ", critical = 2 }")).folder
    edit(Path(shutil.copy(folder / "en.md", tmp_path)), "{{ given.critical }}", "1.96")
    listing = Listing(folder, tmp_path)
    assert [*checked_examples(load_family(listing)).faults, *wording_faults(listing)] == []


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("> 50", "< 50", "lacks if given.size>50"),
        ("fact.is_wide", "fact.is_long", "uses fact.is_long"),
    ],
)
def test_a_translation_keeps_inline_conditions_and_facts(tmp_path, old, new, complaint):
    lesson = in_lesson('{{ "Many." if given.size > 50 else "Few." }} {{ fact.is_wide }}')
    family = starter(tmp_path, lesson, translated=(old, new))
    assert complaint in " ".join(wording_faults(family.listing))


def written(folder, text):
    folder.mkdir(exist_ok=True)
    (path := folder / "en.md").write_text(f"# Title\n\n{text}\n")
    return path


@pytest.mark.parametrize(
    "claim",
    [
        "Here that pays.",
        "Here, the model overfits.",
        "The test rejects this time.",
        "These data show no trend.",
        "Here $w_1$ still grew.",
        "It keeps only {{ step.share | percent }}%.",
        "The loss falls from {{ step.before }}\n  to {{ step.after }}.",
        "The error is {{ step.error }}, which is close to the best.",
        "The gain is ${{ step.gain }}$, so the split is better.",
        '{{ step.n }} {{ "rows" if step.n > 1 else "row" }} will be enough.',
        "{% for x in step.xs %}It rises to {{ x }}. {% endfor %}",
    ],
)
@pytest.mark.parametrize("start", ["## lesson\nSo. ", "## steps\na: Add\nb: ", "## slips\nb: "])
def test_a_claim_needs_a_condition(tmp_path, start, claim):
    [fault] = claim_faults(written(tmp_path, start + claim))
    assert f"en.md, line {3 + start.count(chr(10))}: " in fault
    guarded = f"{start}{{% if fact.holds %}}{claim}{{% endif %}}"
    assert list(claim_faults(written(tmp_path / "guarded", guarded))) == []


@pytest.mark.parametrize(
    "text",
    [
        "## lesson\nCUPED removes {{ step.share | percent }}% of the variance here.",
        "## lesson\nA larger sample is better. The mean is {{ step.mean }}.",
        "## lesson\nMore {{ story.units }} give a lower error.",
        "## lesson\nIt pays only if the cost is lower than {{ step.value }}.",
        '## lesson\nHere the loss {{ "rose" if fact.rose else "fell" }}.',
        "## steps\na: Here $b_j$ is an emission probability.\nb: From here on, round.",
        "## steps\na: Take the larger\nb: Divide by {{ given.n }}",
        "## statement\nHere the data are paired.",
    ],
)
def test_reports_definitions_and_general_truths_need_no_condition(tmp_path, text):
    assert list(claim_faults(written(tmp_path, text))) == []


@pytest.mark.parametrize(
    ("text", "is_fault"),
    [
        ("{% if step.a > 2 * step.b %}x{% endif %}", True),
        ("{% if step.a %}x{% elif (step.a - 1) | abs < 1 %}y{% endif %}", True),
        ('{{ "x" if step.a | sum > 1 }}', True),
        ("{% set a = step.a / 2 %}{% set b = a | abs %}{% if b > 1 %}x{% endif %}", True),
        ("{% for a in step.a if a % 2 %}x{% endfor %}", True),
        ("{% if true %}x{% endif %}", True),
        ("{% if step.a / 2 > 1 %}\nx\n{% endif %}", True),
        ("{% if step.a >= 2 / 3 and step.a | abs > given.b | max %}x{% endif %}", False),
        ("{% if step.a[step.i - 1] > -1 or 0 in step.a + step.b %}x{% endif %}", False),
        ("{% set a = [0] + step.a %}{% if a[-1] > a[0] %}x{% endif %}", False),
    ],
)
def test_a_condition_only_compares(tmp_path, text, is_fault):
    found = list(condition_faults(written(tmp_path, f"## quick\n{text}")))
    assert ["line 4: " in each and "work.fact" in each for each in found] == [True] * is_fault
