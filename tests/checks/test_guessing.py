"""Free marks, giveaways, shortcuts and accepted slips, each in a small family made to have it."""

import re

import pytest

from mlgen.checks import variety
from mlgen.checks.one_family import check_family
from mlgen.families.family import load_family
from mlgen.families.listing import Listing

SOUND = {
    "family.toml": """
version = 1
difficulty = "easy"
minutes = 5
points = 4
stories = ["shop", "farm"]
main_slip = "subtracted"
quick_step = "sum"
""",
    "family.py": """
from mlgen.author import Draw, Fraction, Givens, Work, maximum, num

class Given(Givens, frozen=True):
    a: Fraction
    b: Fraction
    c: Fraction
    values: list[Fraction]
    colour: str

def draw(random: Draw) -> Given:
    a, b = random.decimal(10, 90, "0.1"), random.decimal(10, 90, "0.1")
    c = a + b + random.sign() * random.integer(2, 6)
    values = [random.decimal(1, 9) for _ in range(random.integer(3, 5))]
    return Given(a, b, c, values, random.choice(["red", "blue"]))

def solve(g: Given, work: Work) -> None:
    a, b, c = work.let("a", g.a), work.let("b", g.b), work.let("c", g.c)
    first = work.step("sum", "s", a - b if work.slip("subtracted") else a + b)
    work.ask("sum", first, points=1)
    v = work.let_vector("v", g.values[:2])
    small = work.step("small", "d", abs(v[0] - v[1]) + 1)
    scaled = work.step("scaled", "w", a * v)
    work.ask("more", small, scaled, points=1)
    above = work.compare("above", first, ">", c)
    work.ask("above", above, points=1)
    last = work.step("last", "t", first * 3)
    work.ask("last", last, points=1)
""",
    "oracle.py": """
def expected(g):
    return {}

def invariants(g, step):
    return {}
""",
    "en.md": """# Sums

## story shop
place: shop

## story farm
place: farm

## statement
A {{ given.colour }} {{ story.place }} has {{ given.a }}, {{ given.b }} and {{ given.values }}.

## formulas
$s = a + b$.

## parts
sum: Find $s$.
more: Find $d$ and $w$.
above: Is $s$ above {{ given.c }}?
last: Find 3 times $s$, where 1, 2 and {{ given.values[2] }} play no part.

## labels
last.blank: Thrice:

## steps
sum:
small:
scaled:
above:
last:

## slips
subtracted: subtracted.

## lesson
Sums grow.

## quick
Add {{ given.a }} and {{ given.b }}.
""",
}
SMALL, SCALED, LAST = "abs(v[0] - v[1]) + 1", "a * v", "first * 3"
ABOVE, OFFSET = 'work.compare("above", first, ">", c)', "random.sign() *"
CHECKS = ("free mark", "giveaway", "shortcut", "accepted slip", "crash")
ASK_LAST = '    work.ask("last", last'
TOML_END, ORACLE_END = 'quick_step = "sum"', "def invariants"


@pytest.fixture
def checked(tmp_path, monkeypatch):
    monkeypatch.setattr(variety, "CLASS_SIZE", 200)
    monkeypatch.setattr(variety, "PAGE_SIZE", 1)

    def check(*edits, rewording=False):
        folder = tmp_path / "stats" / "sums"
        folder.mkdir(parents=True)
        assert all(any(old in text for text in SOUND.values()) for old, _ in edits)
        for name, text in SOUND.items():
            for old, new in edits:
                text = text.replace(old, new)
            (folder / name).write_text(text, "utf-8")
        # With no variants checked in full, only the checks of the class run.
        return check_family(load_family(Listing(folder, folder if rewording else None)), 0)

    return check


def said(report):
    faults = [each for each in report.faults if each.check in CHECKS]
    return "\n".join(f"{fault.check}: {fault.message}" for fault in faults)


def in_toml(line):
    return TOML_END, f"{TOML_END}\n{line}"


def rule(guesses):
    return ORACLE_END, f"def shortcuts(g):\n    return {{'mine': {guesses}}}\n\n{ORACLE_END}"


def decided(value):
    return ABOVE, f'work.decide("above", {value})'


def slipped(condition):
    return SMALL, f"{SMALL} + (5 if {condition} else 0)"


