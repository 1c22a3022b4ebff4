"""A graphic: something ready to paint, with y upwards.

Lengths are thousandths of an em in a formula or figure, and pixels in a paragraph or table.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from mlgen.render.fast_layout.faces import MATH, Face
from mlgen.render.formulas import UNITS_PER_EM, Formula
from mlgen.render.tags import Tags

Glyph = tuple[Face, int]


class Graphic(NamedTuple):
    """PDF operators drawn from the left end of a baseline."""

    width: float
    height: float
    depth: float
    operators: str
    glyphs: frozenset[Glyph] = frozenset()
    tags: Tags = ()

    def at(self, x: float, y: float) -> str:
        return f"q 1 0 0 1 {x:.2f} {y:.2f} cm {self.operators} Q "


@dataclass(frozen=True, eq=False)
class Inset:
    """A formula or answer box in a line, with its tag. Caches know it by its identity."""

    graphic: Graphic


def rule(x: float, y: float, width: float, height: float) -> str:
    return f"{x:.2f} {y:.2f} {width:.2f} {height:.2f} re f "


def glyphs_of(graphics: Iterable[Graphic]) -> frozenset[Glyph]:
    return frozenset().union(*[graphic.glyphs for graphic in graphics])


class _MathGlyphs(dict[str, tuple[str, Glyph]]):
    """What shows each glyph of the maths font, by its number. Formulas share these."""

    def __missing__(self, number: str) -> tuple[str, Glyph]:
        return self.setdefault(number, (f"Tm<{int(number):04x}>Tj", (MATH, int(number))))


_MATH_GLYPHS = _MathGlyphs()


def formula_graphic(formula: Formula) -> Graphic | None:
    """None if the formula holds more than glyphs and rules."""
    shapes = formula.shapes()
    if shapes is None:
        return None
    glyphs, rules = shapes
    operators = "".join([" ".join(each) + " re f " for each in rules])
    if glyphs:
        placed = [
            f"{size} 0 0 {size} {x} {y} {_MATH_GLYPHS[glyph][0]}" for glyph, x, y, size in glyphs
        ]
        operators += f"BT/{MATH.name} {UNITS_PER_EM} Tf {' '.join(placed)} ET"
    used = frozenset([_MATH_GLYPHS[glyph[0]][1] for glyph in glyphs])
    graphic = Graphic(formula.width, formula.height, formula.depth, operators, used)
    return graphic._replace(operators=graphic.at(-formula.left, 0)) if formula.left else graphic
