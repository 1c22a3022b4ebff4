"""The page's scripts against the marker."""

import json
import random

from mlgen.api.families import draw_exercise
from mlgen.families.bank import open_bank
from mlgen.marking.reading import as_typed
from mlgen.model.acceptance import flat
from mlgen.practice.rules import part_rules
from practice.cases import (
    CASES,
    DIRECTION,
    GIGABYTES,
    KAPPA,
    MATRIX,
    NEGATIVE,
    RATE,
    USERS,
    VECTOR,
    WORD,
    graded,
)

JUDGE = """cases => JSON.stringify(JSON.parse(cases).map(([part, typed]) => {
  const marks = Judge.mark(part, typed);
  const name = (mark) => mark.slip?.name ?? (mark.isCoarse ? "coarse" : mark.verdict);
  return [marks.map(name), marks.map((mark) => mark.value)];
}))"""
SCRAPS = [
    *"0123456789০৯,.;/-−+e%^x()[]='½²$ ",
    *(", ", "0.49", "8", "158", "000", "1.5", "×10", " kg", " or ", "jan", " টাকা", " শতাংশ"),
    *(" MB", " GB", "k", " million", " per ", "s", " is ", ":", "...", "[1] ", "c(", "array(["),
    *(" (rounded)", r"\frac{1}{2}", "idk", "?", "апр", "月", " users", "22.4", "\n", "ß"),
]


def judged(page, trials):
    rules = [(part_rules(part, *rest), typed) for part, typed, *rest in trials]
    return json.loads(page.evaluate(JUDGE, json.dumps(rules)))


def disagreements(page, trials):
    return [
        (trial[1], found, wanted)
        for trial, found in zip(trials, judged(page, trials), strict=True)
        if found != (wanted := list(graded(*trial)))
    ]


def test_the_page_judges_as_the_table_says(visit):
    results = judged(visit(), [(case.part, case.typed, 4) for case in CASES])
    pairs = zip(CASES, results, strict=True)
    assert [(case.typed, found) for case, (found, _) in pairs if found != case.verdicts] == []


def test_page_and_marker_read_random_text_alike(visit):
    draw = random.Random(1)
    trials = [
        (part, [["".join(draw.choices(SCRAPS, k=draw.randint(1, 6)))]], 4)
        for part in (KAPPA, NEGATIVE, USERS, GIGABYTES, RATE, VECTOR, DIRECTION, MATRIX)
        for _ in range(800)
    ]
    assert disagreements(visit(), trials) == []


def test_page_and_marker_read_misspelt_words_alike(visit):
    draw, trials = random.Random(1), []
    scraps = [*'aesy -."*²\n', "", "", "the ", "un", "ies", " or ", "লস", "χ", "?"]
    for _ in range(1000):
        typed = draw.choice(["cross-entropy", "the log loss", "A*", "χ²", "none", ""])
        for _ in range(draw.randint(0, 3)):
            start = draw.randint(0, len(typed))
            typed = typed[:start] + draw.choice(scraps) + typed[start + draw.randint(0, 2) :]
        trials.append((WORD, [[typed]], 4))
    assert disagreements(visit(), trials) == []


def test_page_and_marker_agree_on_every_familys_answers_and_slips(visit):
    trials = [
        (part, [*map(_boxes, part.blanks, answers, [figures] * len(answers))], digits)
        for exercise in (draw_exercise(listing.id, 1) for listing in open_bank())
        for part in exercise.parts
        for answers in map(part.by_blank, [part.answer, *(slip.answer for slip in part.slips)])
        for digits in [exercise.precision_of(part)]
        for figures in (2, digits)
    ]
    assert disagreements(visit(), trials) == []


def test_page_and_marker_agree_on_the_units_of_every_family(visit):
    draw = random.Random(1)
    units = ["GB", "MB", "million", "ms", "minutes", "nats", "per second", "users", "%", "মিনিট"]
    trials = [
        (part, [[f"{b.answer} {draw.choice(units)}"] for b in part.blanks], 4, exercise.statement)
        for exercise in (draw_exercise(listing.id, 1) for listing in open_bank())
        for part in exercise.parts
        if all(blank.kind in ("number", "count") for blank in part.blanks)
    ]
    assert disagreements(visit(), trials) == []


def _boxes(blank, answer, figures):
    if blank.kind == "choice":
        return [next((str(i) for i, o in enumerate(blank.options) if o.value == answer), "")]
    cells = [as_typed(cell, figures) for cell in flat(answer)]
    return cells if len(cells) == len(flat(blank.answer)) else [as_typed(answer, figures)]


def test_one_number_in_a_vectors_first_box_is_not_taken_for_two(visit):
    trials = [(VECTOR, [[typed, ""]], 4) for typed in ("1,5", "8 158")]
    assert judged(visit(), trials) == [[["review"], [None]]] * 2
