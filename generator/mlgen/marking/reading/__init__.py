"""What a student typed in one blank, as a value of that blank's kind."""

import re

from mlgen.marking.numerals import DATE, without_noise
from mlgen.marking.reading.choices import read_choice, read_letters
from mlgen.marking.reading.expressions import read_expression
from mlgen.marking.reading.notation import in_plain_notation
from mlgen.marking.reading.numbers import Reading, read_cells, read_number
from mlgen.marking.reading.units import Question, asks_for_percent
from mlgen.marking.reading.words import read_word
from mlgen.marking.vocabulary import WORDS, any_word, portable
from mlgen.model.acceptance import accepts
from mlgen.model.exercise import Blank, Json
from mlgen.solver.numbers import round_significant
from mlgen.support.typed_text import tidied

__all__ = ["BY_RUBRIC", "LONGEST_ANSWER", "Reading", "as_typed", "asks_for_percent", "read_answer"]

LONGEST_ANSWER = 1000
BY_RUBRIC = "a short answer, for you to mark by the rubric in the key"
NO_ANSWER = portable(rf"^(?:{any_word(map(re.escape, WORDS['no_answer']))})?[-?.!।_ ]*$")
_OWN_UNIT = re.compile(r" \(([^\d()][^()]*)\):$")
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20})?")


def read_answer(typed: str, blank: Blank, prompt: str = "", statement: str = "") -> Reading:
    """The part's prompt and the exercise's statement say which units may follow a number."""
    if blank.kind in ("number", "count") and _PLAIN_NUMBER.fullmatch(typed):
        value = without_noise(float(typed))
        if accepts(blank, value):  # most of a class's answers
            return Reading(value)
    if blank.kind == "prose":  # never a mark: in a form, students fill this column themselves
        return Reading(doubt=BY_RUBRIC)
    if len(typed) > LONGEST_ANSWER:
        return Reading(doubt=f"longer than {LONGEST_ANSWER} characters")
    text = tidied(typed)
    if blank.expression:
        reading = read_expression(typed, blank.answer, blank.expression)
    else:
        reading = _read(text, blank, Question(blank.label, prompt, statement))
    # In Latin letters, "na" is Bengali for no.
    may_be_no = text == "na" and isinstance(blank.answer, bool)
    is_unread = reading.value is None or (blank.kind == "word" and reading.value != blank.answer)
    is_unanswered = is_unread and NO_ANSWER.match(text) and not may_be_no
    return Reading() if is_unanswered else reading


def _read(text: str, blank: Blank, question: Question) -> Reading:
    if blank.kind == "choice":
        return read_choice(text, blank, question)
    if blank.kind == "letters":
        return read_letters(text, blank.options)
    if blank.kind == "word":
        return read_word(text, blank)
    if DATE.match(text):
        return Reading(doubt="a date or time, which a spreadsheet may have made of a number")
    if isinstance(blank.answer, list):
        return read_cells(in_plain_notation(text), blank)
    reading = read_number(in_plain_notation(text), blank, question)
    # A question file may name any unit, such as N·m.
    unit = _OWN_UNIT.search(tidied(blank.label)) if reading.value is None else None
    if unit and text.endswith(unit[1]):
        return read_number(in_plain_notation(text.removesuffix(unit[1])), blank, question)
    return reading


def as_typed(value: Json, digits: int) -> str:
    """Text that reads back as the value, to so many figures. A whole number is given in full."""
    if isinstance(value, list):
        return "[" + ", ".join(as_typed(item, digits) for item in value) + "]"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{float(round_significant(value, digits)):.15g}"
    return str(value)
