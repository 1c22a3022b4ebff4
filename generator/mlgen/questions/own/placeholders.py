"""The {{ n }} in a question's text: finding each, and filling it."""

import re
from functools import lru_cache
from typing import NamedTuple

from mlgen.languages import Language
from mlgen.questions.own.formulas import Formula, Lookup
from mlgen.questions.own.number_text import as_printed, in_code, in_maths, in_words
from mlgen.questions.own.numbers import Numbers
from mlgen.questions.own.passage import Passage
from mlgen.solver.expression import Num
from mlgen.support.errors import MlgenError
from mlgen.text.spans import PLACEHOLDER, blanked, spans

_MOST = 300
# Enough of the text before a number to tell how it must be set.
_CONTEXT = 80


class _Found(NamedTuple):
    start: int
    end: int
    within: str
    formula: Formula


def placeholders(passage: Passage, numbers: Numbers) -> list[Formula]:
    found = _found(passage, frozenset(numbers.names))
    return [numbers.check_names(each.formula) for each in found]


def filled(passage: Passage, numbers: Numbers, lookup: Lookup, language: Language) -> str:
    text = passage.text
    for start, end, within, formula in reversed(_found(passage, frozenset(numbers.names))):
        cut, value, after = max(start - _CONTEXT, 0), formula.value(lookup), text[end:]
        before = text[cut:start]
        if isinstance(value, Num):
            places = numbers.places(formula, value.value)
            number = value.value if formula.name in numbers.drawn_names else as_printed(value.value)
            write = {"code": in_code, "maths": in_maths}.get(within, in_words)
            before, words = write(before, number, places, after)
            words = words if within or "$" in words else language.digits(words)
        else:
            words = language.say("yes" if value else "no") if isinstance(value, bool) else value
        text = text[:cut] + before + (f"{{{words}}}" if within == "maths" else words) + after
    return text.strip("\n").rstrip()


@lru_cache(maxsize=4096)
def _found(passage: Passage, names: frozenset[str]) -> list[_Found]:
    """Code and TeX have double braces of their own, which people write with no space inside."""
    text, found = passage.text, list[_Found]()
    if "{{" not in text:
        return found
    if text.count("{{") > _MOST:
        raise passage.error(f"a text may have {_MOST} pairs of {{{{ }}}}. Split it into parts.")
    words = PLACEHOLDER.sub(lambda each: "·" * len(each[0]), blanked(text, "code", "maths"))
    if stray := re.search(r"(?<!\\)\{\{", words):
        raise passage.at(stray.start()).error("close this {{ with }} on the same line.")
    for each in PLACEHOLDER.finditer(text):
        within = next((kind for low, high, kind in spans(text) if low <= each.start() < high), "")
        place, is_spaced = passage.at(each.start()), each[1][0] == each[1][-1] == " "
        if names and (is_spaced or not within or _is_formula_of(names, place, each[1])):
            found.append(_Found(*each.span(), within, Formula(place, each[1])))
        elif not within or (is_spaced and within == "maths"):
            raise place.error(
                f"{each[0][:40]} has no value, as the file has no section ## Numbers. Add one or, "
                "to print the braces, put them between ` signs."
            )
    return found


def _is_formula_of(names: frozenset[str], place: Passage, text: str) -> bool:
    try:
        used = set(Formula(place, text).names) - {"pi"}
    except MlgenError:
        return False
    return bool(used) and used <= names
