"""A worked exercise as plain text."""

import textwrap
from collections.abc import Iterator, Sequence

from mlgen.languages import load_language
from mlgen.model.exercise import Block, Exercise, Line
from mlgen.questions.registry import kind_of
from mlgen.render.formulas import linear_text, plain_text
from mlgen.render.markup import equation_sides
from mlgen.render.ranges import accepted_range

_WIDTH = 96


def exercise_text(exercise: Exercise) -> str:
    return "\n".join(_lines(exercise))


def _lines(exercise: Exercise) -> Iterator[str]:
    language = load_language(exercise.language)
    yield f"{exercise.title} ({exercise.family}, {language.say('points', count=exercise.points)})\n"
    yield _prose(exercise.statement)
    yield from ("\n" + _prose(f"[Figure: {figure.alt}]") for figure in exercise.figures)
    if exercise.formulas:
        yield f"\n{language.say('formulas')}:\n" + _prose(exercise.formulas, "  ")
    for part in exercise.parts:
        yield "\n" + _prose(f"({language.letter(part.label)}) {part.prompt} [{part.points:g}]")
        for block in part.working:
            yield from _block(block)
        for blank in part.blanks:
            accepted = f"  ({text})" if (text := accepted_range(blank, language.code)) else ""
            yield _prose(f"{language.say('answer')}: {blank.label} {blank.shown}{accepted}", "  ")
        for slip in kind_of(exercise).key_slips(part):
            opening = language.say("if_they_wrote", answer=slip.shown)
            yield _prose(f"{opening} {slip.explanation}", "  ")
    for block in exercise.closing:
        yield ""
        yield from _block(block)
    if exercise.lesson:
        yield "\n" + _prose(f"{language.say('lesson')} {exercise.lesson}")


def _block(block: Block) -> Iterator[str]:
    if block.reason:
        yield _prose(block.reason, "  ")
    yield from ("      " + _line(line) for line in block.lines)
    if block.table:
        rows = [[_line(cell) for cell in row] for row in (block.table.headings, *block.table.rows)]
        yield textwrap.indent(_columns(rows), "      ")
    if block.figure:
        yield _prose(f"[Figure: {block.figure.alt}]", "      ")


def _line(line: Line) -> str:
    tex = " ".join(equation_sides(line))
    return f"{linear_text(tex) if tex else ''}  {plain_text(line.remark)}".strip()


def _prose(markdown: str, indent: str = "") -> str:
    return "\n\n".join(_paragraph(each, indent) for each in markdown.split("\n\n"))


def _paragraph(markdown: str, indent: str) -> str:
    if markdown.startswith("|"):
        rows = [row.strip().strip("|").split("|") for row in markdown.splitlines()]
        return _columns([[plain_text(cell) for cell in row] for row in (rows[0], *rows[2:])])
    return textwrap.fill(
        plain_text(markdown), _WIDTH, initial_indent=indent, subsequent_indent=indent
    )


def _columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
