"""The section Answer: what mlgen marks by itself."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from mlgen.questions.own.choices import Choices, has_options, read_choices
from mlgen.questions.own.draws import NAME
from mlgen.questions.own.expression_answers import (
    FURTHER_LINE,
    Expression,
    read_expression,
    read_further_line,
)
from mlgen.questions.own.formulas import Formula
from mlgen.questions.own.functions import FUNCTIONS
from mlgen.questions.own.numbers import Numbers, dashed_range
from mlgen.questions.own.passage import FENCES, Passage, without_reason
from mlgen.questions.own.sections import Section

MOST_BOXES = 12

_QUOTED = r"[\"“]([^\"“”]+)[\"”]"
_WORDS = re.compile(rf"(?:(.*?[:?]) )??({_QUOTED}(?:(?:,| or|, or) ?{_QUOTED})*)\.?")
_LABELLED = re.compile(r"(.+[:?]|\$[^$]+\$ =) (.+)")
_NUMBER = r"[-+−–]?[\d.]+(?:[eE][-+]?\d+)?"
_TOLERANCE = re.compile(
    r" ?(?:±|\+/[-−]|\+-) ?((?:[0-9]{1,15}(?:\.[0-9]{1,15})?|\.[0-9]{1,15})"
    r"(?:[eE][-+]?\d{1,2})?) ?(%)?"
)
_NUMBER_AND_UNIT = re.compile(
    rf"({_NUMBER}(?:/\d+)?)(?: ?([%°].*)| (?!if |or |and )([^\d\s<>=!≤≥^*/+×·÷−–(-].*))"
)
_RANGE = re.compile(rf"(?:from |between )?{_NUMBER} (?:to|and) {_NUMBER}.*")
# A unit is printed on the paper, so it must not be the rest of a sum or a sentence.
_UNIT = re.compile(r"(?:[^\W\d]|[%°$€£¥৳\\])[^,;=<>*×+]{0,39}")
_NOT_A_UNIT = re.compile(
    r"(?<!per)(?<!per )(?:^| )[-+]?\d|^e[-+]?\d|(?:\S+ ){4}|\b(?:because|since|so|as|thus|hence|"
    r"therefore|which|is|by|or|and|approx|approximately|exactly|rounded)\b"
)
_MONEY = re.compile(r"([-−–]?)(?:US)?\\?([$€£¥৳]) ?([^$]+(?:\$[\d.]+)?)")
_TRUTHS = {"true": "true", "false": "false", "yes": "true", "no": "false"}


@dataclass(frozen=True)
class Words:
    """Any of the spellings is right."""

    label: str
    spellings: list[Passage]
    reason: str = ""


@dataclass(frozen=True)
class Result:
    """A number, or a yes or no. `name` is its step, if it has a name."""

    label: str
    formula: Formula
    name: str = ""
    reason: str = ""
    tolerance: Fraction | None = None
    is_relative: bool = False
    unit: str = ""
    is_true_or_false: bool = False

    def width(self, answer: float) -> float:
        """Half the range that the file accepts."""
        return float(self.tolerance or 0) * (abs(answer) / 100 if self.is_relative else 1)


Answers = Choices | list[Words] | list[Result] | list[Expression]


def read_answers(section: Section, numbers: Numbers) -> Answers:
    body = section.body.unfenced()
    if has_options(body):
        return read_choices(section.remark, body)
    lines = [each for each in body.lines() if not each.text.startswith(FENCES)]
    if not lines:
        raise section.remark.error("nothing stands under this heading. Add the answer.")
    if sum(not FURTHER_LINE.fullmatch(each.text) for each in lines) > MOST_BOXES:
        raise lines[0].error(f"a part may have {MOST_BOXES} answers. Put prose under ## Solution.")
    answers: list[Words | Result | Expression] = []
    for line, below in zip(lines, [*lines[1:], None], strict=True):
        if answers and isinstance(answers[-1], Expression) and FURTHER_LINE.fullmatch(line.text):
            read_further_line(line, answers[-1], numbers)
        else:
            has_further = bool(below and FURTHER_LINE.fullmatch(below.text))
            answers.append(_answer(line, numbers, has_further))
    expressions = [each for each in answers if isinstance(each, Expression)]
    if expressions and len(expressions) < len(answers):
        raise lines[0].error("give formulas in symbols a part of their own.")
    words = [each for each in answers if isinstance(each, Words)]
    results = [each for each in answers if isinstance(each, Result)]
    if words and results:
        raise lines[0].error("give words and numbers each a part of their own.")
    if answers[1:] and not all(each.label or getattr(each, "name", "") for each in answers):
        raise lines[0].error("with several boxes, each needs a label, as in `Mean: 4.2`.")
    return words or results or expressions


def _answer(line: Passage, numbers: Numbers, has_further: bool) -> Words | Result | Expression:
    text, reason = without_reason(line.text)
    if found := _WORDS.fullmatch(text):
        spellings = [line.with_text(each.strip()) for each in re.findall(_QUOTED, found[2])]
        if not all(each.text for each in spellings):
            raise line.error("write a word between the quotes.")
        return Words(found[1] or "", spellings, reason)
    label, text = found.groups() if (found := _LABELLED.fullmatch(text)) else ("", text)
    if (word := text.lower().strip(".*")) in _TRUTHS:
        truth = Formula(line, _TRUTHS[word])
        return Result(label, truth, reason=reason, is_true_or_false=word in ("true", "false"))
    if expression := read_expression(line, label, text, reason, numbers, has_further):
        return expression
    result = _measured(line, label, text, numbers)
    if result.formula.is_equation and not label.endswith("?"):
        raise line.error("give only the answer, or only its formula. Working may follow a #.")
    if (name := result.name) and result.formula.name != name:
        numbers.define(name, result.formula, reason)
    elif not numbers.names and set(result.formula.names) - {"pi"}:
        raise _not_an_answer(line)
    else:
        numbers.check_names(result.formula)
        name = result.formula.name if result.formula.name in numbers.definitions else ""
    return replace(result, name=name, reason=reason)


def _measured(line: Passage, label: str, text: str, numbers: Numbers) -> Result:
    named = re.fullmatch(rf"(?:({NAME}) ?)?=(?!=) ?(.+)", text)
    name, text = (named[1] or "", named[2]) if named else ("", text)
    currency = ""
    if money := _MONEY.fullmatch(text):
        currency = money[2].replace("$", r"\$")
        text = money[1] + re.sub(r"(?<=[±-])( ?)\\?[$€£¥৳]", r"\1", money[3])
    text, _, stated = text.partition(" in ")
    units, width, is_relative = [stated], None, False
    if found := _TOLERANCE.search(text):
        text, units = text[: found.start()], [*units, text[found.end() :].strip()]
        width, is_relative = Fraction(found[1]), bool(found[2])
    if _RANGE.fullmatch(text) or dashed_range(text):
        raise line.error("write a range as its middle and half its width, as in 4.2 ± 0.1.")
    if found := _NUMBER_AND_UNIT.fullmatch(text.strip()):
        text, units = found[1], [*units, found[2] or found[3]]
        first = re.split(r"[^\w]", units[-1])[0]
        if first in (*numbers.names, "pi", "π") or (first in FUNCTIONS and "(" in units[-1]):
            raise line.error(f"to multiply, write {text} * {first}; for a unit, {text} in {first}.")
    unit = f"{currency} {_unit(line, {*filter(None, units)})}".strip()
    if re.search(r"[a-z] [a-z]+ [a-z]|\$", re.sub(r'\b(if|else|and|or|not)\b|".*?"', "+", text)):
        raise _not_an_answer(line)
    # In "12% ± 1%", both are percentages.
    return Result(label, Formula(line, text), name, "", width, is_relative and unit != "%", unit)


def _unit(line: Passage, typed: set[str]) -> str:
    for each in sorted(typed):
        if not _UNIT.fullmatch(each) or _NOT_A_UNIT.search(each):
            raise line.error(
                f"'{each[:40]}' would be printed as the unit. Write one number or formula, such as "
                "0.25, 1/6 or 3e5, with any ± and unit. An explanation may follow a #."
            )
    if len(typed) > 1:
        raise line.error("give the answer and its ± in the same unit.")
    return min(typed, default="")


def _not_an_answer(line: Passage) -> Exception:
    return line.error(
        f"mlgen cannot mark '{line.text[:40]}' by itself. Put a word in \"quotes\", and start "
        "options with - [ ] or - [x]. For a formula in x, write `symbol x` under ## Numbers. For "
        "an answer that you will mark by hand, call the heading Solution."
    )
