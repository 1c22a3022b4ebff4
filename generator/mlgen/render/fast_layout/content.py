"""What is in a paragraph or table, as plain values by which its layout can be cached."""

from collections.abc import Callable
from typing import NamedTuple
from xml.etree.ElementTree import Element

from mlgen.render.fast_layout.graphic import Graphic
from mlgen.render.fast_layout.words import UnsupportedError, has_letters

# Gives the graphic of the formula at an address, if it has one.
Images = Callable[[str], Graphic | None]

# <bdi> needs nothing, since the shipped text fonts run only left to right.
_TAGS = {"b", "strong", "i", "em", "code", "br", "bdi"}
_SPAN_CLASSES = {"points", "blank", "option", "boxed", "mono"}
_CELL_ATTRIBUTES = ({"scope": "row"}, {"class": "left"}, {"class": "right"})


class Span(NamedTuple):
    """`kind` is the element's tag, or its class."""

    kind: str
    content: "Content"


Content = tuple[str | Graphic | Span, ...]


class Cell(NamedTuple):
    tag: str
    heads_row: bool
    alignment: str
    content: Content


Rows = tuple[tuple[Cell, ...], ...]


def read_content(element: Element, images: Images) -> Content:
    items: list[str | Graphic | Span | None] = [element.text]
    for child in element:
        items += _read_child(child, images), child.tail
    if not all(has_letters(each) for each in items if isinstance(each, str)):
        raise UnsupportedError
    return tuple(filter(None, items))


def read_rows(table: Element, images: Images) -> Rows:
    rows = [row for each in table for row in (each if each.tag in ("thead", "tbody") else [each])]
    if any(row.tag != "tr" or row.attrib for row in rows) or len(set(map(len, rows))) != 1:
        raise UnsupportedError
    return tuple([tuple([_read_cell(cell, images) for cell in row]) for row in rows])


def _read_child(child: Element, images: Images) -> Graphic | Span:
    kind = child.get("class", "")
    if child.tag == "img" and (graphic := images(child.get("src", ""))):
        return graphic
    if child.tag in _TAGS and not child.attrib:
        return Span(child.tag, read_content(child, images))
    if child.tag in ("span", "code") and kind in _SPAN_CLASSES and len(child.attrib) == 1:
        return Span(kind, read_content(child, images))
    raise UnsupportedError


def _read_cell(cell: Element, images: Images) -> Cell:
    if cell.tag not in ("td", "th") or cell.attrib not in ({}, *_CELL_ATTRIBUTES):
        raise UnsupportedError
    alignment = cell.get("class", "center")
    return Cell(cell.tag, "scope" in cell.attrib, alignment, read_content(cell, images))
