"""Moodle's cloze fields, such as {2:NUMERICAL:=0.75:0.005#Right}, each made into a part."""

import re
from html import unescape

from mlgen.importing import keys
from mlgen.importing.source import Answer, NotCarriedError, Part, SourceQuestion

_FIELD = re.compile(r"\{([0-9]{0,6}):([A-Z_]+):(.+?)(?<!\\)\}", re.DOTALL)
# What is left of a mistyped field still holds its key.
_LIKE_A_FIELD = re.compile(r"\{\s*[\d.,]*\s*:\s*[A-Za-z_]+\s*:|\{#\d+\}")
_ANSWER = re.compile(
    r"\s*(?:(=)|%(-?[0-9]+(?:[.,][0-9]*)?)%)?(.*?)(?:(?<![\\&])(?<!&amp;)#(.*))?", re.DOTALL
)
_CHOICE = re.compile(r"(?:MULTI(CHOICE|RESPONSE)_?|M([CR]))[VH]?(S?)")


def with_gaps(question: SourceQuestion, typed: str) -> str:
    """Fields are taken out before the text is formatted, which would change their answers."""

    def gap(field: re.Match[str]) -> str:
        part = _part(question, field[2], [*map(_answer, re.split(r"(?<!\\)~", field[3]))])
        part.weight = int(field[1] or 1)
        if not part.weight:
            raise NotCarriedError("one of its gaps is worth no points")
        return question.add_gap(part)

    text = _FIELD.sub(gap, typed)
    if found := _LIKE_A_FIELD.search(text):
        raise NotCarriedError(f"the gap that starts '{found[0]}' is mistyped")
    return text


def _part(question: SourceQuestion, kind: str, answers: list[Answer]) -> Part:
    if kind in ("NUMERICAL", "NM"):
        # Moodle takes a comma here for a decimal point.
        numbers = [Answer(x.text.replace(",", "."), x.credit, x.feedback) for x in answers]
        return keys.number_part(question, numbers)
    if found := re.fullmatch(r"(?:SHORTANSWER_?|SA|MW)(C?)", kind):
        return keys.word_part(question, answers, bool(found[1]), has_wildcards=True)
    if found := _CHOICE.fullmatch(kind):
        is_several = (found[1] or found[2]).startswith("R")
        return keys.choice_part(question, answers, is_several, keeps_order=not found[3])
    raise NotCarriedError(f"mlgen has nothing like a gap of the type {kind}")


def _answer(typed: str) -> Answer:
    found = _ANSWER.fullmatch(typed)
    assert found
    text, feedback = (re.sub(r"\\([}#~])", r"\1", unescape(x or "")) for x in found.group(3, 4))
    return Answer(
        text, 1 if found[1] else float((found[2] or "0").replace(",", ".")) / 100, feedback
    )
