"""A graphic: something ready to paint. Lengths are thousandths of an em, with y upwards."""

from collections.abc import Iterable
from typing import NamedTuple

from mlgen.render.formulas import UNITS_PER_EM, Formula
from mlgen.render.tags import Tags

# Faces are numbered. Text adds 1 for italic and 2 for bold; Bengali has no italic.
ITALIC, BOLD, MATH, MONO, BENGALI = 1, 2, 4, 5, 6
# As in print.css.
MONO_SIZE = 890
Glyph = tuple[int, int]


class Graphic(NamedTuple):
    """PDF operators drawn from the left end of a baseline. They name face 2 as `/@2`."""

    width: float
    height: float
    depth: float
    operators: str
    glyphs: frozenset[Glyph] = frozenset()
    tags: Tags = ()

    def at(self, x: float, y: float) -> str:
        return f"q 1 0 0 1 {x:.0f} {y:.0f} cm {self.operators} Q "


def select_face(face: int) -> str:
    return f"/@{face} {MONO_SIZE if face == MONO else UNITS_PER_EM} Tf "


def rule(x: float, y: float, width: float, height: float) -> str:
    return f"{x:.0f} {y:.0f} {width:.0f} {height:.0f} re f "


def glyphs_of(graphics: Iterable[Graphic]) -> frozenset[Glyph]:
    return frozenset().union(*(graphic.glyphs for graphic in graphics))


def tags_of(graphics: Iterable[Graphic]) -> Tags:
    return tuple([tag for graphic in graphics for tag in graphic.tags])


def formula_graphic(formula: Formula) -> Graphic | None:
    """None if the formula holds more than glyphs and rules."""
    shapes = formula.shapes()
    if shapes is None:
        return None
    glyphs, rules = shapes
    operators = "".join([" ".join(each) + " re f " for each in rules])
    if glyphs:
        placed = [f"{size} 0 0 {size} {x} {y} Tm<{glyph:04x}>Tj" for glyph, x, y, size in glyphs]
        operators += f"BT{select_face(MATH)}{' '.join(placed)} ET"
    used = frozenset([(MATH, glyph[0]) for glyph in glyphs])
    graphic = Graphic(formula.width, formula.height, formula.depth, operators, used)
    return graphic._replace(operators=graphic.at(-formula.left, 0)) if formula.left else graphic
