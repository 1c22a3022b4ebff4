"""A formula. templates/practice/expressions.js follows this."""

from contextlib import suppress

from mlgen.expressions.comparing import is_answer, likeness
from mlgen.expressions.parsing import Readings, parsed, readings
from mlgen.expressions.printing import as_text, shape
from mlgen.expressions.records import ExpressionRules
from mlgen.expressions.tokens import UnreadableError, plain
from mlgen.expressions.tree import UNDONE, Tree, names_in
from mlgen.marking.numerals import DATE
from mlgen.marking.reading.numbers import Reading
from mlgen.marking.vocabulary import portable
from mlgen.support.typed_text import tidied

DOUBTS = {
    "not_a_formula": "not one formula that can be read",
    "too_long": "too long or too deeply nested to read as a formula",
    "unknown_symbol": "has a symbol that the question does not, or one in the other letter case",
    "two_readings": "can be read in ways that differ",
    "needs_brackets": "right only with brackets that it lacks, or on the other side of its =",
    "rounded_formula": "close to the answer, but with a rounded number",
    "partly_undefined": "has no value for some or all values of its symbols",
    "other_symbols": "equal to the answer, but not in the symbols that were asked for",
    "other_form": "equal to the answer and to what the question prints, in a third form",
    "spreadsheet": "may be what a spreadsheet made of a formula that starts with =, + or -",
}
# As in d/dx(x^2), ∂L/∂w, diff(f, x) and (x^2)'.
UNDONE_DERIVATIVE = portable(
    r"(?:\bd|∂|\\partial)[^/+*-]*(?:/ ?\(?|\}\{)(?:d|∂|\\partial) ?[\\A-Za-z]"
    r"|\b(?:diff|derivative|grad)\b|[)\]]['′]|^[A-Za-z]['′]+(?:\([^()]*\))?$"
)
# An error, or a count of days. A name such as w1 is a cell, whose value takes the formula's place.
SPREADSHEET_MADE = portable(r"^(?:#[^ ]+|err:\d+|[1-5]\d{4})$")
CELL_NAME = portable(r"^[A-Za-z]{1,3}_?\d+$")
BARE_NUMBER = portable(r"^-?[\d.,]+$")


def read_expression(typed: str, answer: str, rules: ExpressionRules) -> Reading:
    """Its value is the expression as `as_text` prints it."""
    text, key = tidied(typed), parsed(answer, rules.names)
    try:
        reading = _read(plain(typed).split("="), key, rules)
    except UnreadableError as error:
        reading = Reading(doubt=DOUBTS[error.reason])
    may_be_cell = BARE_NUMBER.match(text) and any(map(CELL_NAME.match, names_in(key)))
    if may_be_cell or SPREADSHEET_MADE.match(text) or DATE.match(text):
        value = reading.value  # 1-theta has the form of a date
        if not (value and (any(map(str.isalpha, value)) or is_answer(value, answer, rules))):
            return Reading(doubt=DOUBTS["spreadsheet"])
    return reading


def _read(sides: list[str], key: Tree, rules: ExpressionRules) -> Reading:
    """The first of several sides names the answer, as f'(x) does. The rest must agree."""
    named = Readings([], [])
    with suppress(UnreadableError):
        named = readings(sides.pop(0), rules.names) if sides[1:] else named
    is_named_right = any(likeness(key, each, rules.symbols) == "same" for each in named.likely)
    try:
        found = [readings(each, rules.names, rules.has_other_logs) for each in reversed(sides)]
    except UnreadableError:
        if UNDONE_DERIVATIVE.search(sides[-1].strip()) and not is_named_right:
            return Reading(UNDONE)
        raise
    usual, *others = (tree for each in found for tree in each.likely)
    for other in others:
        if likeness(usual, other, rules.symbols) != "same":
            return Reading(doubt=f"{DOUBTS['two_readings']}: {as_text(usual)}, {as_text(other)}")
    value, alike = as_text(usual), likeness(key, usual, rules.symbols)
    if alike == "same":
        doubt = _doubt_of_form(usual, key, rules)
    elif alike == "unsure":
        doubt = "partly_undefined"
    elif is_named_right or any(
        likeness(key, x, rules.symbols) == "same" for x in found[0].unlikely
    ):
        doubt = "needs_brackets"
    else:
        doubt = "rounded_formula" if alike == "near" and "." in value else ""
    return Reading(doubt=f"{DOUBTS[doubt]}: read as {value}") if doubt else Reading(value)


def _doubt_of_form(tree: Tree, key: Tree, rules: ExpressionRules) -> str:
    """There is none about a copy of the question, which is not accepted."""
    own = shape(as_text(tree))
    if own in map(shape, rules.printed):
        return ""
    if rules.terms and names_in(tree) & {*rules.names} - {*rules.terms}:
        return "other_symbols"
    return "other_form" if rules.printed and own != shape(as_text(key)) else ""
