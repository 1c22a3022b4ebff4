"""A bank of tiny families, which are quick to print and whose wording never changes."""

FAMILY = """
from mlgen.author import Count, Givens


class Given(Givens, frozen=True):
    first: Count
    second: Count


def draw(random):
    return Given(random.integer({low}, {high}), random.integer({low}, {high}))


def solve(g, work):
    a, b = work.let("a", g.first), work.let("b", g.second)
    total = work.step("total", "t", a if work.slip("forgot") else a + b)
    work.ask("total", total, points=1)
    work.ask("double", work.step("double", "d", 2 * total), points=2)
    work.ask("{last}", work.step("scaled", "s", {factor} * total), points=4)
"""
FACTS = """
version = 1
difficulty = "{difficulty}"
minutes = {minutes}
points = 7
stories = ["shop"]
main_slip = "forgot"
quick_step = "total"
"""
WORDING = """# Counting {name}

## story shop
opening: {verb}

## statement
{{{{ person }}}} {{{{ story.opening }}}} {{{{ given.first }}}} {name}
and then {{{{ given.second }}}} more.

## formulas
Remember the addition rule.

## parts
total: Find the total.
double: Double the total.
{last}: Scale the total.

## steps
total: Add the two counts.
double: Multiply by two.
scaled: Multiply by the scale.

## slips
forgot: forgot the second count.

## lesson
Counts add up.

## quick
Add {{{{ given.first }}}} and {{{{ given.second }}}}.
"""
USUAL = {
    "low": 10_000,
    "high": 40_000,
    "factor": 7,
    "last": "scaled",
    "verb": "buys",
    "difficulty": "easy",
    "minutes": 5,
}
FAMILIES = {
    "fruit/apples": {},
    "fruit/pears": {"difficulty": "medium", "minutes": 10},
    "fruit/plums": {"difficulty": "hard", "minutes": 20},
    "tools/nails": {},
    # Four sets of givens, with three lists of answers.
    "rare/gems": {"low": 1, "high": 2},
}


def write_bank(root, families=FAMILIES, **changes):
    for path, own in families.items():
        values = {"name": path.partition("/")[2]} | USUAL | own | changes
        folder = root / path
        folder.mkdir(parents=True)
        for name, text in (("family.py", FAMILY), ("family.toml", FACTS), ("en.md", WORDING)):
            (folder / name).write_text(text.format(**values), "utf-8")
    return root
