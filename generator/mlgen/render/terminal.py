"""A worked exercise as plain text."""

import textwrap
from collections.abc import Iterator

from mlgen.languages import Language, load_language
from mlgen.model.exercise import Block, Exercise, Line, Part
from mlgen.questions.registry import key_slips, kind_of
from mlgen.render.formulas import linear_text, plain_text
from mlgen.render.markdown_text import aligned_columns, markdown_text
from mlgen.render.markup import equation_sides
from mlgen.render.ranges import accepted_range
from mlgen.text.parsing import has_blocks, joined


def exercise_text(exercise: Exercise) -> str:
    return "\n".join(_lines(exercise))


def _lines(exercise: Exercise) -> Iterator[str]:
    language = load_language(exercise.language)
    yield f"{exercise.title} ({exercise.family}, {language.say('points', count=exercise.points)})\n"
    yield markdown_text(exercise.statement)
    yield from ("\n" + markdown_text(f"[Figure: {figure.alt}]") for figure in exercise.figures)
    if exercise.formulas:
        yield f"\n{language.say('formulas')}:\n" + markdown_text(exercise.formulas, "  ")
    for part in exercise.parts:
        yield from _asked(part, exercise, language)
        for block in part.working:
            yield from _block(block)
        for blank in part.blanks:
            accepted = f"  ({text})" if (text := accepted_range(blank, language.code)) else ""
            is_long = blank.options and has_blocks(blank.shown)
            shown = ", ".join(blank.answer) if is_long else blank.shown
            yield markdown_text(f"{language.say('answer')}: {blank.label} {shown}{accepted}", "  ")
        if part.solution:
            yield markdown_text(part.solution, "  ")
        for item in part.rubric:
            yield markdown_text(f"{item.letter} [{item.points:g}] {item.text}", "    ")
        for slip in key_slips(part, exercise):
            opening = language.say("if_they_wrote", answer=slip.shown)
            yield markdown_text(f"{opening} {slip.explanation}", "  ")
    for block in exercise.closing:
        yield ""
        yield from _block(block)
    if exercise.code:
        yield "\n" + markdown_text(exercise.code)
    if exercise.lesson:
        yield "\n" + markdown_text(f"{language.say('lesson')} {exercise.lesson}")


def _asked(part: Part, exercise: Exercise, language: Language) -> Iterator[str]:
    points, label = f"{part.points:g}", f"({language.letter(part.label)})"
    worth = f"[{language.say('bonus_worth', points=points) if part.is_bonus else points}]"
    if kind_of(exercise).is_from_file and len(exercise.parts) == 1:
        yield part.prompt and "\n" + markdown_text(part.prompt)
    elif has_blocks(part.prompt):
        yield "\n" + markdown_text(joined(f"{label} {worth}", part.prompt))
    else:
        yield "\n" + markdown_text(f"{label} {part.prompt} {worth}")
    for option in part.blanks[0].options if kind_of(exercise).is_from_file else ():
        if isinstance(option.value, str):
            yield markdown_text(joined(f"({option.value})", option.text), "    ")
    for blank in (each for each in part.blanks if each.is_lettered):
        options = (f"({each.value}) {each.text}" for each in blank.options)
        yield markdown_text(f"{blank.label} {'; '.join(options)}", "    ")


def _block(block: Block) -> Iterator[str]:
    if block.reason:
        yield markdown_text(block.reason, "  ")
    for line in block.lines:
        yield (
            markdown_text(line.remark, "      ")
            if has_blocks(line.remark)
            else "      " + _line(line)
        )
    if block.table:
        rows = [[_line(cell) for cell in row] for row in (block.table.headings, *block.table.rows)]
        yield textwrap.indent(aligned_columns(rows), "      ")
    if block.figure:
        yield markdown_text(f"[Figure: {block.figure.alt}]", "      ")


def _line(line: Line) -> str:
    tex = " ".join(equation_sides(line))
    return f"{linear_text(tex) if tex else ''}  {plain_text(line.remark)}".strip()
