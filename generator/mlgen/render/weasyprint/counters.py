"""A stylesheet's own counters, worked out before layout so that fast layout can set them."""

from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element

from weasyprint.formatting_structure.build import update_counters

from mlgen.render.fast_layout.faces import UnsupportedError
from mlgen.render.weasyprint.cascade import COUNTING, Cascade, Styled

# WeasyPrint counts or reads these by itself.
_BUILT_IN = {"list-item", "footnote", "note", "page", "pages"}


def numbered(
    cascade: Cascade, root: Element, styled: Mapping[Element, Styled]
) -> dict[Element, Styled]:
    """New styles, with text in place of counters. Empty if WeasyPrint must still count."""
    if not (unsettled := {each for each in {*styled.values()} if not each.needs_one_pass}):
        return {}
    values: dict[str, list[int]] = {}
    scopes: list[set[str]] = [set()]
    state, found = (None, values, scopes, None), {}

    def generated(own: Styled, pseudo: str) -> str | None:
        style = own.styles.get(pseudo)
        if style is None or isinstance(style["content"], str) or style["display"] == ("none",):
            return None
        update_counters(state, style)
        return _text(style, values) if own in unsettled else None

    def visit(element: Element) -> None:
        own = styled[element]
        if own.look.display == "none" or not isinstance(element.tag, str):
            return
        if own.is_counting:
            update_counters(state, own.styles[None])
        scopes.append(set())
        before = generated(own, "before") if own.is_counting else None
        for child in element:
            if len(child) or styled[child].is_counting:
                visit(child)
        after = generated(own, "after") if own.is_counting else None
        for name in scopes.pop():
            values[name].pop()
        if own in unsettled:
            found[element] = cascade.with_texts(element, own, before, after)

    try:
        visit(root)
    except UnsupportedError:
        return {}
    return found if all(each.needs_one_pass for each in found.values()) else {}


def _text(style: Any, values: Mapping[str, list[int]]) -> str:
    changed = {name for each in COUNTING if style[each] != "auto" for name, _ in style[each]}
    if changed & _BUILT_IN or "list-item" in style["display"]:
        raise UnsupportedError
    text = ""
    for part in style["content"]:
        match part:
            case "string", words:
                text += words
            case "counter()", (name, "decimal") if values.get(name) and name not in _BUILT_IN:
                text += str(values[name][-1])
            case _:
                raise UnsupportedError
    return text
