"""What a teacher types without a thought, and what must then be neither wrong nor refused."""

from pathlib import Path

import pytest

from helpers import command_line
from helpers.question_files import exercise, family_of, refusal, save
from mlgen.checks import question_file
from mlgen.marking.marker import Marker
from mlgen.questions.own.option_order import movable

DRAWN = "\n## Numbers\nn = 200 to 400\nk = 100 to 190\n## Answer"
PERCENTS = (
    "{{ p }}% and ${{ q }}\\%$ of {{ n }}\n## Numbers\np = 5 to 9\nq = 20 to 30\nn = 50 to 90"
)


@pytest.mark.parametrize(
    ("options", "free"),
    [
        (
            "both a and b|a & c|A, B and C|b only|Only (b)|All except c|The first two|the last two"
            "|options 1 and 3|1 and 3|The former|the first and the third|Same as above"
            "|**A** and **B**|Option b, but faster|Both of the above",
            0,
        ),
        ("all of the previous|All three|None of these|None of the other options|All are true", 3),
        (
            "I and II|Only I|II and III only|A bigger model|Only a few|Above 0.5|The first layer|2",
            4,
        ),
    ],
)
def test_options_that_refer_to_others(options, free):
    for last in options.split("|"):
        text = f"Which?\n## Answer\n- [x] one\n- [ ] two\n- [ ] three\n- [ ] {last}"
        assert len(movable(family_of(text).question.parts[0].answers, "", [])) == free, last


@pytest.mark.parametrize(
    ("asked", "answer", "right", "wrong"),
    [
        ("Find it to two decimal places.", "49/64", "0.77", "0.76"),
        ("Find it (2 d.p.).", "49/64 ± 0.001", "0.77", "0.76"),
        ("Give answers to $1$ decimal place.\n## Part a\nFind it.", "49/64", "0.8", "0.7"),
        ("Round to 1 dp.\n## Part a\nFind it to 2 dp.", "49/64", "0.77", "0.8"),
        ("Find it to **two** significant figures.", "1264", "1300", "1200"),
        ("Find it to the nearest whole number.", "49/4", "12", "13"),
        ("Find it to the nearest tenth.", "49/64", "0.8", "0.7"),
        ("Find it to the nearest cent.", "0.586", "0.59", "0.58"),
        ("Find it to the nearest per cent.", "100 * 49/64 in %", "77%", "76%"),
        ("Find it to the nearest percent.", "49/64", "0.77", "1"),
        ("Find the cost per order, in dollars.", "0.586", "$0.59", "$0.58"),
        ("A call costs $2. What is the expected cost?", "0.586", "0.59", "0.6"),
        ("What is it?", "$12.45", "$12.45", "$13"),
        ("A call costs $2. Find the probability that it pays.", "0.586", "0.586", "0.59"),
        ("Times were recorded to one decimal place. Find it.", "49/64", "0.766", "0.8"),
        ("Assign it to the nearest centroid, as a decimal.", "49/64", "0.766", "0.8"),
        ("Round to the nearest dollar.\n## Part a\nFind the ratio.", "1.26", "1.26", "1"),
    ],
)
def test_the_rounding_that_is_asked_for_is_right(asked, answer, right, wrong):
    made = exercise(f"{asked}\n### Answer\n{answer}")
    assert [Marker().mark(made, 1, {"1a": x})[0].points for x in (right, wrong)] == [1, 0]
    assert "within" not in made.parts[0].prompt


def test_later_work_may_start_from_the_rounded_answer():
    made = exercise(
        "## Part a\nFind it to 2 dp.\n### Answer\nx = 49/64\n## Part b\nNow?\n### Answer\n7 * x"
    )
    marks = [Marker().mark(made, 1, {"1b": x})[1].points for x in ("5.39", "5.36", "5.42")]
    assert marks == [1, 1, 0]


