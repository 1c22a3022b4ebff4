"""Simulated students, marked from the text that they would type."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from mlgen.assignment.responses import columns_of
from mlgen.checks.rounding_students import Rounder
from mlgen.families.answers import answers_of
from mlgen.families.variant import Variant, rerun
from mlgen.marking.follow_through.reworking import keys_of
from mlgen.marking.follow_through.written_answer import Written
from mlgen.marking.marker import BLURRED, Marker
from mlgen.marking.reading import as_typed, read_answer
from mlgen.model.acceptance import accepts, flat
from mlgen.model.exercise import Exercise, Json, Part
from mlgen.model.marks import PartMark
from mlgen.render.formulas import plain_text
from mlgen.solver.expression import StepKey
from mlgen.solver.matrix import cells_of
from mlgen.solver.numbers import Value, round_significant
from mlgen.solver.sheet_entries import Decision, SolvedPart

# What a student writes, by the part's name: a value for each blank.
Script = dict[str, list[Json]]
# What a simulated error multiplies an answer by.
_ERRORS = Fraction("0.8137"), Fraction("0.7621")


def marking_faults(variant: Variant, exercise: Exercise) -> Iterator[str]:
    marker = Marker(find_family=lambda _: variant.family)
    perfect = perfect_script(exercise)
    most = variant.family.metadata.precision
    typed = partial(as_typed, digits=most - 1)

    def marked(script: Script, digits: int = most - 1) -> list[PartMark]:
        return marker.mark(exercise, 1, typed_script(exercise, 1, script, digits))

    yield from _losses("the perfect student", marked(perfect, 13))
    yield from _losses("an honest rounder", marked(honest_script(variant)))
    for index, part in enumerate(exercise.parts):
        yield from _option_faults(part)
        for slip in part.slips:
            mark = marked(perfect | {part.name: part.by_blank(slip.answer)})[index]
            # Two slips that are written alike cannot be told apart by anyone.
            alike = [each.name for each in part.slips if typed(each.answer) == typed(slip.answer)]
            if mark.slip not in alike or mark.points >= mark.max_points:
                yield f"the slip '{slip.name}' in '{part.name}' is marked as {mark.blanks}"
        if index + 1 < len(exercise.parts) and (script := _telling_error(variant, part, most - 1)):
            marks = marked(script)
            if marks[index].points >= marks[index].max_points:
                yield f"an error in '{part.name}' costs nothing: {marks[index].blanks}"
            student = f"a student who errs only in '{part.name}' ({marks[index].blanks[0].typed})"
            yield from _losses(student, marks[:index] + marks[index + 1 :])


def _telling_error(variant: Variant, part: Part, digits: int) -> Script:
    """One that by chance puts its number in another box too would go to review, as a guess."""
    for factor in _ERRORS:
        script = erring_script(variant, part, factor)
        typed = [as_typed(value, digits) for values in script.values() for value in values]
        if not script or typed.count(as_typed(script[part.name][0], digits)) == 1:
            break
    return script


def typed_script(exercise: Exercise, number: int, script: Script, digits: int) -> dict[str, str]:
    return {
        column: as_typed(value, digits)
        for part in exercise.parts
        for column, value in zip(columns_of(number, part), script.get(part.name, []), strict=False)
    }


def perfect_script(exercise: Exercise) -> Script:
    return {part.name: part.by_blank(part.answer) for part in exercise.parts}


def honest_script(
    variant: Variant, error: dict[StepKey, Value | str | bool] | None = None
) -> Script:
    """The work of a student who rounds everything and reads the tables, with an error put in."""
    rounder = Rounder(variant.family.metadata.precision, lambda: True)
    questions = rerun(variant.family, variant.given, replacements=error, carry=rounder).questions
    shapes = {question.name: _shape(question) for question in variant.sheet.questions}
    # A part that the error turned into another question has no answer to give.
    return {q.name: answers_of(q) for q in questions if _shape(q) == shapes.get(q.name)}


def erring_script(variant: Variant, part: Part, factor: Fraction = _ERRORS[0]) -> Script:
    """An error in the part's first blank, carried on to more figures than are written down."""
    answer = next(q for q in variant.sheet.questions if q.name == part.name).answers[0]
    blank, wrong = part.blanks[0], list[Value | str | bool]()
    if isinstance(answer, Decision):
        wrong += [option for option in answer.options if option != answer.value]
    elif isinstance(value := cells_of(answer)[0].value, int):
        wrong.append(value + 1 + 2 * int(flat(blank.tolerance)[0]))
    else:
        changed = float(value) * float(factor) or float(factor) / 3
        wrong.append(Fraction(round_significant(changed, variant.family.metadata.precision)))
    script = honest_script(variant, {keys_of(answer)[0]: wrong[0]}) if wrong else {}
    if part.name not in script or accepts(blank, script[part.name][0], 1.5):
        return {}
    digits = variant.family.metadata.precision
    read = read_answer(as_typed(script[part.name][0], digits - 1), blank).value
    is_trivial = read is not None and not Written(part, 0, read, False, digits).can_be_followed
    return {} if is_trivial else script


def _shape(question: SolvedPart) -> list[tuple[type, int]]:
    return [(type(answer), len(keys_of(answer))) for answer in question.answers]


def _losses(student: str, marks: Sequence[PartMark]) -> Iterator[str]:
    for blank in (blank for part in marks for blank in part.blanks):
        if blank.verdict in ("wrong", "slip", "review") and blank.note != BLURRED:
            why = f"{blank.verdict} {blank.note}".strip()
            yield f"{student} loses {blank.column} for '{blank.typed}' ({why})"


def _option_faults(part: Part) -> Iterator[str]:
    for blank in part.blanks:
        for option in blank.options:
            for typed in (plain_text(option.text), as_typed(option.value, 0)):
                if read_answer(typed, blank).value != option.value:
                    yield f"'{typed}' is not read as the option '{option.value}' of '{part.name}'"
