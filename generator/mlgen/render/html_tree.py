"""A page's HTML parsed, once, into the tree that is edited and then laid out."""

import re
from itertools import takewhile
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder

import lxml.etree
import tinyhtml5

_WRITTEN = ("exercise written", "instructions", "section")
# Such as a web address, which may be longer than a line.
_LONG_WORD = re.compile(r"\S{40}")
_INLINE = ("img", "code", "em", "strong", "s", "br")


class _Builder(TreeBuilder):
    def start(self, tag: str, attributes: Any, /) -> Element:
        """lxml gives a mapping of its own, where ElementTree needs a dict."""
        return super().start(tag, dict(attributes))


def parse_html(html: str, fast: bool) -> Element:
    """lxml is for the shipped templates. It does not repair HTML or read SVG as a browser would."""
    if fast:
        parser = lxml.etree.HTMLParser(target=_Builder(), encoding="utf-8", huge_tree=True)
        page: Element = lxml.etree.fromstring(html.encode(), parser)
    else:
        page = tinyhtml5.parse(html, namespace_html_elements=False)
    return page


def mark_written_text(page: Element) -> None:
    """An instructor's code is monospaced, where a family's names of functions are not."""
    for part in (each for each in page.iter() if each.get("class") in _WRITTEN):
        for code in part.iter("code"):
            code.set("class", "mono")
        for item in part.findall(".//li"):
            _open_with_paragraph(item)
        for block in (each for each in part.iter() if each.tag in ("p", "li", "td")):
            if _LONG_WORD.search("".join(block.itertext())):
                block.set("style", f"overflow-wrap: anywhere; {block.get('style', '')}")


def _open_with_paragraph(item: Element) -> None:
    """Fast layout sets only paragraphs. WeasyPrint can break a line far too early before code."""
    inline = [*takewhile(lambda child: child.tag in _INLINE, item)]
    if inline:
        paragraph = Element("p", {"class": "item"})
        paragraph.text, paragraph[:] = item.text, inline
        item.text, item[: len(inline)] = None, [paragraph]
