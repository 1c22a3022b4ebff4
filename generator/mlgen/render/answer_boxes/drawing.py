"""An answer box with its column's name. Lengths are thousandths of an em, with y upwards."""

from typing import NamedTuple

from msgspec.structs import replace

from mlgen.render.fast_layout.drawings import label_graphic
from mlgen.render.fast_layout.graphic import Graphic, formula_graphic, rule
from mlgen.render.formulas import BOX_GAP, BOX_HEIGHT, UNITS_PER_EM, Formula, empty_boxes
from mlgen.render.tags import pdf_text

# The point in a page's content that says where a box is, however the page was laid out.
MARK = "/AnswerBox"
_SMALL, _LARGE = 0.72, 0.9
_PADDING, _INDENT, _DIGIT_HEIGHT = 130, 300, 660


class Box(NamedTuple):
    """A grid of cells, each `ems` wide. With no rows, a name alone with `ems` of space after it."""

    rows: int
    columns: int
    ems: float
    height: float = BOX_HEIGHT
    column: str = ""
    # Set into the top edge, so that it takes no room and stays out of what is written.
    name: str = ""
    is_large: bool = False
    # Whether a name alone stands to the left of its place, and so takes no room either.
    hangs: bool = False

    @property
    def outline(self) -> Formula:
        return empty_boxes(self.rows, self.columns, self.ems, self.height)


def box_graphic(box: Box) -> Graphic:
    size = _LARGE if box.is_large else _SMALL
    text = label_graphic(box.name)
    width, height = text.width * size + 2 * _PADDING, _DIGIT_HEIGHT * size + 2 * _PADDING

    def name_at(x: float, y: float, shade: float) -> str:
        placing = f"{size} 0 0 {size} {x + _PADDING:.0f} {y + _PADDING:.0f} cm"
        shown = f"q {shade} g {rule(x, y, width, height)}0.25 g {placing} {text.operators} Q "
        return shown if box.name else ""

    if not box.rows:
        room = width + box.ems * UNITS_PER_EM
        left = -room if box.hangs else 0
        operators = name_at(left, -_PADDING, 0.9) + _mark(box, left, -_PADDING, width, height)
        return Graphic(1 if box.hangs else room, height - _PADDING, 0, operators, text.glyphs)
    grid = formula_graphic(box.outline)
    assert grid is not None
    top, foot = grid.height - BOX_GAP / 2, BOX_GAP / 2 - grid.depth
    # A large name sits lower, or it would touch the line above.
    name_foot = top - max(height / 2, height - 2 * _PADDING - BOX_GAP)
    operators = f"{grid.operators} {name_at(BOX_GAP + _INDENT, name_foot, 1)}"
    operators += _mark(box, BOX_GAP, foot, grid.width - BOX_GAP, top - foot)
    return replace(grid, operators=operators, glyphs=text.glyphs)


def _mark(box: Box, x: float, y: float, width: float, height: float) -> str:
    corners = f"{x:.0f} {y:.0f} {x + width:.0f} {y + height:.0f}"
    return f"{MARK}<</Column{pdf_text(box.column)}/Rect[{corners}]>>DP " if box.column else ""
