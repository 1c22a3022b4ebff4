"""Markdown as HTML, with a slot left for each formula and the digest for each picture."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from html import escape
from itertools import takewhile
from typing import Any, cast

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import OptionsDict, OptionsType

from mlgen.render.formulas import inline_text
from mlgen.text.parsing import (
    FORMULA,
    PICTURE,
    Maths,
    link_address,
    parser,
    tokens_of,
    without_formulas,
)

# I is in the run of the text, and D is at full size.
SLOT = re.compile("(\\(?)\x00([ID])(.*?)\x00([.,;:?)]*)", re.DOTALL)
_PLAIN_TEXT = re.compile(r'[^$*_`\\&<>\[\]"~]*')
_APOSTROPHE = re.compile(r"(?<=\w)'")
_NAME = "[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})*"
# A number or a name, but not the number of a list's item or of a formula.
_NUMBER = re.compile(rf"^[ >*+.)0-9-]+|\ufdd0[0-9]+|([0-9]+(?:\.[0-9]+)?|{_NAME})", re.MULTILINE)
_ANY = "9081726354"
# Addresses, characters given by number, and code, which is wrapped by its length.
_NEEDS_ITS_NUMBERS = re.compile(rf"]\(|<|&(?! )|\"\"|```|~~~|    |\t|\r|{_ANY}")
MM_AN_EM = 3.7
# Code or a table with more lines than this may break across pages.
_MOST_LINES_TOGETHER = 22
_CONTINUED = "\N{RIGHTWARDS ARROW} "


@lru_cache(maxsize=4096)
def markdown_html(markdown: str, inline: bool, columns: int = 0, keeps_lines: bool = False) -> str:
    """Lines of code are wrapped at `columns`, unless it is 0."""
    if inline and _PLAIN_TEXT.fullmatch(markdown):
        return _APOSTROPHE.sub("’", markdown)
    text, formulas = without_formulas(markdown)
    # But for a picture's description, texts that differ only inside formulas give the same HTML.
    known = tuple(each if "![" in text else each._replace(tex="") for each in formulas)
    render = partial(_html, formulas=known, inline=inline, columns=columns, keeps_lines=keeps_lines)
    html = _whatever_the_numbers(text, render)
    return FORMULA.sub(lambda found: _slot(formulas[int(found[1])]), html)


def _whatever_the_numbers(text: str, render: Callable[[str], str]) -> str:
    """So do texts that differ only in their numbers and names, as a class's do."""
    if _NEEDS_ITS_NUMBERS.search(text):
        return render(text)
    numbers = [each for each in _NUMBER.findall(text) if each]
    pieces = render(_NUMBER.sub(lambda found: _ANY if found[1] else found[0], text)).split(_ANY)
    if len(pieces) != len(numbers) + 1:  # a row had more cells than its table
        return render(text)
    return "".join([piece + number for piece, number in zip(pieces, [*numbers, ""], strict=True)])


@lru_cache(maxsize=2048)
def _html(
    text: str, formulas: tuple[Maths, ...], inline: bool, columns: int, keeps_lines: bool
) -> str:
    options = OptionsDict(cast(OptionsType, {**parser().options, "breaks": keeps_lines}))
    html = _Renderer(formulas, columns).render(tokens_of(text, inline), options, {})
    # Classes, since WeasyPrint parses a style attribute anew for every cell.
    return html.replace(' style="text-align:center"', "").replace('style="text-align:', 'class="')


def _slot(maths: Maths) -> str:
    return f"\x00{'D' if maths.is_full_size else 'I'}{maths.tex}\x00"


