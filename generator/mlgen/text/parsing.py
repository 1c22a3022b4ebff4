"""Markdown as tokens. Formulas are taken out first, so that a | or a - in one is not markup."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.attrs import attrs_plugin

from mlgen.text.spans import DISPLAY_OPENING, spans, tex_of

# What stands for a formula in the tokens. Unicode keeps these two characters for such use.
FORMULA = re.compile("\ufdd0(\\d+)\ufdd1")
PICTURE = "image:"
# So that E[X](1 - p) is not a link.
_ADDRESS = re.compile(rf"{PICTURE}\w+|(?:https?://|ftp://|mailto:|www\.).+|[\w/.-]+\.[a-z]{{2,5}}")
_PRODUCT = re.compile(r"(?<=[A-Za-z0-9)\]])\*\*?(?=[A-Za-z0-9(])")
_LETTERED_LINE = re.compile(r"^ *(?:\(?(?:[a-hA-H]|[ivx]{1,4})\)|[a-hA-H]\.) ", re.MULTILINE)


class Maths(NamedTuple):
    tex: str
    is_full_size: bool
    is_centred: bool


class Parsed(NamedTuple):
    tokens: list[Token]
    formulas: list[Maths]


def parsed(markdown: str, inline: bool = False, curls_quotes: bool = True) -> Parsed:
    text, formulas = without_formulas(markdown)
    return Parsed(tokens_of(text, inline, curls_quotes), formulas)


def tokens_of(text: str, inline: bool, curls_quotes: bool = True) -> list[Token]:
    """For a text whose formulas are already taken out."""
    if not inline and len(_LETTERED_LINE.findall(text)) > 1:
        text = re.sub(
            r"(?s)```.*?```|(?<=\S)(\n)(?= {0,3}\S)",
            lambda found: "  \n" if found[1] and _starts_item(found) else found[0],
            text,
        )
    reader = parser(curls_quotes)
    return reader.parseInline(text) if inline else reader.parse(text)


def without_formulas(markdown: str) -> tuple[str, list[Maths]]:
    text = markdown.replace("\ufdd0", "")
    pieces, formulas, place = [], list[Maths](), 0
    for span in (each for each in spans(text) if each.kind == "maths"):
        typed = text[span.start : span.end]
        is_full_size = bool(DISPLAY_OPENING.match(typed))
        before, after = text[place : span.start], text[span.end :].partition("\n")[0]
        begins_line = not text[: span.start].rpartition("\n")[2].strip(" \t>")
        is_apart = typed[0] != "$" or "\n" in typed or (begins_line and not after.strip(" .,"))
        pieces += [before, f"\ufdd0{len(formulas)}\ufdd1"]
        formulas.append(Maths(tex_of(text, span), is_full_size, is_full_size and is_apart))
        place = span.end
    return "".join([*pieces, text[place:]]), formulas


@lru_cache(maxsize=4096)
def has_blocks(markdown: str) -> bool:
    """Whether it needs more than a run of text. One line is never a list or a heading."""
    if f"]({PICTURE}" in markdown:
        return True
    if "\n" not in markdown.strip():
        return False
    tokens, formulas = parsed(markdown)
    is_paragraph = [each.type for each in tokens[:1]] == ["paragraph_open"] and len(tokens) == 3
    return not is_paragraph or "  \n" in tokens[1].content or any(f.is_centred for f in formulas)


def joined(lead: str, markdown: str) -> str:
    """Words before a text, which may open with code, a table or a list."""
    opens_block = has_blocks(markdown) and parsed(markdown).tokens[0].type != "paragraph_open"
    return f"{lead}\n\n{markdown}" if opens_block else f"{lead} {markdown}"


def link_address(tokens: Sequence[Token], closing: int) -> str:
    """What follows a link's words on paper: its address, unless they are the address."""
    opening = max(place for place in range(closing) if tokens[place].type == "link_open")
    address = str(tokens[opening].attrs["href"]).removeprefix("mailto:")
    words = "".join(each.content for each in tokens[opening:closing])
    return "" if words == address else f" ({address})"


@cache
def parser(curls_quotes: bool = True) -> MarkdownIt:
    reader = _Reader("commonmark", {"html": False, "typographer": curls_quotes})
    reader.enable(["table", "smartquotes", "strikethrough"]).disable("reference")
    reader.inline.ruler.before("emphasis", "product", _product)
    return reader.use(attrs_plugin, after=["image"], allowed=["width"])


class _Reader(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return bool(_ADDRESS.fullmatch(url))

    def normalizeLink(self, url: str) -> str:  # noqa: N802
        return url

    def normalizeLinkText(self, link: str) -> str:  # noqa: N802
        return link


def _starts_item(line_end: re.Match[str]) -> bool:
    """Markdown has no lettered lists, and would run their lines together."""
    return bool(_LETTERED_LINE.match(line_end.string, line_end.end()))


def _product(state: StateInline, silent: bool) -> bool:
    """The stars of 2*3*4 and x**2 stay, unless one closes an emphasis."""
    found = _PRODUCT.match(state.src, state.pos)
    if not found or sum(each.open - each.close for each in state.delimiters) > 0:
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True
