"""A graphic: something ready to paint, with y upwards.

Lengths are thousandths of an em in a formula or figure, and pixels in a paragraph or table.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from mlgen.render.fast_layout.faces import MATH, Glyphs, all_of
from mlgen.render.formulas import UNITS_PER_EM, Formula
from mlgen.render.tags import Tags


class Graphic(Struct, frozen=True, gc=False):
    """PDF operators drawn from the left end of a baseline."""

    width: float
    height: float
    depth: float
    operators: str
    glyphs: Glyphs = 0
    tags: Tags = ()

    def at(self, x: float, y: float) -> str:
        return f"q 1 0 0 1 {x:.2f} {y:.2f} cm {self.operators} Q "


class Inset(Struct, eq=False, gc=False):
    """A formula or answer box in a line, with its tag. Caches know it by its identity."""

    graphic: Graphic


def rule(x: float, y: float, width: float, height: float) -> str:
    return f"{x:.2f} {y:.2f} {width:.2f} {height:.2f} re f "


def glyphs_of(graphics: Iterable[Graphic]) -> Glyphs:
    return all_of([graphic.glyphs for graphic in graphics])


def stacked(graphics: Sequence[Graphic]) -> Graphic:
    """One under another. All hang from their top left corners."""
    *tops, depth = accumulate([each.depth for each in graphics], initial=0.0)
    operators = "".join([each.at(0, -top) for each, top in zip(graphics, tops, strict=True)])
    width, tags = (
        graphics[0].width if graphics else 0,
        [tag for each in graphics for tag in each.tags],
    )
    return Graphic(width, 0, depth, operators, glyphs_of(graphics), tuple(tags))


@cache
def _math_glyph(number: str) -> tuple[str, Glyphs]:
    return f"Tm<{int(number):04x}>Tj ", MATH.glyph(int(number))


def formula_graphic(formula: Formula) -> Graphic | None:
    """None if the formula holds more than glyphs and rules."""
    shapes = formula.shapes
    if shapes is None:
        return None
    glyphs, rules = shapes
    operators = "".join([" ".join(each) + " re f " for each in rules])
    placed, used = "", 0
    for number, x, y, size in glyphs:
        shown, glyph = _math_glyph(number)
        placed += f"{size} 0 0 {size} {x} {y} {shown}"
        used |= glyph
    operators += placed and f"BT/{MATH.name} {UNITS_PER_EM} Tf {placed}ET"
    graphic = Graphic(formula.width, formula.height, formula.depth, operators, used)
    return replace(graphic, operators=graphic.at(-formula.left, 0)) if formula.left else graphic
