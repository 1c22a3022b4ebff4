"""Paragraphs broken into lines."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from mlgen.render.fast_layout.content import Content
from mlgen.render.fast_layout.graphic import Graphic, glyphs_of, tags_of
from mlgen.render.fast_layout.inline import Chunk, Inline, line_graphic, word_gap
from mlgen.render.fast_layout.words import UnsupportedError

ALIGNMENT = {"left": 0.0, "start": 0.0, "center": 0.5, "right": 1.0, "end": 1.0}
# As in print.css.
_NOTE_GAP = 1000


class BlockStyle(NamedTuple):
    """What CSS says of a block, in thousandths of its em."""

    width: float
    leading: float
    indent: float
    alignment: str
    face: int
    # Whether <i> is italic.
    slants: bool


# Much of a class's text is the same for all.
@lru_cache(maxsize=2700)
def paragraph_graphic(content: Content, style: BlockStyle) -> Graphic:
    """The graphic hangs from its top left corner."""
    inline = Inline(content, style.face, style.leading, style.slants)
    reserved = inline.note.width + _NOTE_GAP if inline.note else 0
    first_width = style.width - style.indent - reserved
    lines = line_graphics(inline, first_width, style.width, style)
    parts, y = [], 0.0
    for number, line in enumerate(lines):
        start, room = (0, style.width) if number else (style.indent, first_width)
        if line.width > room + 1:
            raise UnsupportedError
        parts.append(
            line.at(start + ALIGNMENT[style.alignment] * (room - line.width), y - line.height)
        )
        y -= line.height + line.depth
    if inline.note:
        parts.append(inline.note.at(style.width - inline.note.width, -lines[0].height))
        lines.append(inline.note)
    return Graphic(style.width, 0, -y, "".join(parts), glyphs_of(lines), tags_of(lines))


def line_graphics(
    inline: Inline, first_width: float, width: float, style: BlockStyle
) -> list[Graphic]:
    lines = list(break_lines(inline.chunks, first_width, width))
    for line, following in pairwise(lines):
        if following[0].space_before or following[0].starts_line:
            line.append(word_gap(style.face))
    if inline.note:
        lines[-1].append(word_gap(style.face))
    return [line_graphic(line, style.leading) for line in lines]


def break_lines(chunks: Sequence[Chunk], first_width: float, width: float) -> Iterator[list[Chunk]]:
    line: list[Chunk] = []
    room = first_width
    for chunk in chunks:
        space = chunk.space_before.width if chunk.space_before and line else 0
        if chunk.starts_line or (line and chunk.atoms and space + chunk.width > room):
            yield line
            line, room, space = [], width, 0
        line.append(chunk)
        room -= space + chunk.width
    yield line
