"""Tables laid out in columns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple
from xml.etree.ElementTree import Element

from msgspec import Struct

from mlgen.render.fast_layout.content import Content, read_content
from mlgen.render.fast_layout.faces import UnsupportedError
from mlgen.render.fast_layout.graphic import Graphic, Inset, glyphs_of
from mlgen.render.fast_layout.look import Look, Sides
from mlgen.render.fast_layout.paragraphs import Paragraph
from mlgen.render.fast_layout.shared_borders import share_borders
from mlgen.render.tags import Tag, heading_scope

_SHARES_OF_PADDING = 1, 0.75, 0.5, 0.25
_SHARE_ABOVE = {"top": 0.0, "middle": 0.5, "bottom": 1.0}


class Cell(Struct, frozen=True, gc=False):
    look: Look
    content: Content
    is_heading: bool
    heads_row: bool


class Row(NamedTuple):
    group: Look
    look: Look
    cells: tuple[Cell, ...]
    is_head: bool


def read_rows(
    table: Element, looks: Mapping[Element, Look], images: Mapping[str, Inset]
) -> tuple[Row, ...]:
    def shown(parent: Element, display: str) -> list[Element]:
        children = [each for each in parent if looks[each].display != "none"]
        for look in {looks[each] for each in children}:
            if look.display != display or not look.is_plain:
                raise UnsupportedError
        return children

    def cell(each: Element) -> Cell:
        if (names := each.keys()) and {"colspan", "rowspan"}.intersection(names):
            raise UnsupportedError
        content = read_content(each, looks, images)
        return Cell(looks[each], content, each.tag == "th", each.get("scope") == "row")

    groups = shown(table, "rows")
    rows = tuple(
        Row(
            looks[group],
            looks[row],
            tuple([cell(each) for each in shown(row, "cell")]),
            group.tag == "thead",
        )
        for group in groups
        for row in shown(group, "row")
    )
    # A table without headings only arranges things, and is tagged so.
    has_headings = any(each.is_heading for row in rows for each in row.cells)
    is_in_order = all(each.tag != "thead" for each in groups[1:])
    if not has_headings or not is_in_order or len({len(row.cells) for row in rows}) != 1:
        raise UnsupportedError
    return rows


@lru_cache(maxsize=40)
def row_graphics(rows: tuple[Row, ...], look: Look, room: float) -> tuple[Look, list[Graphic]]:
    """The table's look once its borders are settled, and the rows that hang inside them."""
    grid = [[cell.look for cell in row.cells] for row in rows]
    if look.spacing is None:
        look, grid = share_borders(look, [(row.look, row.group) for row in rows], grid)
    across, down = look.spacing or (0, 0)
    texts = [[_paragraph(cell.content, cell.look) for cell in row.cells] for row in rows]
    room = look.room_in(room) - across * (len(grid[0]) + 1)
    # A larger font can make a table too wide. Its columns then close up, rather than overflow.
    for share in _SHARES_OF_PADDING:
        if widths := _column_widths(closer := _closed_up(grid, share), texts, room, look):
            grid = closer
            break
    else:
        raise UnsupportedError
    *lefts, width = accumulate([each + across for each in widths], initial=across)
    graphics = list[Graphic]()
    for row, looks, paragraphs in zip(rows, grid, texts, strict=True):
        cells, top = [*map(_cell, paragraphs, looks, widths)], 0 if graphics else down
        (drops, height), contents = _drops(looks, cells), [each for each, _ in cells]
        parts = [each.fill(across, -top, width - 2 * across, height) for each in row[:2]]
        for own, content, left, wide, drop in zip(
            looks, contents, lefts, widths, drops, strict=True
        ):
            parts += (
                own.frame(left, -top, wide, height),
                content.at(left + own.inset.left, -top - drop),
            )
        tags = (Tag("TR", tuple(map(_cell_tag, row.cells, contents))),)
        graphics.append(
            Graphic(width, 0, top + height + down, "".join(parts), glyphs_of(contents), tags)
        )
    return look, graphics


@lru_cache(maxsize=4000)
def _paragraph(content: Content, look: Look) -> Paragraph:
    if look.width or look.max_width.pixels < math.inf:
        raise UnsupportedError
    return Paragraph(content, look, 1e6)


@lru_cache(maxsize=4000)
def _cell(paragraph: Paragraph, look: Look, width: float) -> tuple[Graphic, float]:
    """What is in a cell, and how far its first baseline is below the cell's top."""
    lines = paragraph.lines(inside := width - look.inset.left - look.inset.right)
    return lines.graphic(inside), look.inset.top + (lines.baselines[0] if lines.baselines else 0)


def _closed_up(grid: list[list[Look]], share: float) -> list[list[Look]]:
    return grid if share == 1 else [[_with_padding(look, share) for look in row] for row in grid]


@lru_cache(maxsize=100)
def _with_padding(look: Look, share: float) -> Look:
    top, right, bottom, left = look.padding
    return replace(look, padding=Sides(top, right * share, bottom, left * share))


def _column_widths(
    grid: Sequence[Sequence[Look]], texts: Sequence[Sequence[Paragraph]], room: float, table: Look
) -> list[float]:
    def widths(measure: str) -> list[float]:
        sizes = [
            [
                getattr(text, measure) + look.inset.left + look.inset.right
                for look, text in zip(*row, strict=True)
            ]
            for row in zip(grid, texts, strict=True)
        ]
        return [*map(max, zip(*sizes, strict=True))]

    widest = widths("widest")
    if 0 < sum(widest) <= room:
        return [each * room / sum(widest) for each in widest] if table.width else widest
    narrowest = widths("narrowest")
    if not 0 < sum(narrowest) <= room:
        return []
    share = (room - sum(narrowest)) / (sum(widest) - sum(narrowest))
    return [least + share * (most - least) for least, most in zip(narrowest, widest, strict=True)]


def _drops(
    looks: Sequence[Look], cells: Sequence[tuple[Graphic, float]]
) -> tuple[list[float], float]:
    """How far below the row's top each cell's content begins, and the row's height."""
    pairs = [*zip(looks, cells, strict=True)]
    baseline = max([own for look, (_, own) in pairs if look.vertical_align == 0], default=0)
    drops, heights = [], []
    for look, (graphic, own) in pairs:
        drops.append(look.inset.top + (baseline - own if look.vertical_align == 0 else 0))
        heights.append(drops[-1] + graphic.depth + look.inset.bottom)
    height = max(heights)
    for index, look in enumerate(looks):
        drops[index] += _SHARE_ABOVE.get(str(look.vertical_align), 0) * (height - heights[index])
    return drops, height


def _cell_tag(cell: Cell, graphic: Graphic) -> Tag:
    if cell.is_heading:
        return Tag("TH", graphic.tags, heading_scope(cell.heads_row))
    return Tag("TD", graphic.tags)
