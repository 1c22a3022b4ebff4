"""Finding the elements of a page that fast layout can take from WeasyPrint."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from xml.etree.ElementTree import Element

from mlgen.languages import load_language
from mlgen.render.fast_layout.content import Images, read_content, read_rows
from mlgen.render.fast_layout.graphic import Graphic
from mlgen.render.fast_layout.paragraphs import BlockStyle, paragraph_graphic
from mlgen.render.fast_layout.tables import table_graphic
from mlgen.render.fast_layout.words import UnsupportedError, shaped

# Lays a block out, once CSS has given it a style.
Block = Callable[[BlockStyle], Graphic]

# A table that may run over pages must stay one that WeasyPrint can break.
_BREAKABLE = {"long", "ruled"}
_WIDEST_FOOTER = 53_000


def find_blocks(parent: Element, images: Images) -> Iterator[tuple[Element, Block]]:
    for element in parent:
        with suppress(UnsupportedError):
            if element.tag not in ("p", "h2", "table"):
                yield from find_blocks(element, images)
            elif element.tag == "table":
                # A table without headings only arranges things, and is tagged so.
                has_headings = element.find(".//th") is not None
                if has_headings and _BREAKABLE.isdisjoint(element.get("class", "").split()):
                    yield element, partial(table_graphic, read_rows(element, images))
            elif len(element) or (element.text or "").strip():
                yield element, partial(paragraph_graphic, read_content(element, images))


def find_footer(page: Element) -> Callable[[int, int], Block] | None:
    """The footer of page n of m, unless it needs other fonts or might not fit."""
    body = page.find("body[@data-footer]")
    if body is None:
        return None
    digits = load_language(page.attrib["lang"]).digits if "lang" in page.attrib else str
    owner, label, of = body.attrib["data-footer"], body.get("data-page"), body.get("data-of")

    def text(number: int, pages: int) -> str:
        return owner + digits(f" · {label or 'Page'} {number} {of or 'of'} {pages}")

    with suppress(UnsupportedError):
        if sum(word.width for word in shaped(text(1, 1), 0)) < _WIDEST_FOOTER:
            return lambda number, pages: partial(paragraph_graphic, (text(number, pages),))
    return None