@pytest.mark.parametrize(("asked", "width"), [("Now, to 2 dp?", ""), ("Now?", " ± 0.005")])
def test_follow_through_allows_what_the_question_allows(asked, width):
    first = "## Part a\nFind it to 2 dp.\n### Answer\nx = 49/64\n"
    text = f"{first}## Part b\n{asked}\n### Answer\nx / 3{width}"
    marker, made = Marker(find_family=lambda _: family_of(text)), exercise(text)
    marks = [marker.mark(made, 1, {"1a": "0.61", "1b": x})[1].points for x in ("0.20", "0.22")]
    assert marks == [1, 0]


def test_a_product_may_be_worked_in_any_order():
    """A student who starts with 2 / 3 = 0.6667 reaches 0.101 rather than 0.1."""
    made = exercise("Find it.\n## Answer\n2 * 30 / 3 - 19.9")
    assert [Marker().mark(made, 1, {"1a": x})[0].points for x in ("0.101", "0.15")] == [1, 0]


def test_each_box_has_its_own_rounding():
    made = exercise(
        "Give the mean to the nearest integer, and the share.\n## Answer\nMean: 49/4\nShare: 5/8"
    )
    assert made.parts[0].tolerance == [0.25, 0.001]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('Which?\n\nA. 0-1\nB. Hinge\n## Answer\n"B"', "- [x] the right one"),
        ('Which? (a) 0-1 (b) hinge\n## Answer\n"b"', "- [x] the right one"),
        ("{{ k }} of {{ n }}" + DRAWN + "\nk / n in %", "write 100 * (k / n)"),
        ("{{ k }} of {{ n }}" + DRAWN + "\nAccuracy (%): k / n", "may be a share"),
        ("{{ k }} of {{ n }}, as a percentage" + DRAWN + "\nx = k / n", "may be a share"),
        (PERCENTS + "\n## Answer\np / q in %", "may be a share"),
        ('Name it.\n## Answer\nOverfitting: "overfitting"', "gives the answer"),
        ("Find it.\n## Answer\nIt is 0.75: 0.75", "gives the answer"),
        ("Which?\n## Answer\n- [x] Hinge\n  Because it is.\n- [ ] Ramp", "line 4: students would"),
        ("Which?\n## Answer\n- [x] Hinge\n  Right.\n- [ ] Ramp\n  Wrong.", "`Feedback:`"),
        ("{{ k }} of {{ n }}" + DRAWN + "\n0.75", "uses none of the drawn numbers"),
    ],
)
def test_a_doubtful_answer_is_refused_unless_it_is_meant(text, complaint):
    assert complaint in refusal(text)
    assert exercise(text.replace("## Answer", "## Answer (as written)")).parts


@pytest.mark.parametrize(
    "heading",
    ["Proof", "Proof sketch", "Working", "Reasoning", "Justification", "Why it holds", "The idea"],
)
def test_a_model_answer_under_another_heading(heading):
    assert "line 3: students would see" in refusal(f"Prove it.\n\n### {heading}\nIt is a square.")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("Prove it.\n\n**Proof.** It is a square.", "line 3: students would see"),
        ("Find it.\n## Working\n1 + 2\n## Answer\n3", "line 2: students would see"),
        ("Why?\nNotes for markers: variance.", "line 2: students would see"),
        ("## Part a\nWhy?\n### Solution\nSo.\n\n**Part b (2 points)**\nHow?", "line 6: '**Part b"),
        ("(a) Why?\n### Solution\nSo.\n\n(b) Why not?", "line 5: '(b) Why not?' would be read"),
        ("(a) Why?\n### Solution\n(a) So.\n\n(b) Why not?", "left off the paper"),
        ("1. Why?\n### Solution\nSo.\n\n2. Explain it.", "left off the paper"),
        ("## Part a\nWhy?\n### Rubric\n- 1: so\n(b) How? (2 points)", "left off the paper"),
        ("Prove.\n## Rubric\n- 4: all\n- 2: half\n- 0: nothing", "added up to 6 points"),
        ("Prove.\n## Rubric\n- 4: complete proof\n- 2: partial proof", "Part a (4 points)"),
    ],
)
def test_what_would_leak_vanish_or_add_up_is_refused(text, complaint):
    assert complaint in refusal(text)


