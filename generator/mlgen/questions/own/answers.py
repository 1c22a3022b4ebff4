"""The section Answer: what mlgen marks by itself."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from mlgen.questions.own.choices import Choices, has_options, read_choices
from mlgen.questions.own.formulas import Formula
from mlgen.questions.own.numbers import NAME, Numbers, without_reason
from mlgen.questions.own.sections import Passage, Section

MOST_BOXES = 12

_QUOTED = r"[\"“]([^\"“”]+)[\"”]"
_WORDS = re.compile(rf"{_QUOTED}(?:(?:,| or|, or) *{_QUOTED})*")
_NUMBER = r"[-+−]?[\d.]+(?:[eE][-+]?\d+)?"
_TOLERANCE = re.compile(r" *(?:±|\+/-|\+-) *(\d+(?:\.\d+)?(?:[eE]-?\d{1,2})?|\.\d+) *(%)?")
_NUMBER_AND_UNIT = re.compile(
    rf"({_NUMBER}(?:/\d+)?)(?: *(%)| +(?!if |or |and )([^\d\s<>=!≤≥^*/+×·÷−(-].*))"
)
_TRUTHS = {"true": "true", "false": "false", "yes": "true", "no": "false"}


@dataclass(frozen=True)
class Words:
    """Any of the spellings is right."""

    label: str
    spellings: list[Passage]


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


Answers = Choices | list[Words] | list[Result]


def read_answers(section: Section, numbers: Numbers) -> Answers:
    body = section.body.unfenced()
    if has_options(body):
        return read_choices(section.remark, body)
    items = [each for each in body.items() if not each.text.startswith(("```", "~~~"))]
    if not items:
        raise section.remark.error("nothing stands under this heading. Add the answer.")
    if len(items) > MOST_BOXES:
        raise items[0].error(f"a part may have {MOST_BOXES} answers. Put prose under ## Solution.")
    answers = [_answer(each, numbers) for each in items]
    words = [each for each in answers if isinstance(each, Words)]
    results = [each for each in answers if isinstance(each, Result)]
    if words and results:
        raise items[0].error("give words and numbers each a part of their own.")
    if answers[1:] and not all(each.label or getattr(each, "name", "") for each in answers):
        raise items[0].error("with several boxes, each needs a label, as in `Mean: 4.2`.")
    return words or results


def _answer(line: Passage, numbers: Numbers) -> Words | Result:
    text, reason = without_reason(line.text)
    label, text = (
        found.groups() if (found := re.fullmatch(r'([^"“]+[:?]) +(.+)', text)) else ("", text)
    )
    if _WORDS.fullmatch(text):
        return Words(label, [replace(line, text=each) for each in re.findall(_QUOTED, text)])
    if (word := text.lower().rstrip(".")) in _TRUTHS:
        return Result(
            label, Formula(line, _TRUTHS[word]), is_true_or_false=word in ("true", "false")
        )
    result = _measured(line, label, text)
    if (name := result.name) and result.formula.name != name:
        numbers.define(name, result.formula, reason)
    elif not numbers.definitions and not numbers.draws and set(result.formula.names) - {"pi"}:
        raise _not_an_answer(line)
    else:
        numbers.check_names(result.formula)
        name = result.formula.name if result.formula.name in numbers.definitions else ""
    return replace(result, name=name, reason=reason)


def _measured(line: Passage, label: str, text: str) -> Result:
    named = re.fullmatch(rf"(?:({NAME}) *)?=(?!=) *(.+)", text)
    name, text = (named[1] or "", named[2]) if named else ("", text)
    text, _, unit = text.partition(" in ")
    width, is_relative = None, False
    if found := _TOLERANCE.search(text):
        text, unit = text[: found.start()], unit or text[found.end() :]
        width, is_relative = Fraction(found[1]), bool(found[2])
    if found := _NUMBER_AND_UNIT.fullmatch(text.strip()):
        text, unit = found[1], unit or found[2] or found[3]
    # In "12% ± 1%", both are percentages.
    is_relative = is_relative and unit.strip() != "%"
    if re.search(r"[a-z]+ [a-z]+ [a-z]+|\$", re.sub(r"\b(if|else|and|or|not)\b", "+", text)):
        raise _not_an_answer(line)
    return Result(label, Formula(line, text), name, "", width, is_relative, unit.strip())


def _not_an_answer(line: Passage) -> Exception:
    return line.error(
        f"mlgen cannot mark '{line.text[:40]}' by itself. Put a word in \"quotes\". For an answer "
        "that you will mark by hand, call the heading Solution."
    )
