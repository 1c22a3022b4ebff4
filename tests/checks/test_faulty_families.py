"""The checks can fail: each deliberate fault in a copy of a real family is caught."""

import shutil

import pytest
from click.testing import CliRunner

from mlgen.checks import variety
from mlgen.checks.arithmetic import line_fault
from mlgen.checks.one_family import check_family
from mlgen.cli import main
from mlgen.families.family import load_family
from mlgen.families.listing import Listing
from mlgen.model.exercise import Line
from mlgen.solver import printed_lines
from mlgen.support.locations import BUILT_IN_BANK

CLOSING_CHECK = '    work.check("from_disagreements"'
DRAW = "    items = random.choice((50, 100, 200))"


def copy_of_kappa(tmp_path, *edits):
    folder = tmp_path / "stats" / "faulty"
    shutil.copytree(
        BUILT_IN_BANK / "stats" / "cohen_kappa", folder, ignore=shutil.ignore_patterns("__*")
    )
    for name, old, new in edits:
        text = (folder / name).read_text("utf-8")
        assert old in text
        (folder / name).write_text(text.replace(old, new), "utf-8")
    return folder


def complaints(folder, variants=20):
    report = check_family(load_family(Listing(folder)), variants)
    return " ".join(f"{fault.check}: {fault.message}" for fault in report.faults)


WRONG_SOLVER = [
    ("family.py", "(a + c) / n]", "(a + b) / n]"),
    ("family.py", CLOSING_CHECK, "    return\n" + CLOSING_CHECK),
]
FAULTS = {
    "'chance_agreement' is": WRONG_SOLVER,
    "check 'from_disagreements' gives": [
        ("family.py", "(observed - chance) / room", "observed / room")
    ],
    "oracle has nothing for the answer 'kappa'": [
        ("oracle.py", '"kappa": cohen', '"items": cohen')
    ],
    "it is not true that kappa": [("oracle.py", 'step["kappa"] <=', 'step["kappa"] >')],
    "ZeroDivisionError": [("family.py", "agreed / n)", "agreed / (n - 100) * (n - 100) / n)")],
    "en.md, line": [("en.md", "given.both_positive", "given.both")],
    "cannot be typeset": [("en.md", "## lesson\n", "## lesson\n$\\frak{x$ ")],
    "two signs together": [
        ("en.md", "## lesson\n", "## lesson\n$x + {{ -given.both_positive }}$ ")
    ],
    "a negative zero": [("en.md", "## lesson\n", "## lesson\nIt is -0.00. ")],
    "a Python value": [("en.md", "## lesson\n", "## lesson\nIt is nan. ")],
    "template text": [("en.md", "## lesson\n", "## lesson\n{{ '{{ x }}' }} ")],
    "needs a line 'assumed-half": [("en.md", "assumed-half:", "assumed:")],
    "500 draws in a row were turned down": [
        ("family.py", "num(Fraction(1, 2))", "both_yes + both_no")
    ],
    "distinct variants were found": [("family.py", DRAW, "    items = 20")],
    "a practice page cannot get 20": [("family.py", DRAW, "    items = 10")],
    "not family.toml's 7": [("family.toml", "points = 6", "points = 7")],
    "never shows": [
        ("family.py", 'a if work.slip("positives-only")', 'a + d if work.slip("positives-only")')
    ],
    "a copy of part (a), box 1": [
        ("family.py", 'work.ask("chance", chance', 'work.ask("chance", observed')
    ],
    "variants differ in their parts": [
        ("family.py", "observed, points=1", "observed, points=1 + (n.value > 50)")
    ],
    "('items'): the constant 200 is accepted in 100%": [
        ("family.py", DRAW, "    items = 200"),
        ("family.py", '"observed", observed,', '"observed", n, observed,'),
        ("oracle.py", '"kappa": cohen', '"items": len(first), "kappa": cohen'),
    ],
}


@pytest.mark.parametrize("complaint", FAULTS)
def test_a_faulty_family_is_caught(tmp_path, monkeypatch, complaint):
    monkeypatch.setattr(variety, "CLASS_SIZE", 300)
    assert complaint in complaints(copy_of_kappa(tmp_path, *FAULTS[complaint]))


def test_the_unaltered_copy_passes(tmp_path):
    assert complaints(copy_of_kappa(tmp_path)) == ""


def test_operands_with_too_few_digits_are_caught(tmp_path, monkeypatch):
    monkeypatch.setattr(printed_lines, "_sufficient", lambda *_: printed_lines.Operands(1))
    assert "arithmetic: step" in complaints(copy_of_kappa(tmp_path))


def test_a_tolerance_too_tight_for_honest_rounding_is_caught(tmp_path, monkeypatch):
    monkeypatch.setattr("mlgen.families.answers.tolerance", lambda *_: 1e-9)
    assert "a student who rounds" in complaints(copy_of_kappa(tmp_path))


def test_a_slip_inside_the_tolerance_is_caught(tmp_path, monkeypatch):
    monkeypatch.setattr("mlgen.families.variant.Variant._is_wrong", lambda *_: True)
    assert "the slip 'assumed-half' is accepted" in complaints(copy_of_kappa(tmp_path))


@pytest.mark.parametrize(
    "line",
    [
        Line(numbers=r"\frac{0.24}{0.49}", result="0.4897"),
        Line(numbers=r"\frac{121}{32}", result="3.7812"),
        Line(numbers="0.3333 + 0.1666", result="0.5"),
        Line(numbers="-2^{2}", result="4"),
        Line(numbers="x + 1", result="2"),
        Line(formula="p = 0.05 < 0.05"),
    ],
)
def test_a_false_line_is_caught(line):
    assert line_fault(line)


def test_the_command_exits_with_1_and_says_how_to_see_the_fault(tmp_path):
    copy_of_kappa(tmp_path, *WRONG_SOLVER)
    result = CliRunner().invoke(main, ["check", "--bank", str(tmp_path), "--variants", "5"])
    assert result.exit_code == 1
    assert "mlgen show faulty --seed" in result.output