BY_COLOUR = decided('g.colour == "red"')
SELDOM_SHOWS = slipped('work.slip("extra") and g.a > 30')
FAULTY = {
    r"free mark: part \(b\), box 1 \('small'\): a copy of given.b is accepted in 100%": [
        (SMALL, "b + 0")
    ],
    r"a copy of given.values\[2\] is accepted in [67]\d%": [
        (SMALL, "num(g.values[2]) if g.a > 36 else b / 7")
    ],
    "a copy of the length of given.values": [(SMALL, "num(len(g.values))")],
    "a copy of the largest entry of given.values": [(SMALL, "maximum(*map(num, g.values))")],
    r"box 2 \('scaled'\): a copy of given.values ": [
        (SCALED, '1 * work.let_vector("u", g.values)'),
        ("random.integer(3, 5)", "3"),
    ],
    r"\('last'\): a copy of part \(a\), box 1": [(LAST, "b + a")],
    r"box 2 \('scaled'\): a copy of part \(b\), box 1": [(SCALED, "small + 0")],
    r"\('last'\): the constant 7(\.\d+)? is accepted in 100%": [(LAST, "7 + first / 100000")],
    r"\('scaled'\): the constant \[1,2\]": [(SCALED, '1 * work.let_vector("u", [1, 2])')],
    r"\('sum'\): the different answer of part \(d\)": [(LAST, "first * Fraction(1001, 1000)")],
    r"giveaway: part \(a\).* printed in the prompt of part \(d\) in 100%": [
        ("3 times $s$", "3 times {{ step.sum }}")
    ],
    r"\('small'\): the answer is printed in the prompt of part \(d\)": [
        ("3 times $s$", "3 times $s$, not {{ step.small }}")
    ],
    r"\('scaled'\): the answer is printed in the formula box": [
        ("$s = a + b$", "$w = {{ step.scaled | point }}$")
    ],
    r"printed in the words of part \(d\), box 1": [("Thrice:", "Thrice {{ step.sum }}:")],
    r"\('last'\): the answer is printed in the statement in \d\d?%": [
        (" has ", "{% if given.a < 22 %} of {{ step.last }}{% endif %} has ")
    ],
    r"\('above'\): the words '.*' in the prompt of part \(d\) tell": [
        ("Find 3", '{{ "As it is higher," if step.above else "As it is lower," }} find 3')
    ],
    r"shortcut: part \(c\).*'yes' is right in [78]\d% of variants, above 65%": [
        (OFFSET, "random.choice((-1, -1, -1, 1)) *")
    ],
    "the story gives the answer in 100%": [(OFFSET, '(1 if random.story == "shop" else -1) *')],
    "given.colour gives the answer in 100% of variants, above 80%": [BY_COLOUR],
    r"whether given.a is above [45]\d": [(OFFSET, "(1 if a > 50 else -1) *")],
    "whether given.a is above given.b gives": [(OFFSET, "(1 if a > b else -1) *")],
    "given.b, with a rule for each story": [
        (OFFSET, '(1 if (a > b) == (random.story == "shop") else -1) *')
    ],
    "where the largest entry of given.values is gives .* above 73%": [
        decided('"xyz"[g.values.index(max(g.values))], "xyz"'),
        ("random.integer(3, 5)", "3"),
    ],
    r"\('last'\): a copy of part \(c\), box 1": [
        (ASK_LAST, '    work.ask("last", work.decide("last", bool(above))'),
        ('work.step("last"', 'work.step("unasked"'),
    ],
    r"\('above'\): the rule 'mine' is accepted in 100%": [rule("{'above': g.a + g.b > g.c}")],
    r"\('scaled'\): the rule 'mine' is accepted in [45]\d% of variants, above 35%": [
        rule("{'scaled': [g.a * x for x in g.values[:2]]} if g.a > 50 else {}")
    ],
    "guesses 'sun', which no part asks for": [rule("{'sun': 1}")],
    "must give 'scaled' as `expected` does": [rule("{'scaled': 1}")],
    r"""the slip 'extra' earns every point in \d\d%.*must_show = \["extra"\]""": [SELDOM_SHOWS],
    r"the slip 'extra' is accepted in part \(a\) in 100%": [
        ("else a + b", 'else a + b + (Fraction(1, 1000) if work.slip("extra") else 0)'),
        (LAST, "(first - a - b) * 1000 + a * 3"),
    ],
}
FAIR = {
    "as it stands, with small numbers that coincide": [],
    "a constant that is declared": [(LAST, "num(7)"), in_toml('constant_answers = ["last"]')],
    "a given that is the answer now and then": [(SMALL, "b + 0 if g.a < 35 else b / 7")],
    "a decision that is declared a glance": [BY_COLOUR, in_toml('read_off = ["above"]')],
    "a comparison of two givens": [(ABOVE, 'work.compare("above", a, ">", b)')],
    "a tie that is offered and never drawn": [
        decided('"up" if first > c else "down", ["up", "down", "tie"]')
    ],
    "a rule that does no better than chance": [rule("{'above': g.a > g.b, 'small': 1}")],
    "a slip that must show": [SELDOM_SHOWS, in_toml('must_show = ["extra"]')],
    "a slip that is reached only where it can be made": [
        slipped('g.a > 30 and work.slip("extra")')
    ],
}


@pytest.mark.parametrize("complaint", FAULTY)
def test_a_way_to_marks_without_the_method_is_caught(checked, complaint):
    found = said(checked(*FAULTY[complaint]))
    assert re.search(complaint, found), found


@pytest.mark.parametrize("design", FAIR)
def test_sound_design_raises_no_alarm(checked, design):
    report = checked(*FAIR[design])
    assert (said(report), report.distinct_givens) == ("", 200)


def test_a_rewording_answers_for_its_giveaways_alone(checked):
    report = checked((SMALL, "b + 0"), ("Thrice:", "{{ step.sum }}"), rewording=True)
    assert {line.partition(":")[0] for line in said(report).splitlines()} == {"giveaway"}


def test_words_under_a_condition_on_a_step_get_a_note(checked):
    tie = "Is{% if step.sum == given.c %}, a tie being no,{% endif %} $s$"
    harmless = "{% if step.scaled | length > 1 and step.small is defined %}Find $d${% endif %}"
    report = checked(("Is $s$", tie), ("Find $d$", harmless))
    words, oracle = report.notes
    assert "en.md, line 18: the question's words depend on step.sum" in words
    assert "define slipped(given, slip)" in oracle
    assert said(report) == ""
