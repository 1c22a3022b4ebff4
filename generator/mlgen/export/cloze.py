"""An exercise as the text of one Moodle cloze question, with a field for each thing to write."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from markupsafe import Markup

from mlgen.export import alternatives
from mlgen.export.accepted_ranges import numeral
from mlgen.export.exercise_html import ExerciseHtml
from mlgen.export.items import ExportItem, Offer, Place, UnexportableError, places_of
from mlgen.model.acceptance import flat
from mlgen.model.exercise import Blank, Exercise
from mlgen.text.parsing import has_blocks

# Moodle stores a question's mark with five digits before the point.
_LARGEST_MARK = 99_999
# Moodle makes a box as wide as its longest listed answer, which would show where the zeros are.
_BOX_WIDENER = "%0%-987654321:0"
_WORD_WIDENER = "%0%" + "_" * 24
# Stands for a field's opening brace, until the braces of the wording have been made harmless.
_OPENING = "\x01"
_LIKE_A_FIELD = re.compile(r"\{(?=\d*:[A-Z_]+:|#\d+\})")


class Entry(NamedTuple):
    """A blank's fields, in rows."""

    label: str
    kind: str
    rows: list[list[Markup]]
    # Options that a field cannot hold. They stand above it, and it offers their letters.
    listed: Sequence[Offer] = ()


def is_chosen(blank: Blank) -> bool:
    """No field can accept every multiple of a direction, so it is chosen from four."""
    return blank.kind in ("choice", "letters", "direction")


def field_weights(exercise: Exercise, parts: Sequence[int]) -> dict[Place, int]:
    """The least whole weights by which blanks share their part's points, and fields a blank's."""
    shares = {}
    for place in places_of(exercise, parts):
        part = exercise.parts[place.part]
        blank = part.blanks[place.blank]
        fields = 1 if is_chosen(blank) else len(flat(blank.answer))
        shares[place] = Fraction(str(part.points)) / len(part.blanks) / fields
    scale = math.lcm(*(share.denominator for share in shares.values()))
    if scale * sum(exercise.parts[each].points for each in parts) > _LARGEST_MARK:
        raise UnexportableError("its points cannot be shared out in whole weights")
    return {place: int(share * scale) for place, share in shares.items()}


class Cloze:
    def __init__(self, item: ExportItem, texts: ExerciseHtml, parts: Sequence[int]) -> None:
        self._item, self._texts = item, texts
        self._weights = field_weights(item.exercise, parts)

    def text(self) -> str:
        entries: dict[int, list[Entry]] = {}
        for place in self._weights:
            entries.setdefault(place.part, []).append(self._entry(place))
        points = sum(self._item.exercise.parts[each].points for each in entries)
        has_numbers = any(self._item.blank(place).is_numeric for place in self._weights)
        text = self._texts.question(
            "cloze.html", entries=entries, points=points, has_numbers=has_numbers
        )
        return _LIKE_A_FIELD.sub("&#123;", text).replace(_OPENING, "{")

    def _entry(self, place: Place) -> Entry:
        blank = self._item.blank(place)
        if is_chosen(blank):
            return self._choice(place)
        if blank.kind == "word":
            right = ["=" + _escaped(each) for each in alternatives.words(self._item, place)]
            box = self._field(place, "SHORTANSWER", [*right, _WORD_WIDENER])
            return Entry(blank.label, blank.kind, [[box]])
        cells = [
            self._field(place, "NUMERICAL", [*self._numbers(place, cell), _BOX_WIDENER])
            for cell in range(len(flat(blank.answer)))
        ]
        across = len(blank.answer[0]) if blank.kind == "matrix" else len(cells)
        rows = [cells[start : start + across] for start in range(0, len(cells), across)]
        return Entry(blank.label, blank.kind, rows)

    def _choice(self, place: Place) -> Entry:
        blank, offers = self._item.blank(place), self._item.offers(place)
        # Moodle keeps no files for a field's options.
        are_listed = bool(offers[0].letter) and any(has_blocks(each.text) for each in offers)
        choices = [
            _alternative(
                offer.is_right,
                _escaped(offer.letter if are_listed else self._texts.option(offer)),
                alternatives.in_unicode(offer.feedback)
                or alternatives.slip_feedback(self._texts, offer.slip),
            )
            for offer in offers
        ]
        # A menu cannot show maths, code or a long statement; radio buttons can.
        is_short = not any("$" in offer.text or offer.letter for offer in offers)
        kind = "MULTICHOICE" if is_short else "MULTICHOICE_V"
        field = self._field(place, "MULTIRESPONSE" if blank.kind == "letters" else kind, choices)
        return Entry(blank.label, "choice", [[field]], offers if are_listed else ())

    def _numbers(self, place: Place, cell: int) -> Iterator[str]:
        for span, is_right, feedback in alternatives.ranges(self._item, self._texts, place, cell):
            yield _alternative(is_right, f"{numeral(span.centre)}:{numeral(span.margin)}", feedback)

    def _field(self, place: Place, kind: str, choices: list[str]) -> Markup:
        return Markup(f"{_OPENING}{self._weights[place]}:{kind}:{'~'.join(choices)}}}")


def _alternative(is_right: bool, text: str, feedback: str) -> str:
    return ("=" if is_right else "%0%") + text + (feedback and "#" + _escaped(feedback))


def _escaped(fragment: str) -> str:
    """HTML for the inside of a field, where Moodle decodes entities once and then unescapes."""
    text = str(fragment).replace("&", "&amp;").replace("#", r"\#").replace("}", r"\}")
    return re.sub(r"~|\\$|&amp;$", lambda found: f"&#{ord(found[0][0])};", text)
