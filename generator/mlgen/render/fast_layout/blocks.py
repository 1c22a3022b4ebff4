"""Finding the elements of a page that can be galleys."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from html import unescape

from mlgen.languages import load_language
from mlgen.render.fast_layout.graphic import Graphic
from mlgen.render.fast_layout.inline import Images
from mlgen.render.fast_layout.paragraphs import BlockStyle, paragraph_graphic, table_graphic
from mlgen.render.fast_layout.words import UnsupportedError, has_letters, shaped

_LEAF = re.compile(r"<(table|p|h2)( [^>]*)?>(.*?)</\1>", re.DOTALL)
# A table that may run over pages must stay one that WeasyPrint can break.
_BREAKABLE = re.compile(r'class="[^"]*\b(long|ruled)\b')
_UNKNOWN = re.compile(
    r'<img class="(?!m )|<span class="(?!points|blank|option|boxed)'
    r'|<t[dhr] (?!class="(left|right)"|scope="row">)'
)
_LANGUAGE = re.compile(r'<html lang="([^"]+)"')
_BODY = re.compile(r"<body [^>]*>")
_FOOTER_WORDS = re.compile(r'data-(footer|page|of)="([^"]*)"')
_WIDEST_FOOTER = 53_000
_MOST_REMEMBERED = 3000
_remembered: dict[tuple[str, BlockStyle], Graphic] = {}


@dataclass
class Leaf:
    tag: str
    html: str
    images: Images
    # Set when the content turns out to need WeasyPrint's own layout.
    refused: bool = False

    def set(self, measure: BlockStyle) -> Graphic:
        """Much of a class's text is the same for all, so the latest galleys are kept."""
        key = (self.html, measure)
        graphic = _remembered.pop(key, None)
        if graphic is None:
            graphic = (table_graphic if self.tag == "table" else paragraph_graphic)(
                self.html, measure, self.images
            )
            if len(_remembered) >= _MOST_REMEMBERED:
                del _remembered[next(iter(_remembered))]
        _remembered[key] = graphic
        return graphic


def with_galleys(
    html: str, images: Images, refused: Collection[str]
) -> tuple[str, dict[str, Leaf]]:
    """The page with its leaves emptied, and those leaves by address."""
    leaves: dict[str, Leaf] = {}

    def emptied(found: re.Match[str]) -> str:
        tag, attributes, content = found[1], found[2] or "", found[3]
        if content in refused or _BREAKABLE.search(attributes) or not _looks_settable(content):
            return found[0]
        if tag == "table" and "<th" not in content:  # it only arranges things, and is tagged so
            return found[0]
        address = f"galley:{len(leaves)}"
        leaves[address] = Leaf(tag, content, images)
        return f'<{tag}{attributes} data-galley="{address}"></{tag}>'

    return _LEAF.sub(emptied, html), leaves


def footer_text(html: str) -> Callable[[int, int], str] | None:
    """The running footer of each page, unless it needs other fonts or might not fit."""
    body = _BODY.search(html)
    words = {"page": "Page", "of": "of"} | dict(_FOOTER_WORDS.findall(body[0] if body else ""))
    if "footer" not in words:
        return None

    language = _LANGUAGE.search(html)
    digits = load_language(language[1]).digits if language else str

    def text(page: int, pages: int) -> str:
        return words["footer"] + digits(f" · {words['page']} {page} {words['of']} {pages}")

    with suppress(UnsupportedError):
        if sum(word.width for word in shaped(unescape(text(1, 1)), 0)) < _WIDEST_FOOTER:
            return text
    return None


def _looks_settable(content: str) -> bool:
    """A quick look, since finding out during layout means laying the page out again."""
    return bool(content.strip()) and not _UNKNOWN.search(content) and has_letters(content)
