"""Every family is exported, read back and marked as each system would mark it."""

import re
from fractions import Fraction
from itertools import islice

import pytest

from export.canvas_reader import read_canvas
from export.moodle_reader import read_moodle
from export.reading_back import FAMILIES, check_html, items_of, option_for, slipped_values
from mlgen.export.moodle import MoodleBank
from mlgen.export.qti import CanvasQuiz
from mlgen.model.acceptance import accepts, flat


def figures_of(blocks):
    return [block.figure for block in blocks if block.figure]


def fields_by_part(question, exercise):
    """For each part, each blank's fields."""
    fields = iter(question.fields)
    counts = {"direction": 1}
    found = [
        [list(islice(fields, counts.get(b.kind, len(flat(b.answer))))) for b in part.blanks]
        for part in exercise.parts
    ]
    assert next(fields, None) is None
    return found


def moodle_matches(part, fields, values):
    """What each field makes of the values; None where a menu does not offer one."""
    for blank, own, value in zip(part.blanks, fields, values, strict=True):
        if own[0].kind == "NUMERICAL":
            yield from (field.match(cell) for field, cell in zip(own, flat(value), strict=True))
        else:
            chosen = option_for(blank, value, [each.text for each in own[0].alternatives])
            yield None if chosen is None else own[0].match(chosen)


def at_edge(blank, side, reach):
    """The blank's answer moved by so many tolerances."""
    if blank.kind in ("choice", "direction"):
        return blank.answer
    if blank.bounds:
        return blank.bounds[side > 0] + side * (reach > 1)

    def moved(answer, tolerance):
        if isinstance(answer, list):
            return [moved(*pair) for pair in zip(answer, tolerance, strict=True)]
        return answer + side * (reach * tolerance if tolerance else reach > 1)

    return moved(blank.answer, blank.tolerance)


@pytest.mark.parametrize("family", FAMILIES)
def test_moodle_marks_as_the_key_does(family):
    bank, items = MoodleBank("Bank", with_formulas=True), items_of(family)
    bank.add(items)
    questions = read_moodle(bank.content())
    assert len({tuple(question.category) for question in questions}) == 1
    for question, item in zip(questions, items, strict=True):
        exercise = item.exercise
        mark = sum(field.weight for field in question.fields)
        for part, fields in zip(exercise.parts, fields_by_part(question, exercise), strict=True):
            share = Fraction(str(part.points)) / Fraction(str(exercise.points)) / len(fields)
            assert {Fraction(sum(each.weight for each in own), mark) for own in fields} == {share}
            check_moodle_part(part, fields)
        assert question.text.count("<details>") == len(exercise.tables)
        assert f"at least {exercise.precision} significant figures" in question.text
        for text, files, figures in (
            (question.text, question.text_files, exercise.figures),
            (question.solution, question.solution_files, figures_of(exercise.blocks)),
        ):
            check_html(text, {f"@@PLUGINFILE@@/{k}": v for k, v in files.items()}, figures)


def check_moodle_part(part, fields):
    for side in (0, -1, 1):
        values = [at_edge(blank, side, 0.999) if side else blank.answer for blank in part.blanks]
        assert {each.credit for each in moodle_matches(part, fields, values)} == {1}
    for blank, own in zip(part.blanks, fields, strict=True):
        if own[0].kind == "NUMERICAL":
            for side in (-1, 1):
                cells = zip(own, flat(at_edge(blank, side, 1.05)), strict=True)
                assert not any(field.match(cell).credit for field, cell in cells)
        else:
            assert sum(each.credit for each in own[0].alternatives) == 1
    for slip, values in slipped_values(part):
        matches = list(moodle_matches(part, fields, values))
        lost = [each for each in matches if each is None or not each.credit]
        assert lost, slip.name
        if not any(blank.kind == "direction" for blank in part.blanks):
            assert all(each.feedback.startswith("Students who") for each in lost if each), slip.name


def canvas_score(item, blanks, values):
    """None if a value is not among the options."""
    if item.kind == "numerical_question":
        stated = re.search(r"Multiply your answer by \\\(([\d\\,]+)\\\)", item.text)
        factor = int(re.sub(r"\D", "", stated[1])) if stated else 1
        return item.score(repr(values[0] * factor))
    triples = zip(blanks, values, item.choices.values(), strict=True)
    chosen = [option_for(b, value, [text for text, _ in options]) for b, value, options in triples]
    return None if None in chosen else item.score(*chosen)


@pytest.mark.parametrize("family", FAMILIES)
def test_canvas_marks_as_the_key_does(family):
    package, items = CanvasQuiz("Quiz", True, "part", "en"), items_of(family)
    package.add(items)
    quiz = read_canvas(package.content())
    parts = items[0].exercise.parts
    assert [(group.pick, group.points) for group in quiz.groups] == [(1, p.points) for p in parts]
    assert quiz.points == items[0].exercise.points
    for index, group in enumerate(quiz.groups):
        assert len({item.kind for item in group.items}) == 1
        for item, exported in zip(group.items, items, strict=True):
            exercise = exported.exercise
            check_canvas_item(item, exercise.parts[index])
            prompts = re.findall(r"<strong>\((\w)\)</strong>", item.text)
            assert prompts == [part.label for part in parts[: index + 1]]
            assert item.text.count("<details>") == len(exercise.tables)
            check_html(item.text, quiz.files, exercise.figures)
            blocks = [block for part in exercise.parts[: index + 1] for block in part.working]
            blocks += exercise.closing if group is quiz.groups[-1] else []
            check_html(item.solution, quiz.files, figures_of(blocks))


def check_canvas_item(item, part):
    assert canvas_score(item, part.blanks, part.by_blank(part.answer)) == 1
    assert all(sum(right for _, right in options) == 1 for options in item.choices.values())
    for slip, values in slipped_values(part):
        assert canvas_score(item, part.blanks, values) != 1, slip.name
    if item.kind == "numerical_question":
        (blank,) = part.blanks
        assert len(item.ranges) == 1
        assert item.score("no idea") == 0
        for side in (-1, 1):
            assert accepts(blank, inside := at_edge(blank, side, 0.999))
            assert canvas_score(item, part.blanks, [inside]) == 1
            assert canvas_score(item, part.blanks, [at_edge(blank, side, 1.45)]) == 0
