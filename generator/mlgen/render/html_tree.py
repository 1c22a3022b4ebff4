"""A page's HTML parsed, once, into the tree that is edited and then laid out."""

import re
from itertools import takewhile
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import tinyhtml5
from selectolax.lexbor import LexborHTMLParser, LexborNode

_WRITTEN = ("exercise written", "instructions", "section")
# Such as a web address, which may be longer than a line.
_LONG_WORD = re.compile(r"\S{40}")
_INLINE = ("img", "code", "em", "strong", "s", "br")


def parse_html(html: str) -> Element:
    """As a browser would read it."""
    root = LexborHTMLParser(html).root
    assert root
    page = Element("html", {name: value or "" for name, value in root.attributes.items()})
    _copy_children(root, page)
    return page


def _copy_children(node: LexborNode, parent: Element) -> None:
    last = None
    for child in node.iter(include_text=True):
        tag = child.tag or "-"
        if tag == "-text":
            if last is None:
                parent.text = (parent.text or "") + (child.text_content or "")
            else:
                last.tail = (last.tail or "") + (child.text_content or "")
        elif tag == "svg":  # WeasyPrint needs the namespaces that its own parser gives
            last = tinyhtml5.parse(child.html, namespace_html_elements=False)[1][0]
            parent.append(last)
        elif tag[0] != "-":
            attributes: Any = child.attributes
            if None in attributes.values():
                attributes = {name: value or "" for name, value in attributes.items()}
            last = SubElement(parent, tag, attributes)
            if tag != "img":
                _copy_children(child, last)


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
