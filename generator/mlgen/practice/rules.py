"""What the page's scripts need in order to judge a part as `mlgen grade` does."""

import re

from mlgen.marking import numerals
from mlgen.marking.reading import (
    LONGEST_ANSWER,
    NO_ANSWER,
    expressions,
    notation,
    numbers,
    units,
    words,
)
from mlgen.marking.slips import slip_target
from mlgen.marking.vocabulary import WORDS
from mlgen.model.acceptance import accepts, shape_of
from mlgen.model.exercise import Blank, Json, Part, Slip
from mlgen.practice.expression_rules import rules_of_blank, shared_rules


def reading_rules() -> Json:
    """The marker's own patterns, words and limits, so that the scripts keep no copy of them."""
    patterns = {
        "number": numerals.NUMBER,
        "notAUnit": numerals.NOT_A_UNIT,
        "bracketed": numerals.BRACKETED,
        "otherAnswer": numerals.OTHER_ANSWER,
        "date": numerals.DATE,
        "plain": numerals.PLAIN,
        "noAnswer": NO_ANSWER,
        "inBrackets": numbers.IN_BRACKETS,
        "restated": numbers.RESTATED,
        "shortDate": numbers.SHORT_DATE,
        "working": numbers.WORKING,
        "rowEnd": numbers.ROW_END,
        "term": units.TERM,
        "ending": units.ENDING,
        "quotesAndStop": words.QUOTES_AND_STOP,
        "hyphen": words.HYPHEN,
        "article": words.ARTICLE,
        "punctuation": words.PUNCTUATION,
        "singularEnding": words.SINGULAR_ENDING,
        "undoneDerivative": expressions.UNDONE_DERIVATIVE,
        "spreadsheetMade": expressions.SPREADSHEET_MADE,
        "cellName": expressions.CELL_NAME,
        "bareNumber": expressions.BARE_NUMBER,
    }
    return {
        "expressions": shared_rules(),
        "patterns": {name: _source(pattern) for name, pattern in patterns.items()},
        "groupings": [*map(_source, numerals.GROUPED)],
        "separators": [*map(_source, numbers.SEPARATORS)],
        "rewrites": [[_source(old), new.replace("\\", "$")] for old, new in notation.REWRITES],
        "nouns": sorted(WORDS["nouns"]),
        "longestAnswer": LONGEST_ANSWER,
        "longestNumber": numerals.LONGEST_NUMBER,
        "shortestStem": words.SHORTEST_STEM,
        "typoLengths": words.TYPO_LENGTHS,
        "days": [numbers.DAYS_OF_1930, numbers.DAYS_OF_2020, numbers.DAYS_OF_2050],
    }


def part_rules(part: Part, digits: int, statement: str = "") -> Json:
    return {
        "blanks": [_blank_rules(blank, part.prompt, statement) for blank in part.blanks],
        "slips": [_slip_rules(slip, part, digits) for slip in part.slips],
    }


def _source(pattern: re.Pattern[str]) -> str:
    return pattern.pattern.replace("(?P<", "(?<")


def _blank_rules(blank: Blank, prompt: str, statement: str) -> Json:
    rules = _range_of(blank) | {"options": [option.value for option in blank.options]}
    if blank.expression:
        return rules | rules_of_blank(blank.expression)
    if blank.kind == "word":
        return rules | {"spellings": words.plain_spellings(blank)}
    if blank.kind not in ("number", "count"):
        return rules
    allowed = units.allowed_after(units.Question(blank.label, prompt, statement))
    return rules | {
        "asksForPercent": units.asks_for_percent(blank, prompt),
        "factors": allowed.factors,
        "nouns": sorted(allowed.nouns),
        "size": allowed.size,
    }


def _slip_rules(slip: Slip, part: Part, digits: int) -> Json:
    pairs = list(zip(part.blanks, part.by_blank(slip.answer), strict=True))
    return {
        "name": slip.name,
        "inherited": slip.inherited,
        "spoilt": [index for index, pair in enumerate(pairs) if not accepts(*pair)],
        "targets": [_target(*pair, digits) for pair in pairs],
    }


def _target(blank: Blank, slipped: Json, digits: int) -> Json:
    """The values that the slip explains; None if the blank cannot hold them."""
    if shape_of(slipped) != shape_of(blank.answer):
        return None
    if blank.expression:
        return {"kind": blank.kind, "answer": slipped}
    if not blank.is_numeric or isinstance(slipped, str | bool):
        return {"kind": "choice", "answer": slipped}
    return _range_of(slip_target(blank, slipped, digits))


def _range_of(blank: Blank) -> dict[str, Json]:
    return {name: getattr(blank, name) for name in ("kind", "answer", "tolerance", "bounds")}
