"""The text of the question file for a source's question."""

from collections.abc import Iterator
from string import ascii_lowercase
from textwrap import indent
from typing import NamedTuple

from mlgen.importing.keys import numeral
from mlgen.importing.markdown import Converter
from mlgen.importing.source import Choice, Key, NotCarriedError, Number, SourceQuestion

_MOST_POINTS = 9999


class QuestionFile(NamedTuple):
    """It is not whole if students would miss a picture or a recording."""

    text: str
    pictures: dict[str, bytes]
    is_whole: bool


def question_file(question: SourceQuestion) -> QuestionFile:
    if not 0 < len(question.parts) <= len(ascii_lowercase):
        raise NotCarriedError(f"it has {len(question.parts)} things to answer, not 1 to 26")
    if (question.points or 0) > _MOST_POINTS:
        raise NotCarriedError(f"it is worth over {_MOST_POINTS:,} points")
    if question.points is not None and question.points <= 0:
        question.lose("its worth of no points: each part now has 1")
        question.points = None
    shown, in_key = Converter(question), Converter(question)
    body = [
        shown.markdown(question.statement),
        *_numbers(question),
        *_parts(question, shown, in_key),
    ]
    if not body[0] and not all(each.prompt for each in question.parts):
        raise NotCarriedError("its text is empty")
    settings = [f"points: {numeral(round(question.points, 4))}"] if question.points else []
    settings += ["repeats: yes"] if question.sets else []
    # The name is no title, since students never saw it and it may give the answer away.
    notes = [f"Imported: {question.name}", *(f"Lost: {each}" for each in question.lost)]
    comment = "\n".join(" ".join(each.split()).replace("--", "–") for each in notes)
    top = ["\n".join(["---", *settings, "---"]) * bool(settings), f"<!-- {comment} -->"]
    text = "\n\n".join(filter(None, [*top, *body])) + "\n"
    return QuestionFile(text, shown.pictures | in_key.pictures, not shown.missing)


def _numbers(question: SourceQuestion) -> Iterator[str]:
    if question.sets:
        names = [*question.sets[0]]
        rows = dict.fromkeys(tuple(map(numeral, each.values())) for each in question.sets)
        yield "## Numbers"
        yield "\n".join(f"| {' | '.join(row)} |" for row in (names, ["---"] * len(names), *rows))


def _parts(question: SourceQuestion, shown: Converter, in_key: Converter) -> Iterator[str]:
    has_parts = len(question.parts) > 1
    level = "###" if has_parts else "##"
    # Thirds cannot be written, so mlgen is left to share the points out by weight.
    are_exact = all(each == round(each, 2) for each in question.shares)
    for letter, part, share in zip(ascii_lowercase, question.parts, question.shares, strict=False):
        if has_parts:
            points = numeral(share) if are_exact else str(part.weight)
            yield f"## Part {letter} ({points} point{'s' * (points != '1')})"
        yield shown.markdown(part.prompt)
        if part.key is not None:
            yield f"{level} Answer{_remark(part.key)}"
            yield _answer(part.key, shown, in_key)
        # What explains the whole question comes after its last part.
        texts = (question.solution * (part is question.parts[-1]), part.solution)
        if solution := "\n\n".join(filter(None, map(in_key.markdown, texts))):
            yield from (f"{level} Solution", solution)


def _remark(key: Key) -> str:
    if not isinstance(key, Choice):
        return ""
    said = ["tick all"] * key.is_several + ["keep order"] * key.keeps_order
    return f" ({', '.join(said)})" if said else ""


def _answer(key: Key, shown: Converter, in_key: Converter) -> str:
    if isinstance(key, Choice):
        lines = []
        for place, option in enumerate(key.options):
            lines.append(
                _led("- [x]" if place in key.right else "- [ ]", shown.markdown(option.text))
            )
            if feedback := in_key.markdown(option.feedback):
                lines.append(_led("  Feedback:", feedback))
        return "\n".join(lines)
    if isinstance(key, Number):
        margin = numeral(key.margin) + "%" * key.is_relative
        return f"{key.formula} ± {margin}" + f" in {key.unit}" * bool(key.unit)
    return ", ".join(f'"{each}"' for each in key) if isinstance(key, list) else str(key).lower()


def _led(lead: str, markdown: str) -> str:
    """Code, a table or a list must start a line."""
    lines = indent(markdown, "  ")
    return (
        f"{lead}\n{lines}"
        if markdown.startswith(("```", "|", "- ", "1. ", ">"))
        else lead + lines[1:]
    )
