"""Paragraphs break_lines into lines, and tables set in columns."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mlgen.render.fast_layout.graphic import BOLD, Graphic, glyphs_of, rule, tags_of
from mlgen.render.fast_layout.inline import Chunk, Images, Inline, line_graphic, word_gap
from mlgen.render.fast_layout.words import UnsupportedError
from mlgen.render.tags import Tag, Tags, artifact, heading_scope

_ROW = re.compile(r"<tr>(.*?)</tr>", re.DOTALL)
_CELL = re.compile(r'<(t[dh])( scope="row")?(?: class="(left|right)")?>(.*?)</t[dh]>', re.DOTALL)
_ALIGNMENT = {"left": 0.0, "start": 0.0, "center": 0.5, "": 0.5, "right": 1.0, "end": 1.0}
# As in print.css.
_NOTE_GAP, _CELL_SIDES, _CELL_ENDS, _HEADING_RULE = 1000, 600, 130, 40


class BlockStyle(NamedTuple):
    """What CSS says of a galley, in thousandths of its em."""

    width: float
    leading: float
    indent: float
    alignment: str
    face: int
    # Whether <i> is set in italic.
    slants: bool


def paragraph_graphic(html: str, style: BlockStyle, images: Images) -> Graphic:
    """The graphic hangs from its top left corner, as does a table's."""
    inline = Inline(html, style.face, style.leading, images, style.slants)
    reserved = inline.note.width + _NOTE_GAP if inline.note else 0
    first_width = style.width - style.indent - reserved
    lines = _lines(inline, first_width, style.width, style)
    parts, y = [], 0.0
    for number, line in enumerate(lines):
        start, room = (0, style.width) if number else (style.indent, first_width)
        if line.width > room + 1:
            raise UnsupportedError
        parts.append(
            line.at(start + _ALIGNMENT[style.alignment] * (room - line.width), y - line.height)
        )
        y -= line.height + line.depth
    if inline.note:
        parts.append(inline.note.at(style.width - inline.note.width, -lines[0].height))
        lines.append(inline.note)
    return _hanging(style.width, y, parts, lines, tags_of(lines))


def table_graphic(html: str, style: BlockStyle, images: Images) -> Graphic:
    rows = [_CELL.findall(row) for row in _ROW.findall(html)]
    if (
        len(rows) != html.count("<tr")
        or sum(map(len, rows)) != html.count("</td>") + html.count("</th>")
        or len(set(map(len, rows))) != 1
    ):
        raise UnsupportedError
    cells = [
        [_cell_lines(content, BOLD * bool(of_row), style, images) for _, of_row, _, content in row]
        for row in rows
    ]
    widths = [
        max(line.width for cell in column for line in cell) for column in zip(*cells, strict=True)
    ]
    width = sum(widths) + 2 * _CELL_SIDES * len(widths)
    if width > style.width:
        raise UnsupportedError
    parts, y = [], 0.0
    for row, lines in zip(rows, cells, strict=True):
        is_heading = row[0][:2] == ("th", "")
        placed, height = _row(
            lines, widths, [_ALIGNMENT[side] for _, _, side, _ in row], is_heading, y - _CELL_ENDS
        )
        y -= height + 2 * _CELL_ENDS + is_heading * _HEADING_RULE
        parts += [*placed, artifact(rule(0, y, width, _HEADING_RULE)) if is_heading else ""]
    graphics = [line for row in cells for cell in row for line in cell]
    return _hanging(width, y, parts, graphics, tuple(map(_row_tag, rows, cells)))


def _row_tag(row: Sequence[Sequence[str]], cells: Sequence[list[Graphic]]) -> Tag:
    tags = [
        Tag(name.upper(), tags_of(lines), heading_scope(bool(of_row)) if name == "th" else "")
        for (name, of_row, _, _), lines in zip(row, cells, strict=True)
    ]
    return Tag("TR", tuple(tags))


def _row(
    cells: Sequence[list[Graphic]],
    widths: Sequence[float],
    alignments: Sequence[float],
    is_heading: bool,
    top: float,
) -> tuple[list[str], float]:
    """Headings stand on the row's floor; other cells share their first baseline."""
    heights = [sum(line.height + line.depth for line in cell) for cell in cells]
    baseline = max(cell[0].height for cell in cells)
    drops = [
        max(heights) - own if is_heading else baseline - cell[0].height
        for cell, own in zip(cells, heights, strict=True)
    ]
    parts, x = [], float(_CELL_SIDES)
    for cell, width, alignment, drop in zip(cells, widths, alignments, drops, strict=True):
        y = top - drop
        for line in cell:
            parts.append(line.at(x + alignment * (width - line.width), y - line.height))
            y -= line.height + line.depth
        x += width + 2 * _CELL_SIDES
    return parts, max(drop + own for drop, own in zip(drops, heights, strict=True))


def _cell_lines(html: str, emphasis: int, style: BlockStyle, images: Images) -> list[Graphic]:
    inline = Inline(html, style.face | emphasis, style.leading, images, style.slants)
    return _lines(inline, math.inf, math.inf, style)


def _lines(inline: Inline, first_width: float, width: float, style: BlockStyle) -> list[Graphic]:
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


def _hanging(
    width: float, bottom: float, parts: list[str], graphics: list[Graphic], tags: Tags
) -> Graphic:
    return Graphic(width, 0, -bottom, "".join(parts), glyphs_of(graphics), tags)
