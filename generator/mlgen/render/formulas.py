"""TeX laid out by mathra, as placed glyphs and rules. Only this module reads mathra's SVG."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product

import mathra
from markdown_it.token import Token
from msgspec import Struct

from mlgen.render.formula_patterns import Layout, Patterns, Shapes
from mlgen.render.speech import corrected, speakable
from mlgen.support.errors import FamilyError
from mlgen.text.parsing import FORMULA, Maths, has_blocks, link_address, parsed

UNITS_PER_EM = 1000
# A formula hangs below the baseline by a whole number of these, so that a class can say how far.
DEPTH_STEP = 50
# Kept free above and below a full-size or tall formula, so that two lines' fractions do not touch.
_CLEARANCE, _TALL = 150, 1600
_AXIS, BOX_HEIGHT, BOX_GAP = 250, 2250, 200
_VIEW_BOX = re.compile(r'viewBox="([^"]+)"')
_SPEECH = re.compile(r"<title[^>]*>(.*?)</title>", re.DOTALL)
_DRAWING = 'transform="scale(1,-1)">'
_GLYPH = re.compile(
    r'<use href="#[^"]*-g(\d+)" (?:x="([^"]+)" y="([^"]+)"'
    r'|transform="translate\((\S+) ([^)]+)\) scale\(([^ ,)]+)\)")/>'
)
_RULE = re.compile(r'<rect x="([^"]+)" y="([^"]+)" width="([^"]+)" height="([^"]+)"/>')
_ONLY_RULES = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0"><g {_DRAWING}{{}}</g></svg>'
_RECTANGLE = '<rect x="{}" y="{}" width="{}" height="{}"/>'
_UPRIGHT_RULES = re.compile(
    r'<rect x="([^"]+)" y="[^"]+" width="40" height="[^"]+"/>'
    r'(?:<rect x="\1" y="[^"]+" width="40" height="[^"]+"/>)*'
)
_ARRAY_AXIS = 258
_UPRIGHT_GREEK = re.compile(r"\\(epsilon|phi)(?![a-zA-Z])")
_ITALIC_GREEK = {
    "epsilon": "\N{MATHEMATICAL ITALIC EPSILON SYMBOL}",
    "phi": "\N{MATHEMATICAL ITALIC PHI SYMBOL}",
}
_STACKED_PRIME = re.compile(r"(?<!')'(?=_(?:\{[^{}]*\}|\w)(?!\^))|(?<=_\w)'(?!['^])")
_FRACTION = r"\\frac(?:\{(?:[^{}]|\{[^{}]*\})*\}){2}"
_FACTOR = (
    r"[a-zA-Z(]|\\(?:begin|left|l[vV]ert|sum|prod|ln|log|exp|sqrt|hat|bar"
    r"|alpha|beta|gamma|eta|theta|lambda|mu|rho|sigma)(?![a-zA-Z])"
)
# On one line, 1/2 x could be read as 1/(2x), and ln a/b as (ln a)/b.
_FRACTION_AND_FACTOR = re.compile(rf"({_FRACTION})(?:\\,| ?(?={_FACTOR}))")
_FUNCTION_OF_FRACTION = re.compile(rf"(\\(?:ln|exp|log(?:_\d|_\{{\d+\}})?)) ?({_FRACTION})")
_NESTING = re.compile(r"\\[a-zA-Z]+|\\.|[{}]| [-+=] |, ")


class Formula(Struct, frozen=True, gc=False):
    """Lengths are thousandths of an em, with y upwards from the baseline."""

    # None if it holds more than glyphs and rules.
    shapes: Shapes | None
    left: float
    width: float
    height: float
    depth: float
    tex: str = ""
    display: bool = False
    title: str = ""

    @property
    def ems(self) -> float:
        return self.width / UNITS_PER_EM

    @property
    def svg(self) -> str:
        """Seldom needed, and too large to keep."""
        if self.shapes and not self.tex:
            rules = "".join(_RECTANGLE.format(*each) for each in self.shapes[1])
            svg = _ONLY_RULES.format(rules)
        else:
            svg = _svg(self.tex, self.display)
        view = f"{self.left:g} {-self.height:g} {self.width:g} {self.height + self.depth:g}"
        return _VIEW_BOX.sub(f'viewBox="{view}"', svg, count=1)

    @property
    def speech(self) -> str:
        """What a screen reader says, escaped for XML."""
        reworded = speakable(self.tex)
        return corrected(self.title if reworded == self.tex else typeset(reworded, False).title)


@lru_cache(maxsize=6000)
def typeset(tex: str, display: bool) -> Formula:
    try:
        laid = _patterns().layout(tex, display)
    except ValueError as error:
        raise FamilyError(f"The formula ${tex}$ cannot be typeset: {error}") from None
    clearance = _CLEARANCE if display or laid.height + laid.depth > _TALL else 0
    depth = DEPTH_STEP * max(math.ceil((laid.depth + clearance) / DEPTH_STEP), 0)
    height = laid.height + clearance
    return Formula(laid.shapes, laid.left, laid.width, height, depth, tex, display, laid.title)


@cache
def _patterns() -> Patterns:
    return Patterns(laid_out)


def laid_out(tex: str, display: bool) -> Layout:
    svg = _svg(tex, display)
    box, title = _VIEW_BOX.search(svg), _SPEECH.search(svg)
    assert box is not None
    left, top, width, total = map(float, box[1].split())
    return Layout(left, width, -top, round(total + top, 3), title[1] if title else "", _shapes(svg))


def _svg(tex: str, display: bool) -> str:
    svg = mathra.tex_to_svg(_as_tex_sets_it(tex), display=display, strict=True)
    return _UPRIGHT_RULES.sub(_centred_rule, svg) if r"\begin{array}" in tex else svg


def _shapes(svg: str) -> Shapes | None:
    drawing = svg.partition(_DRAWING)[2].rpartition("</g>")[0]
    glyphs = [
        (glyph, x or moved_x, y or moved_y, scale or "1")
        for glyph, x, y, moved_x, moved_y, scale in _GLYPH.findall(drawing)
    ]
    rules = _RULE.findall(drawing)
    return (glyphs, rules) if len(glyphs) + len(rules) == drawing.count("<") else None


def _centred_rule(found: re.Match[str]) -> str:
    """mathra hangs an array's upright rule from the baseline, in a piece for each row."""
    rules = [[*map(float, each)] for each in _RULE.findall(found[0])]
    (x, y, width, first), height = rules[0], sum(rule[3] for rule in rules)
    if len(rules) == 1 and y != -first:  # the side of a box
        return found[0]
    foot = y + first + _ARRAY_AXIS - height / 2
    return f'<rect x="{x:g}" y="{foot:g}" width="{width:g}" height="{height:g}"/>'


