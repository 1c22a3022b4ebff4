"""A blank as the answers that Moodle lists, in a question of their own or in a cloze field."""

import html
from collections.abc import Iterator
from typing import NamedTuple

from mlgen.export.accepted_ranges import Span, span_of
from mlgen.export.exercise_html import ExerciseHtml
from mlgen.export.items import ExportItem, Place, own_slips_first, spellings_of
from mlgen.marking.slips import slip_width
from mlgen.model.acceptance import flat
from mlgen.model.exercise import Slip
from mlgen.questions.choice.distractors import is_wrong_number
from mlgen.render.formulas import plain_text
from mlgen.solver.numbers import as_decimal


class Range(NamedTuple):
    span: Span
    is_right: bool
    feedback: str = ""


def ranges(item: ExportItem, texts: ExerciseHtml, place: Place, cell: int) -> Iterator[Range]:
    """The first that matches counts, so the right answer comes before any slip."""
    part, blank = item.exercise.parts[place.part], item.blank(place)
    answer, tolerance = flat(blank.answer)[cell], flat(blank.tolerance)[cell]
    right = span_of(answer, tolerance, blank.bounds)
    if blank.bounds:
        yield Range(span_of(answer, 0), True)  # the one that Moodle shows as the right answer
    yield Range(_short(right), True)
    for slip in own_slips_first(part):
        value = part.by_blank(slip.answer)[place.blank]
        if is_wrong_number(blank, value) and not right.holds(as_decimal(flat(value)[cell])):
            slipped = flat(value)[cell]
            width = slip_width(slipped, answer, tolerance, item.exercise.precision_of(part))
            yield Range(_short(span_of(slipped, width)), False, slip_feedback(texts, slip))


def words(item: ExportItem, place: Place) -> list[str]:
    """To Moodle, a bare * stands for any letters."""
    return [each.replace("*", r"\*") for each in spellings_of(item.blank(place))]


def slip_feedback(texts: ExerciseHtml, slip: Slip | None) -> str:
    return in_unicode(texts.words("slip_here", explanation=slip.explanation)) if slip else ""


def in_unicode(markdown: str) -> str:
    """HTML for a pop-up, which MathJax may never see."""
    return html.escape(plain_text(markdown), quote=False)


def _short(span: Span) -> Span:
    return span.rounded(max(2 - span.margin.adjusted(), 0)) if span.margin else span