@pytest.mark.parametrize(
    "text",
    [
        "Find the flaw.\n### Proof\nIt is a square.",
        "Prove it.\n### Hint\nIt is a square.",
        "Prove it.\n### Working\n",
        "A model overfits.\n### The remedy\nExplain it.",
        "(a) Why? (b) How?\n## Solution\n(a) So.\n\n(b) Thus.",
        "## Part a\nWhy?\n### Solution\n(a) One reason.\n(b) Another.\n\n1. Find x.\n2. Find y.",
        "Prove it.\n## Solution\n**Part 1: base**\nSo.\n\n**Part 2: step**\nSo.",
        "## Part a\nWhich?\n### Answer\n- [ ] x\n- [x] y\n### Solution\n(b) is right.",
        "Which?\n## Answer\n- [x] A loss that is\n  convex\n- [ ] Ramp",
        'Which?\n## Answer\nBias or variance: "bias"',
        'Which class, A or B?\n## Answer\n"B"',
        "Find it.\n## Answer\nClass 1: 1",
        "Prove.\n## Rubric\n- 2: correct loss\n- 1: partial derivatives",
        "# T (4 points)\nProve.\n## Rubric\n- 4: all\n- 2: half\n- 0: nothing",
        *(f"{PERCENTS}\n## Answer\n{x} in %" for x in ("q - p", "p * q / 100", "100 * p / n")),
        PERCENTS + "\n## Answer\nsqrt(p * (100 - p) / n) in %",
    ],
)
def test_honest_work_is_not_refused(text):
    assert exercise(text).parts


@pytest.mark.parametrize(
    ("numbers", "printed"),
    [
        ("c = 2.50 to 6.00 by 0.50\nrequire c = 5", "5.00, $2.50"),
        ("c = one of 5.50, 4\nrequire c > 4", "5.50, $2.75"),
        ("c = one of 5.50, 4\nrequire c = 4", "4, $2"),
        ("| c |\n|-|\n| 0.80 |", "0.80, $0.40"),
        ("c = 0.80", "0.80, $0.40"),
    ],
)
def test_decimals_are_kept(numbers, printed):
    assert exercise("{{ c }}, ${{ c / 2 }}\n## Numbers\n" + numbers).statement == printed


@pytest.mark.parametrize(
    ("asked", "name", "label"),
    [
        ("Find the precision.", "ppv", ""),
        ("Find a value.", "a", ""),
        ("Find the PPV.", "ppv", r"$\text{ppv} =$"),
        (r"Find $\hat p$.", "p_hat", r"$\hat{p} =$"),
        (r"Find $\mu_0$.", "mu_0", r"${\mu}_{0} =$"),
    ],
)
def test_a_name_labels_a_box_only_if_the_paper_uses_it(asked, name, label):
    assert exercise(f"{asked}\n## Answer\n{name} = 3").parts[0].blanks[0].label == label


def test_added_parts_are_passed_over_by_name(monkeypatch):
    monkeypatch.setattr(question_file, "preview_pdf", lambda *_: b"")
    save("Why {{ given.misses }}?\n## Solution\nSo.", "q/extra.md")
    save("Find it to 2 decimal places.\n## Answer\n49/64", "q/plain.md")
    report, said = map(command_line.run, ("check q", "practice --questions q --out p.html"))
    assert "skip q/extra.md" in report
    assert report.endswith("1 passed, 0 failed\n")
    for each in (report, said):
        assert "q/extra.md uses {{ given.misses }}" in each
        assert "checked when that exam is built" in each


def test_an_import_keeps_a_doubtful_answer_and_allows_its_rounding():
    save("::L:: Which? A. one B. two {=B}\n\n::R:: 49/64 to 2 dp? {#0.7656:0.001}", "bank.txt")
    said = command_line.run("import bank.txt --out made")
    texts = [each.read_text() for each in sorted(Path("made").rglob("*.md"))]
    assert ["(as written)" in each for each in texts] == [True, False]
    assert "now allows the rounding" in said
