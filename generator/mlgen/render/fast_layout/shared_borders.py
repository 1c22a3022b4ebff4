"""A table with `border-collapse: collapse`, as one whose cells each have half of every border."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from mlgen.render.fast_layout.look import Look, Sides

_TOP, _RIGHT, _BOTTOM, _LEFT = range(4)
# Its width and colour.
Border = tuple[float, str]


def share_borders(
    table: Look, holders: Sequence[tuple[Look, Look]], grid: Sequence[Sequence[Look]]
) -> tuple[Look, list[list[Look]]]:
    """The new looks of the table and its cells. `holders` has each row's own, and its group's."""
    rows, columns = len(grid), len(grid[0])

    def above(row: int, column: int) -> Border:
        sides = [(at, side) for at, side in ((row - 1, _BOTTOM), (row, _TOP)) if 0 <= at < rows]
        claims = [(grid[at][column], side) for at, side in sides]
        claims += [(holders[at][0], side) for at, side in sides]
        if len(sides) == 1 or holders[row - 1][1] is not holders[row][1]:
            claims += [(holders[at][1], side) for at, side in sides]
        return _widest(claims + [(table, sides[0][1])] * (len(sides) == 1))

    def left_of(row: int, column: int) -> Border:
        sides = ((column - 1, _RIGHT), (column, _LEFT))
        claims = [(grid[row][at], side) for at, side in sides if 0 <= at < columns]
        outer = (*holders[row], table) if len(claims) == 1 else ()
        return _widest(claims + [(look, claims[0][1]) for look in outer])

    level = [[above(row, column) for column in range(columns)] for row in range(rows + 1)]
    upright = [[left_of(row, column) for column in range(columns + 1)] for row in range(rows)]
    cells = [
        [
            _halved(look, level[y][x], upright[y][x + 1], level[y + 1][x], upright[y][x])
            for x, look in enumerate(row)
        ]
        for y, row in enumerate(grid)
    ]
    outline = max(level[0]), upright[0][-1], max(level[-1]), upright[0][0]
    shared = replace(_halved(table, *outline), padding=Sides(), border_colours=("",) * 4)
    if table.width:  # which takes in the borders
        gained = table.inset.left + table.inset.right - shared.inset.left - shared.inset.right
        shared = replace(shared, width=table.width._replace(pixels=table.width.pixels + gained))
    return shared, cells


def _widest(claims: Sequence[tuple[Look, int]]) -> Border:
    """Of equal borders, the first."""
    look, side = max(claims, key=lambda claim: claim[0].border[claim[1]])
    return look.border[side], look.border_colours[side]


@lru_cache(maxsize=500)
def _halved(look: Look, *borders: Border) -> Look:
    widths, colours = zip(*borders, strict=True)
    return replace(look, border=Sides(*(each / 2 for each in widths)), border_colours=colours)
