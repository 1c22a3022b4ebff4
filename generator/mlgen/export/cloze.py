"""An exercise as the text of one Moodle cloze question, with a field for each thing to write."""

import html
import math
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from markupsafe import Markup

from mlgen.export.accepted_ranges import Span, numeral, span_of
from mlgen.export.exercise_html import ExerciseHtml
from mlgen.export.items import ExportItem, Place, UnexportableError, own_slips_first, places_of
from mlgen.marking.slips import slip_width
from mlgen.model.acceptance import flat
from mlgen.model.exercise import Blank, Exercise, Slip
from mlgen.questions.choice.distractors import is_wrong_number
from mlgen.render.formulas import plain_text
from mlgen.solver.numbers import as_decimal

# Moodle stores a question's mark with five digits before the point.
_LARGEST_MARK = 99_999
# Moodle makes a box as wide as its longest listed answer, which would show where the zeros are.
_BOX_WIDENER = "%0%-987654321:0"
# Stands for a field's opening brace, until the braces of the wording have been made harmless.
_OPENING = "\x01"
_LIKE_A_FIELD = re.compile(r"\{(?=\d*:[A-Z_]+:|#\d+\})")


class Entry(NamedTuple):
    """A blank's fields, in rows."""

    label: str
    kind: str
    rows: list[list[Markup]]


def is_chosen(blank: Blank) -> bool:
    """No field can accept every multiple of a direction, so it is chosen from four."""
    return blank.kind in ("choice", "direction")


def field_weights(exercise: Exercise) -> dict[Place, int]:
    """The least whole weights by which blanks share their part's points, and fields a blank's."""
    shares = {}
    for place in places_of(exercise):
        part = exercise.parts[place.part]
        blank = part.blanks[place.blank]
        fields = 1 if is_chosen(blank) else len(flat(blank.answer))
        shares[place] = Fraction(str(part.points)) / len(part.blanks) / fields
    scale = math.lcm(*(share.denominator for share in shares.values()))
    if scale * exercise.points > _LARGEST_MARK:
        raise UnexportableError("its points cannot be shared out in whole weights")
    return {place: int(share * scale) for place, share in shares.items()}


class Cloze:
    def __init__(self, item: ExportItem, texts: ExerciseHtml) -> None:
        self._item, self._texts = item, texts
        self._exercise = item.exercise
        self._weights = field_weights(item.exercise)

    def text(self) -> str:
        entries: list[list[Entry]] = [[] for _ in self._exercise.parts]
        for place in places_of(self._exercise):
            entries[place.part].append(self._entry(place))
        text = self._texts.question("cloze.html", entries=entries)
        return _LIKE_A_FIELD.sub("&#123;", text).replace(_OPENING, "{")

    def _entry(self, place: Place) -> Entry:
        blank = self._item.blank(place)
        if is_chosen(blank):
            return Entry(blank.label, "choice", [[self._choice(place)]])
        cells = [
            self._field(place, "NUMERICAL", [*self._numbers(place, cell), _BOX_WIDENER])
            for cell in range(len(flat(blank.answer)))
        ]
        across = len(blank.answer[0]) if blank.kind == "matrix" else len(cells)
        rows = [cells[start : start + across] for start in range(0, len(cells), across)]
        return Entry(blank.label, blank.kind, rows)

    def _choice(self, place: Place) -> Markup:
        offers = self._item.offers(place)
        alternatives = [
            ("=" if offer.is_right else "%0%")
            + _escaped(self._texts.html.inline(offer.text))
            + self._feedback(offer.slip)
            for offer in offers
        ]
        # A menu cannot show maths; radio buttons can.
        has_maths = any("$" in offer.text for offer in offers)
        return self._field(place, "MULTICHOICE_V" if has_maths else "MULTICHOICE", alternatives)

    def _numbers(self, place: Place, cell: int) -> Iterator[str]:
        """The first that matches counts, so the right answer comes before any slip."""
        part, blank = self._exercise.parts[place.part], self._item.blank(place)
        answer, tolerance = flat(blank.answer)[cell], flat(blank.tolerance)[cell]
        right = span_of(answer, tolerance, blank.bounds)
        if blank.bounds:
            yield f"={answer}:0"  # the one that Moodle shows as the right answer
        yield f"={_ranged(right)}"
        for slip in own_slips_first(part):
            value = part.by_blank(slip.answer)[place.blank]
            if is_wrong_number(blank, value) and not right.holds(as_decimal(flat(value)[cell])):
                slipped = flat(value)[cell]
                width = slip_width(slipped, answer, tolerance, self._exercise.precision_of(part))
                yield f"%0%{_ranged(span_of(slipped, width))}{self._feedback(slip)}"

    def _feedback(self, slip: Slip | None) -> str:
        """In Unicode, since it appears in a pop-up, which MathJax may never see."""
        if slip is None:
            return ""
        sentence = plain_text(self._texts.words("slip_here", explanation=slip.explanation))
        return "#" + _escaped(html.escape(sentence, quote=False))

    def _field(self, place: Place, kind: str, alternatives: list[str]) -> Markup:
        return Markup(f"{_OPENING}{self._weights[place]}:{kind}:{'~'.join(alternatives)}}}")


def _ranged(span: Span) -> str:
    short = span.rounded(max(2 - span.margin.adjusted(), 0)) if span.margin else span
    return f"{numeral(short.centre)}:{numeral(short.margin)}"


def _escaped(fragment: str) -> str:
    """HTML for the inside of a field, where Moodle decodes entities once and then unescapes."""
    text = str(fragment).replace("&", "&amp;").replace("#", r"\#").replace("}", r"\}")
    return re.sub(r"~|\\$", lambda found: f"&#{ord(found[0])};", text)
