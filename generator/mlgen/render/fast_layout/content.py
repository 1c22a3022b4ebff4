"""What is in a paragraph or cell, as plain values by which its layout can be cached."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from mlgen.render.fast_layout.faces import UnsupportedError
from mlgen.render.fast_layout.graphic import Inset
from mlgen.render.fast_layout.look import Look

# Text, or an element's look with its image or its own content.
Content = tuple["str | tuple[Look, Inset | Content]", ...]

_INLINE = {"inline", "inline-block", "float", "break"}


def read_content(
    element: Element, looks: Mapping[Element, Look], images: Mapping[str, Inset]
) -> Content:
    own = looks[element]
    items: list[str | tuple[Look, Inset | Content]] = [element.text] if element.text else []
    for child in element:
        look = looks[child]
        if look.display == "image" and look.is_plain and child.get("src") in images:
            items.append((look, images[child.attrib["src"]]))
        elif look.display in _INLINE and look.is_plain:
            items.append((look, read_content(child, looks, images)))
        elif look.display != "none":
            raise UnsupportedError
        if child.tail:
            items.append(child.tail)
    if own.before or own.after:
        return (*_generated(own.before), *items, *_generated(own.after))
    return tuple(items)


def _generated(words: tuple[Look | None, str] | None) -> Content:
    if not words:
        return ()
    if not words[0]:
        raise UnsupportedError
    return ((words[0], (words[1],)),)
