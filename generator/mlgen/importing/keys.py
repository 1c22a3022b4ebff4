"""A source's weighted answers as a part's key. What the key cannot say is noted or refused."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Context, Decimal
from html import escape

from mlgen.importing.source import Answer, Choice, NotCarriedError, Number, Part, SourceQuestion
from mlgen.importing.text_formats import is_written, words_of

Range = tuple[Decimal, Decimal]

_FULL = 0.999
_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,40}\.?[0-9]{0,40}|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,2})?")
# Exports hold binary floats, such as 0.30000000000000004.
_WITHOUT_NOISE = Context(prec=15)
_QUOTE = re.compile('["“”]')
_WILDCARD = re.compile(r"(?<!\\)\*")


def number_in(text: str) -> Decimal:
    if not _NUMBER.fullmatch(typed := text.strip().replace("−", "-")):
        raise NotCarriedError(f"'{typed[:40]}' is not a number with a decimal point")
    return _WITHOUT_NOISE.create_decimal(typed)


def numeral(number: Decimal) -> str:
    short = (number + 0).normalize(_WITHOUT_NOISE)
    return (
        f"{short:e}" if -int(short.as_tuple().exponent) > 15 or abs(short) >= 1e15 else f"{short:f}"
    )


def _around(centre: str, margin: str) -> Range:
    middle, width = number_in(centre), abs(number_in(margin.strip() or "0"))
    return middle - width, middle + width


def remarks(labelled: Iterable[tuple[str, str]]) -> str:
    """Feedback that depends on the answer, as more of the solution."""
    return "".join(
        f"<p><i>{escape(label)}:</i></p><div>{html}</div>"
        for label, html in dict.fromkeys(labelled)
        if is_written(html)
    )


def right_answers(question: SourceQuestion, answers: Sequence[Answer]) -> list[Answer]:
    for each in answers:
        if each.credit < 0:
            question.lose("negative marks: a wrong answer now earns 0")
        elif 0 < each.credit < _FULL:
            text = words_of(each.text)[:40]
            question.lose(f"partial credit of {each.credit:.0%} for '{text}', which now earns 0")
    if not (right := [each for each in answers if each.credit >= _FULL]):
        raise NotCarriedError("no answer earns full marks")
    return right


def choice_part(
    question: SourceQuestion, options: list[Answer], is_several: bool, keeps_order: bool
) -> Part:
    # Canvas keeps the options that a teacher left empty.
    options = [each for each in options if is_written(each.text) or each.credit > 0]
    if is_several:
        right = [each for each in options if each.credit > 0] or right_answers(question, options)
        question.lose("its rule for partly right ticks: mlgen's own rule applies")
    elif len(right := right_answers(question, options)) > 1:
        raise NotCarriedError("students tick one option, but several earn full marks")
    places = [place for place, each in enumerate(options) if each in right]
    return Part(Choice(options, places, is_several, keeps_order))


def matching_part(question: SourceQuestion, prompt: str, options: list[Answer]) -> Part:
    """Sorted, since the source's order runs along with the things to match."""
    in_order = sorted(options, key=lambda each: each.text)
    return replace(choice_part(question, in_order, False, keeps_order=False), prompt=prompt)


def matching_parts(question: SourceQuestion, pairs: Sequence[tuple[str, str]]) -> list[Part]:
    """A pair with nothing on its left only adds an option."""
    offered = {right for _, right in pairs}
    return [
        matching_part(question, left, [Answer(each, each == right) for each in offered])
        for left, right in pairs
        if is_written(left)
    ]


def truth_part(question: SourceQuestion, answers: Sequence[Answer]) -> Part:
    said = [words_of(each.text).lower() for each in right_answers(question, answers)]
    if said not in (["true"], ["false"]):
        raise NotCarriedError("it does not say whether true or false is right")
    return Part(said == ["true"], solution=_feedback(answers))


def word_part(
    question: SourceQuestion, answers: Sequence[Answer], minds_case: bool, has_wildcards: bool
) -> Part:
    right = right_answers(question, answers)
    typed = [" ".join(each.text.split()) for each in right]
    texts = [*map(_without_wildcards, typed)] if has_wildcards else typed
    spellings = [*dict.fromkeys(each for each in texts if each and not _QUOTE.search(each))]
    if not spellings:
        raise NotCarriedError("each right answer is empty, a pattern, or has double quotes")
    if patterns := [each for each in typed if has_wildcards and _WILDCARD.search(each)]:
        question.lose(f"the wildcards in {_quoted(patterns)}: it accepts {_quoted(spellings)}")
    if quoted := [*filter(_QUOTE.search, texts)]:
        question.lose(f"spellings with double quotes: {_quoted(quoted)}")
    for each in answers if minds_case else ():
        if each not in right and each.text.strip().casefold() in map(str.casefold, spellings):
            raise NotCarriedError(f"'{each.text.strip()}' is wrong, but mlgen ignores capitals")
    if minds_case:
        question.lose("case sensitivity: capitals no longer matter")
    return Part(spellings, solution=_feedback(answers))


def number_part(question: SourceQuestion, answers: Sequence[Answer]) -> Part:
    """Each answer reads `4.2:0.1` or `4.1..4.3`, or `*` for any other. The first match counts."""
    right = right_answers(question, answers)
    (low, high), *others = sorted(_range(each.text) for each in right)
    for start, end in others:
        if start > high:
            raise NotCarriedError("it accepts numbers in separate ranges, and a box has one")
        high = max(high, end)
    for each in answers[: answers.index(right[-1])]:
        start, end = (low, high) if each.text.strip() == "*" else _range(each.text)
        if each not in right and start <= high and low <= end:
            raise NotCarriedError(f"'{each.text}' earns less, though it is in the right range")
    middle = (low + high) / 2
    key = Number(numeral(middle), [float(middle)], (high - low) / 2)
    named = [Answer(_named(each.text), each.credit, each.feedback) for each in answers]
    return Part(key, solution=_feedback(named))


def _without_wildcards(pattern: str) -> str:
    """The plainest answer that matches, or nothing if a star may be meant as a sign."""
    text = re.sub(r"(?<=[^\W\d]{2})\*(?=[^\W\d]{2})", " ", re.sub(r"^\*+|(?<!\\)\*+$", "", pattern))
    return "" if _WILDCARD.search(text) else text.replace(r"\*", "*").strip()


def _quoted(texts: Iterable[str]) -> str:
    return ", ".join(f"'{each}'" for each in texts)


def _range(text: str) -> Range:
    if ".." in text:
        low, high = sorted(map(number_in, text.split("..", 1)))
        return low, high
    return _around(*text.partition(":")[::2])


def _named(text: str) -> str:
    return text.partition(":")[0].replace("..", " to ")


def _feedback(answers: Sequence[Answer]) -> str:
    texts = (words_of(each.text) for each in answers)
    labels = ("For any other answer" if text == "*" else f"For “{text}”" for text in texts)
    return remarks(zip(labels, (each.feedback for each in answers), strict=True))
