"""What may make a question file too easy or unfair, though its author may mean it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from mlgen.checks.boxes import Box
from mlgen.checks.free_marks import free_mark_faults
from mlgen.checks.given_columns import GivenColumns
from mlgen.checks.variety import CLASS_SIZE
from mlgen.families.variant import Variant
from mlgen.questions.own.choices import Choices
from mlgen.questions.own.family import QuestionFamily
from mlgen.questions.own.formulas import Formula, Lookup
from mlgen.questions.own.functions import CONSTANTS
from mlgen.questions.own.parts import QuestionPart
from mlgen.questions.own.placeholders import placeholders
from mlgen.questions.own.question import Question
from mlgen.questions.own.variants import composed
from mlgen.questions.own.worth import POINTS
from mlgen.solver.expression import Num
from mlgen.solver.numbers import to_json

_COMPARED = 50
_LOPSIDED = 0.8
_LONG_OPTION, _TIMES_LONGER = 40, 1.8
_POINTS_IN_TEXT = re.compile(rf"[(\[]\d[\d.]{{0,5}} {POINTS}[)\]]", re.IGNORECASE)
# One that ends in 5, such as 0.25, is more likely exact.
_SHORT_DECIMAL = re.compile(r"[-−]?(?:0?\.0*[1-9]|[1-9]\.)[1-46-9]")


def question_boxes(family: QuestionFamily, drawn: Sequence[Variant]) -> list[Box]:
    """With the ranges that the file gives them."""
    exercises = [composed(family, each, ("check",)) for each in drawn if each.blanks]
    places = [ascii_lowercase.index(each.name) for each in drawn[0].sheet.questions]
    return [
        Box(
            part,
            place,
            [each.sheet.questions[index].answers[place] for each in drawn],
            [each.parts[part].blanks[place] for each in exercises],
        )
        for index, part in enumerate(places)
        for place in range(len(drawn[0].blanks[index]))
    ]


def early_answers(
    family: QuestionFamily, boxes: Sequence[Box], drawn: Sequence[Variant]
) -> Iterator[tuple[bool, str]]:
    """Each {{ }} that always prints an answer, and whether it comes only in a later part."""
    question = family.question
    shown = [(0, question.statement)]
    for index, part in enumerate(question.parts):
        shown += [(index, each) for each in (*part.asked(), *part.options)]
    lookups = [family.plain_values(each.given) for each in drawn[:_COMPARED]]
    starts = {*question.numbers.drawn_names, *question.told.given}
    for box in (each for each in boxes if each.is_number):
        name = question.parts[box.part].results[box.place].name
        varies = len(set(box.answers[:_COMPARED])) > 1
        for index, passage in shown:
            for formula in placeholders(passage, question.numbers):
                if formula.name in starts or not (varies or (name and formula.name == name)):
                    continue
                if [_number(formula, each) for each in lookups] == box.answers[:_COMPARED]:
                    said = f"{{{{ {formula.text} }}}} prints the answer to {box}; reword it"
                    yield index > box.part, formula.place.placed(said)


def class_notes(
    family: QuestionFamily, boxes: Sequence[Box], drawn: Sequence[Variant]
) -> Iterator[str]:
    question = family.question
    if not question.numbers.draws:
        yield from dict.fromkeys(drawn[0].sheet.objections)
        return
    if len(drawn) < CLASS_SIZE and not question.allows_repeats:
        yield (
            f"it has numbers for {len(drawn)} papers; for more, widen its ranges, or give it the "
            "setting repeats: yes"
        )
    if family.metadata.practice == "none":
        yield "it has too few sets of numbers to keep some for previews and practice pages"
    yield from free_mark_faults(boxes, GivenColumns(drawn))
    for box in (each for each in boxes if each.is_decision):
        shown, times = Counter(blank.shown for blank in box.blanks).most_common(1)[0]
        is_drawn = question.parts[box.part].results[box.place].formula.name not in CONSTANTS
        if is_drawn and times > _LOPSIDED * len(drawn):
            yield f"{box}: '{shown}' is right on {times / len(drawn):.0%} of papers"


def writing_notes(question: Question) -> Iterator[str]:
    for name, place in question.told.assumed.items():
        yield place.placed(f"this needs '{name}', which is not printed, so students must know it")
    for passage in (question.statement, *(part.prompt for part in question.parts)):
        if found := _POINTS_IN_TEXT.search(passage.text):
            said = f"'{found[0]}' is only printed; to set points, put it in a heading"
            yield passage.at(found.start()).placed(said)
    for label, part in zip(ascii_lowercase, question.parts, strict=False):
        yield from _part_notes(label, part)


def _part_notes(label: str, part: QuestionPart) -> Iterator[str]:
    if not (part.answers or part.solution or part.rubric):
        yield f"part ({label}) has no solution or rubric, so the key gives a marker nothing"
    for formula in (each.formula for each in part.results if each.tolerance is None):
        if _SHORT_DECIMAL.fullmatch(formula.text):
            said = f"{formula.text} is taken as exact; if you rounded it, add a ± or more figures"
            yield formula.place.placed(said)
    if isinstance(part.answers, Choices) and not part.answers.is_several:
        lengths = [len(each.text) for each in part.options]
        right = lengths.pop(part.answers.right[0])
        if right > max(_LONG_OPTION, _TIMES_LONGER * max(lengths)):
            yield f"the right option of part ({label}) is much the longest, so it can be guessed"


def _number(formula: Formula, lookup: Lookup) -> float | None:
    return to_json(value.value) if isinstance(value := formula.value(lookup), Num) else None
