"""Runs the checks that apply to a question file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from mlgen.checks.arithmetic import arithmetic_faults
from mlgen.checks.expressions import (
    expression_faults,
    oracle_faults,
    printed_elsewhere,
    shared_answers,
)
from mlgen.checks.marking import marking_faults, perfect_script, typed_script
from mlgen.checks.one_family import Fault, Report
from mlgen.checks.oracle import MissingLibraryError
from mlgen.checks.question_notes import class_notes, early_answers, question_boxes, writing_notes
from mlgen.checks.rounding_students import student_faults
from mlgen.checks.variety import simulated_class, spread_of
from mlgen.families.derivations import Derivation, derivations
from mlgen.families.variant import Variant, draw_variants
from mlgen.marking.marker import Marker
from mlgen.model.exercise import Blank, Exercise, Part
from mlgen.planning.typed_questions import OpenedQuestion, open_question
from mlgen.questions.own.doubts import IF_MEANT, fixed_answers
from mlgen.questions.own.family import QuestionFamily
from mlgen.questions.own.question import AddedPartsError
from mlgen.questions.own.variants import composed, variant_with
from mlgen.questions.worked import asked_answers
from mlgen.render.documents import preview_pdf
from mlgen.render.terminal import exercise_text
from mlgen.support.errors import MlgenError

_MOST_FAULTS = 3
_THOROUGH_EVERY = 10
_ALL_FIGURES = 13


def check_question(source: Path | Derivation, variants: int) -> Report:
    report = Report(source.as_posix() if isinstance(source, Path) else source.id)
    try:
        _check(open_question(source), variants, report)
    except MissingLibraryError:
        raise
    except AddedPartsError as reason:
        report.is_passed_over = True
        report.notes.append(str(reason))
    except MlgenError as error:
        report.faults.append(Fault("file", str(error)))
    return report


def _check(opened: OpenedQuestion, count: int, report: Report) -> None:
    family, met = opened.family, dict[str, Variant]()
    answers_by_paper: dict[str, object] = {}
    is_drawn = bool(family.question.numbers.draws)
    for seed in map(str, range(count if is_drawn else 1)):
        stream = draw_variants(family, seed, "show", redraws=report.redraws)
        variant = next(stream) if is_drawn else variant_with(family, {})
        report.variants += is_drawn
        if variant.given_key in met:
            continue
        exercise = composed(family, variant, (seed, family.id))
        if not met:
            preview_pdf(exercise, opened.images)
            report.notes += printed_elsewhere(exercise)
        found = list(_variant_faults(variant, exercise, len(met) % _THOROUGH_EVERY == 0))
        if family.id in derivations():
            found += [("oracle", text) for text in oracle_faults(exercise)]
        paper, answers = _paper_and_answers(exercise)
        if answers_by_paper.setdefault(paper, answers) != answers:
            problem = "two papers read the same but have different answers; print what differs"
            found.append(("solvable", problem))
        report.faults += [Fault(check, text, seed) for check, text in found]
        met[variant.given_key] = variant
        if len(report.faults) >= _MOST_FAULTS:
            return
    _judge_together(family, simulated_class(family) if is_drawn else [*met.values()], report)


def _judge_together(family: QuestionFamily, drawn: Sequence[Variant], report: Report) -> None:
    boxes = question_boxes(family, drawn)
    for is_later, text in early_answers(family, boxes, drawn):
        if is_later:
            report.notes.append(text)
        else:
            report.faults.append(Fault("giveaway", text))
    report.notes += [*writing_notes(family.question), *class_notes(family, boxes, drawn)]
    for part in family.question.parts:
        for place, text in fixed_answers(part, family.question.numbers):
            report.notes.append(place.placed(f"{text}. {IF_MEANT}"))
    if family.question.numbers.draws:
        report.notes += shared_answers([family.expression_answers(each.given) for each in drawn])
        report.distinct_givens = len(drawn)
        report.answer_lists = len(set(map(asked_answers, drawn)))
        report.spread = [f"{box}: {spread_of(box.answers)}" for box in boxes]


def _variant_faults(
    variant: Variant, exercise: Exercise, thorough: bool
) -> Iterator[tuple[str, str]]:
    yield from (("arithmetic", text) for text in arithmetic_faults(exercise))
    yield from expression_faults(exercise)
    # Where the paper states a narrower range, students know to carry more figures.
    parts = {part.name: part for part in exercise.parts}
    solved = [
        _as_wide_as(parts[each.name], usual)
        for each, usual in zip(variant.sheet.questions, variant.blanks, strict=True)
    ]
    honest = replace(variant, blanks=[part.blanks for part in solved])
    for text in student_faults(honest, "", thorough, "give that answer a wider ±"):
        yield "students", text
    if thorough:
        exercise_text(exercise)  # reads every formula
        yield from (("marking", text) for text in _lost_marks(variant, exercise))
        texts = marking_faults(variant, structs.replace(exercise, parts=solved))
        yield from (("marking", text) for text in texts)


def _as_wide_as(part: Part, usual: Sequence[Blank]) -> Part:
    blanks = [
        structs.replace(blank, tolerance=max(blank.tolerance, other.tolerance))
        for blank, other in zip(part.blanks, usual, strict=True)
    ]
    return structs.replace(part, blanks=blanks)


def _lost_marks(variant: Variant, exercise: Exercise) -> Iterator[str]:
    """The key's own answers, of every kind, earn full marks."""
    typed = typed_script(exercise, 1, perfect_script(exercise), _ALL_FIGURES)
    marks = Marker(find_family=lambda _: variant.family).mark(exercise, 1, typed)
    for part, mark in zip(exercise.parts, marks, strict=True):
        if part.blanks[0].kind != "prose" and mark.points < mark.max_points:
            yield f"the key's own answer to part ({part.label}) loses marks; write it more plainly"


def _paper_and_answers(exercise: Exercise) -> tuple[str, object]:
    """Blind to the order of options."""
    blanks = [blank for part in exercise.parts for blank in part.blanks]
    texts = [exercise.title, exercise.statement, *(part.prompt for part in exercise.parts)]
    texts += [f"{each.label} {sorted(option.text for option in each.options)}" for each in blanks]
    answers = [
        sorted(option.text for option in each.options if str(option.value) in str(each.answer))
        or each.answer
        for each in blanks
        if each.kind != "prose"
    ]
    return "\n".join(texts), answers
