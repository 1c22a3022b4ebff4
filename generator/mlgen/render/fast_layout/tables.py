"""Tables laid out in columns."""

import math
from collections.abc import Sequence
from functools import lru_cache

from mlgen.render.fast_layout.content import Cell, Rows
from mlgen.render.fast_layout.graphic import BOLD, Graphic, glyphs_of, rule, tags_of
from mlgen.render.fast_layout.inline import Inline
from mlgen.render.fast_layout.paragraphs import ALIGNMENT, BlockStyle, line_graphics
from mlgen.render.fast_layout.words import UnsupportedError
from mlgen.render.tags import Tag, artifact, heading_scope

# As in print.css.
_CELL_SIDES, _CELL_ENDS, _HEADING_RULE = 600, 130, 40


@lru_cache(maxsize=300)
def table_graphic(rows: Rows, style: BlockStyle) -> Graphic:
    """The graphic hangs from its top left corner."""
    cells = [[_cell_lines(cell, style) for cell in row] for row in rows]
    widths = [
        max(line.width for cell in column for line in cell) for column in zip(*cells, strict=True)
    ]
    width = sum(widths) + 2 * _CELL_SIDES * len(widths)
    if width > style.width:
        raise UnsupportedError
    parts, y = [], 0.0
    for row, lines in zip(rows, cells, strict=True):
        is_heading = row[0].tag == "th" and not row[0].heads_row
        alignments = [ALIGNMENT[cell.alignment] for cell in row]
        placed, height = _row(lines, widths, alignments, is_heading, y - _CELL_ENDS)
        y -= height + 2 * _CELL_ENDS + is_heading * _HEADING_RULE
        parts += [*placed, artifact(rule(0, y, width, _HEADING_RULE)) if is_heading else ""]
    glyphs = glyphs_of(line for row in cells for cell in row for line in cell)
    return Graphic(width, 0, -y, "".join(parts), glyphs, tuple(map(_row_tag, rows, cells)))


def _row_tag(row: Sequence[Cell], cells: Sequence[list[Graphic]]) -> Tag:
    tags = [
        Tag(name.upper(), tags_of(lines), heading_scope(heads_row) if name == "th" else "")
        for (name, heads_row, _, _), lines in zip(row, cells, strict=True)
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


def _cell_lines(cell: Cell, style: BlockStyle) -> list[Graphic]:
    inline = Inline(cell.content, style.face | BOLD * cell.heads_row, style.leading, style.slants)
    return line_graphics(inline, math.inf, math.inf, style)
