"""Markdown and lines of working as HTML, with each formula set by the caller's typesetter."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, Protocol

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from mlgen.model.exercise import Figure, Json, Line
from mlgen.render.figures.drawing import Drawing
from mlgen.render.figures.plots import figure_drawing
from mlgen.render.formulas import pieces, plain_text, typeset

# The widest row of answer boxes, which leaves room for its label on a line of the usual length.
_BOXES_EMS = 30
_PLAIN_TEXT = re.compile(r'[^$*_`\\&<>\[\]"]*')
_SLOT = re.compile("(\\(?)\x00([ID])(.*?)\x00([.,;:?)]*)", re.DOTALL)
_APOSTROPHE = re.compile(r"(?<=\w)'")


class Typesetter(Protocol):
    """Turns TeX into HTML. `line_ems` is the width of the line that it must fit."""

    line_ems: float

    def __call__(self, tex: str, display: bool) -> str: ...

    def boxes(self, rows: int, columns: int, ems: float) -> str: ...

    def drawing(self, drawing: Drawing, alt: str) -> str: ...


class Html:
    """The filters through which templates print an exercise's text."""

    def __init__(self, typesetter: Typesetter) -> None:
        self._typesetter = typesetter

    def blocks(self, markdown: str, display: bool = False) -> Markup:
        """With `display`, fractions in the run of the text are set at full size too."""
        return self._with_formulas(_html(markdown, inline=False), display)

    def inline(self, markdown: str) -> Markup:
        return self._with_formulas(_html(markdown, inline=True))

    def formula(self, tex: str, display: bool = False) -> Markup:
        """One image where it fits on a line, else several between which the line can break."""
        widest = self._typesetter.line_ems
        if typeset(tex, display).ems > widest:
            return self._images(pieces(tex, display, widest / 3), display)
        return self._images([tex], display)

    def boxes(self, answer: Json, ems: float) -> Markup:
        """Empty boxes in the shape of the answer; a vector's stand in a row."""
        rows = answer if isinstance(answer, list) else [answer]
        rows = rows if isinstance(rows[0], list) else [rows]
        width = min(ems, min(self._typesetter.line_ems, _BOXES_EMS) / len(rows[0]))
        return Markup(self._typesetter.boxes(len(rows), len(rows[0]), round(width, 1)))

    def figure(self, figure: Figure) -> Markup:
        return Markup(self._typesetter.drawing(figure_drawing(figure), plain_text(figure.alt)))

    def line(self, line: Line) -> Markup:
        sides, widest = list(equation_sides(line)), self._typesetter.line_ems
        if not sides:
            return self.inline(line.remark)
        cut = [" ".join(sides)]
        if typeset(cut[0], True).ems > widest:
            spaced = [sides[0], *("{}" + side for side in sides[1:])]
            cut = [piece for side in spaced for piece in pieces(side, True, widest / 2)]
        remark = Markup("\N{EM SPACE}") + self.inline(line.remark) if line.remark else ""
        return self._images(cut, True) + remark

    def _images(self, cut: Sequence[str], display: bool) -> Markup:
        return Markup("\N{ZERO WIDTH SPACE}".join(self._typesetter(tex, display) for tex in cut))

    def _with_formulas(self, html: str, display: bool = False) -> Markup:
        def fill(found: re.Match[str]) -> str:
            # Punctuation joins its formula, or a line could begin with a full stop.
            before, style, tex, after = found.groups()
            tex = (r"\text{(}" if before else "") + tex + (rf"\text{{{after}}}" if after else "")
            return self.formula(tex, display or style == "D")

        return Markup(_SLOT.sub(fill, html))


def equation_sides(line: Line) -> Iterator[str]:
    """The sides of a line's equation; each but the first begins with its sign."""
    last_sign = r"\approx" if line.rounded else "="
    sides = [("=", line.symbol), ("=", line.formula), ("=", line.numbers), (last_sign, line.result)]
    for index, (sign, tex) in enumerate(side for side in sides if side[1]):
        yield f"{sign} {tex}" if index else tex


@lru_cache(maxsize=4096)
def _html(markdown: str, inline: bool) -> str:
    if inline and _PLAIN_TEXT.fullmatch(markdown):
        return _APOSTROPHE.sub("’", markdown)
    html: str = _parser().renderInline(markdown) if inline else _parser().render(markdown)
    # Classes, since WeasyPrint parses a style attribute anew for every cell.
    return html.replace(' style="text-align:center"', "").replace('style="text-align:', 'class="')


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "typographer": True})
    parser.enable(["table", "smartquotes"]).disable(["image", "link", "autolink", "code"])
    dollarmath_plugin(parser, allow_labels=False, double_inline=True)
    slots = {
        "math_inline": "\x00I%s\x00",
        "math_inline_double": "\x00D%s\x00",
        "math_block": '<p class="display">\x00D%s\x00</p>',
    }
    for rule, slot in slots.items():

        def render(_renderer: Any, tokens: Any, index: int, *_: Any, slot: str = slot) -> str:
            return slot % " ".join(tokens[index].content.split())

        parser.add_render_rule(rule, render)
    return parser