def _as_tex_sets_it(tex: str) -> str:
    """mathra sets a subscript after a prime, not under it, and two Greek letters upright."""
    stacked = _STACKED_PRIME.sub(r"^{\\mkern1mu\\prime}", tex)
    return _UPRIGHT_GREEK.sub(lambda name: _ITALIC_GREEK[name[1]], stacked)


def empty_boxes(rows: int, columns: int, ems: float, height: float = BOX_HEIGHT) -> Formula:
    """A grid of answer boxes, centred on the maths axis. They are rules, as in a formula."""
    width, gap, pen = ems * UNITS_PER_EM, BOX_GAP, 65
    depth = DEPTH_STEP * round((rows * (height + gap) / 2 - _AXIS) / DEPTH_STEP)
    rules: list[tuple[str, ...]] = []
    for row, column in product(range(rows), range(columns)):
        x, y = gap + column * (width + gap), row * (height + gap) + gap / 2 - depth
        sides = [(x + shift, y, pen, height) for shift in (0, width - pen)]
        ends = [(x, y + shift, width, pen) for shift in (0, height - pen)]
        rules += [tuple(f"{length:g}" for length in each) for each in sides + ends]
    return Formula(([], rules), 0, columns * (width + gap), rows * (height + gap) - depth, depth)


def pieces(tex: str, display: bool, widest: float) -> list[str]:
    """The formula cut before operators, so that each piece fits in `widest` ems if it can."""
    if typeset(tex, display).ems <= widest:
        return [tex]
    cut = [""]
    for term in _terms(tex):
        if cut[-1] and typeset(cut[-1] + term, display).ems > widest:
            cut.append("" if cut[-1].endswith(",") else "{}")
        cut[-1] += term
    return cut


def _terms(tex: str) -> list[str]:
    starts, depth = [0], 0
    for token in _NESTING.finditer(tex):
        text = token[0]
        depth += (text in ("{", r"\left", r"\begin")) - (text in ("}", r"\right", r"\end"))
        if depth == 0 and text.strip() in ("+", "-", "=", r"\times", r"\approx", r"\qquad"):
            starts.append(token.start())
        elif depth == 0 and (text == ", " or (text == "\\ " and tex[token.start() - 1] == ",")):
            starts.append(token.start() + (text == ", "))
    return [tex[start:end] for start, end in zip(starts, [*starts[1:], len(tex)], strict=True)]


def linear_text(tex: str) -> str:
    """The formula on one line of Unicode, for a terminal or a spreadsheet."""
    # mathra reads a thin space between digits as a product.
    joined = re.sub(r"(?<=\d)\\,(?=\d)", "", tex)
    bracketed = _FUNCTION_OF_FRACTION.sub(r"\1(\2)", joined)
    return mathra.render(_FRACTION_AND_FACTOR.sub(r"\1 \\times ", bracketed))["text"]


@lru_cache(maxsize=1024)
def plain_text(markdown: str) -> str:
    """Markdown on one line, with its formulas in Unicode."""
    if re.search(r"[$*_`\\\[|&<~\n]", markdown):
        tokens, formulas = parsed(markdown, not has_blocks(markdown), curls_quotes=False)
        markdown = " ".join(inline_text(each.children or [each], formulas) for each in tokens)
    return " ".join(markdown.split())


def inline_text(tokens: Sequence[Token], formulas: Sequence[Maths]) -> str:
    def words(place: int, token: Token) -> str:
        if token.type == "image":
            return f"[Figure: {inline_text(token.children or [], formulas)}]".replace(": ]", "]")
        if token.type == "link_close":
            return link_address(tokens, place)
        if token.type == "code_inline":
            return f"`{token.content}`"
        return {"softbreak": " ", "hardbreak": "\n"}.get(token.type, token.content)

    text = "".join(words(*each) for each in enumerate(tokens))
    return FORMULA.sub(lambda found: linear_text(formulas[int(found[1])].tex), text)