class _Renderer(RendererHTML):
    """Each public method writes the tokens of its name."""

    def __init__(self, formulas: Sequence[Maths], columns: int) -> None:
        self.rules = {name: getattr(self, name) for name in _RULES}
        self._formulas, self._columns = formulas, columns

    def paragraph_open(self, tokens: Sequence[Token], index: int, *context: Any) -> str:
        """Writes the whole paragraph, in pieces around its centred formulas."""
        inline, is_bare = tokens[index + 1], tokens[index].hidden
        html = self.renderInline(inline.children or [], *context)
        inline.children, tokens[index + 2].hidden = [], True
        return self._around_formulas(html, is_bare)

    def heading_open(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        """A page's own headings have the first two ranks."""
        tag = tokens[index + 2].tag = "h3" if tokens[index].tag <= "h3" else "h4"
        return f"<{tag}>"

    def ordered_list_open(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        if (start := tokens[index].attrGet("start")) is None:
            return "<ol>\n"
        return f'<ol start="{start}" style="counter-reset: list-item {int(start) - 1}">\n'

    def table_open(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        first, end = tokens[index].map or (0, 0)
        inside = takewhile(lambda token: token.type != "table_close", tokens[index:])
        if any(f"]({PICTURE}" in token.content for token in inside):
            return '<table class="long with-pictures">\n'
        return '<table class="long">\n' if end - first > _MOST_LINES_TOGETHER else "<table>\n"

    def link_open(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        return ""

    def link_close(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        return escape(link_address(tokens, index))

    def image(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        token = tokens[index]
        alt, address = inline_text(token.children or [], self._formulas), str(token.attrs["src"])
        if not address.startswith(PICTURE):  # stored before pictures were read
            return escape(f"![{alt}]({address})")
        width = re.fullmatch(r"(\d+)mm", str(token.attrs.get("width")))
        style = f"width: {int(width[1]) / MM_AN_EM:.1f}em; " if width else ""
        caption = escape(str(token.attrs.get("title", "")))
        return (
            f'<img class="picture" src="{address}" alt="{escape(alt.strip()) or "Figure"}" '
            f'style="{style}max-width: 100%">{caption and "<br>" + caption}'
        )

    def fence(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        token = tokens[index]
        if FORMULA.match(token.content.strip()) and token.type == "code_block":
            return self._around_formulas(escape(token.content), False)
        lines = token.content.expandtabs(4).removesuffix("\n").split("\n")
        if self._columns:
            room = max(self._columns - 2 * token.level, 20)
            lines = [piece for line in lines for piece in _wrapped(line.rstrip(), room)]
        opening = '<pre class="long">' if len(lines) > _MOST_LINES_TOGETHER else "<pre>"
        return opening + "<code>" + escape("\n".join(lines)) + "</code></pre>\n"

    code_block = fence  # type: ignore[assignment]

    def _around_formulas(self, html: str, is_bare: bool) -> str:
        pieces, place = [], 0
        for found in re.finditer(FORMULA.pattern + "([.,]?)", html):
            maths, before = self._formulas[int(found[1])], html[place : found.start()]
            is_in_emphasis = len(re.findall("<(?:em|strong|s)>", before)) > len(
                re.findall("</(?:em|strong|s)>", before)
            )
            if maths.is_centred and not is_in_emphasis:
                centred = f'<p class="display">{found[0]}</p>'
                pieces += [_paragraph(before, is_bare), centred]
                place = found.end()
        return "".join([*pieces, _paragraph(html[place:], is_bare)])


# The parent class would search for these methods each time.
_RULES = [name for name in dir(_Renderer) if not name.startswith(("render", "_"))]


def _paragraph(html: str, is_bare: bool) -> str:
    html = re.sub(r"\A(?:[ \n]|<br />)+|(?:<br />)?[ \n]*\Z", "", html)
    if re.fullmatch(r'(?:<img class="picture"[^>]*>\s*)+(?:<br>[^<]*)?', html):
        return f'<p class="display">{html}</p>'
    return html if is_bare or not html else f"<p>{html}</p>\n"


def _wrapped(line: str, room: int) -> list[str]:
    """A continued line begins with an arrow, below the start of its code."""
    lead = " " * min(len(line) - len(line.lstrip()), room // 2) + _CONTINUED
    pieces = []
    while len(line) > room:
        cut = max(line.rfind(each, (room + len(lead)) // 2, room) for each in " ,(") + 1 or room
        pieces.append(line[:cut].rstrip())
        line = lead + line[cut:]
    return [*pieces, line]
