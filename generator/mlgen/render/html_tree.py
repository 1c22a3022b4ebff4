"""A page's HTML parsed, once, into the tree that is edited and then laid out."""

from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder

import lxml.etree
import tinyhtml5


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


def mark_code(page: Element) -> None:
    """An instructor's code is monospaced. A family's names of functions are in the text's font."""
    for kind in ("exercise written", "instructions", "section"):
        for code in page.iterfind(f".//*[@class='{kind}']//code"):
            code.set("class", "mono")
