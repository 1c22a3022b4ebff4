"""Some parts of one variant as a Moodle question, of the type that suits them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mlgen.export import alternatives
from mlgen.export.accepted_ranges import numeral
from mlgen.export.cloze import Cloze
from mlgen.export.exercise_html import ExerciseHtml
from mlgen.export.items import ExportItem, Place, places_of

# Moodle refuses a file with a share of the mark that is not in its list, as an eleventh is not.
_MOST_RIGHT_OPTIONS = 10


class Answer(NamedTuple):
    text: str
    percent: float
    feedback: str = ""
    tolerance: str = ""


@dataclass(frozen=True)
class Question:
    type: str
    text: str
    answers: Sequence[Answer] = ()
    settings: dict[str, str] = field(default_factory=dict)
    for_grader: str = ""


def question_for(item: ExportItem, texts: ExerciseHtml, parts: Sequence[int]) -> Question:
    place, *others = asked = places_of(item.exercise, parts)
    blank = item.blank(place)
    has_no_type = blank.kind in ("vector", "matrix", "direction")
    has_many_right = blank.kind == "letters" and len(blank.answer) > _MOST_RIGHT_OPTIONS
    if others or has_no_type or has_many_right:
        return Question("cloze", Cloze(item, texts, parts).text())
    text = texts.question("item.html", asked=asked, menus={}, is_typed=True, factor="")
    if blank.kind == "prose":
        for_grader = texts.solution(range(place.part + 1))
        return Question("essay", text, settings={"responseformat": "editor"}, for_grader=for_grader)
    if blank.kind == "word":
        answers = [Answer(each, 100) for each in alternatives.words(item, place)]
        return Question("shortanswer", text, answers, {"usecase": "0"})
    if blank.options:
        return _choice(item, texts, place, text)
    answers = [
        Answer(numeral(span.centre), 100 * is_right, feedback, numeral(span.margin))
        for span, is_right, feedback in alternatives.ranges(item, texts, place, 0)
    ]
    return Question("numerical", text, answers)


def _choice(item: ExportItem, texts: ExerciseHtml, place: Place, text: str) -> Question:
    """Where several may be ticked, a wrong one cancels a right one."""
    offers, is_several = item.offers(place), item.blank(place).kind == "letters"
    share = round(100 / sum(offer.is_right for offer in offers), 5)
    answers = [
        Answer(
            texts.fragment(offer.text),
            share if offer.is_right else -share if is_several else 0,
            texts.fragment(offer.feedback) or alternatives.slip_feedback(texts, offer.slip),
        )
        for offer in offers
    ]
    if item.is_true_or_false(place):
        pairs = zip(answers, ("true", "false"), strict=True)
        return Question("truefalse", text, [each._replace(text=word) for each, word in pairs])
    # The solution, and the options themselves, may name options by their letters.
    settings = {
        "single": "false" if is_several else "true",
        "shuffleanswers": "false",
        "answernumbering": "ABCD" if offers[0].letter else "none",
    }
    return Question("multichoice", text, answers, settings)
