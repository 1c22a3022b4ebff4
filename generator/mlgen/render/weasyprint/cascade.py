"""The style of every element, worked out by WeasyPrint once for all the pages of a class.

Elements with the same tag and attributes, in parents that are alike in the same way, share a style.
Only where a selector asks about siblings or children is each element matched by itself.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn
from xml.etree.ElementTree import Element

from cssselect2 import ElementWrapper
from weasyprint import css

from mlgen.render.fast_layout.look import Look
from mlgen.render.weasyprint.looks import look_of
from mlgen.render.weasyprint.typefaces import Typefaces

# These differ from one element to the next, and matter only if a selector compares them.
_VARYING = {"src", "alt", "href", "data-bookmark", "data-footer"}
_GENERATED = ("content", "string_set", "bookmark_label")
COUNTING = ("counter_reset", "counter_set", "counter_increment")
_OF_NOTES = ("footnote-", "note-")
_COMPARED = re.compile(r"\[\s*([\w-]+)\s*[~|^$*]?=")
# A stylesheet, and whether it is the browser's, the user's or the page's author's.
Sheet = tuple[Any, str]
# A rule's pseudo-element, origin, layer, specificity and declarations.
Rule = tuple[str | None, str, float, object, Any]


class Styled:
    """The styles of alike elements, by pseudo-element, and those that their children have had."""

    __slots__ = ("children", "is_counting", "look", "needs_one_pass", "probe", "strips", "styles")

    def __init__(self, styles: dict[str | None, Any], look: Look, probe: "_Probe") -> None:
        self.styles, self.look, self.probe = styles, look, probe
        self.needs_one_pass = all(map(_is_settled_at_once, styles.values()))
        self.is_counting = not self.needs_one_pass or any(
            each.cascaded.keys() & COUNTING for each in styles.values()
        )
        # None where the tag and attributes do not settle it.
        self.children: dict[object, Styled | None] = {}
        self.strips: dict[object, Any] = {}


class Cascade:
    """`source` is the text of the sheets. `size` counts the styles that it holds."""

    def __init__(
        self, sheets: Sequence[Sheet], source: str, base_url: str | None, typefaces: Typefaces
    ) -> None:
        self._sheets, self._base_url, self._typefaces = sheets, base_url, typefaces
        is_whole = "@import" not in source.lower() and "<link" not in source
        self._varying = _VARYING - {*_COMPARED.findall(source.lower())} if is_whole else set()
        self._pages: dict[object, dict[str | None, Any]] = {}
        self._with_texts: dict[object, Styled] = {}
        self._root: Styled | None = None
        self._wrappers: dict[Element, Any] = {}
        self._parents: dict[Element, Element] = {}
        self.page_sizes: dict[str, object] = {"box": None, "area": None}
        self.size = 0

    def styled(self, root: Element) -> dict[Element, Styled]:
        """The root must have the same attributes each time."""
        self._wrappers = {root: ElementWrapper.from_html_root(root)}
        self._root = self._root or self._new(root, None, self._rules(self._wrappers[root]))
        found, varying = {root: self._root}, self._varying
        for parent in root.iter():
            if not len(parent):
                continue
            styled = found[parent]
            for child in parent:
                key: object = child.tag
                if said := child.items():
                    key = key, *[each[0] if each[0] in varying else each for each in said]
                if len(child):
                    self._parents[child] = parent
                found[child] = styled.children.get(key) or self._matched(child, parent, styled, key)
        self._wrappers, self._parents = {}, {}
        return found

    def page_styles(self, page_type: Any) -> dict[str | None, Any]:
        """The page's own style, and that of each of its margin boxes."""
        if page_type not in self._pages:
            rules = [
                (pseudo, origin, math.inf, tuple(specificity), declarations)
                for sheet, origin in self._sheets
                for _, selectors, declarations in sheet.page_rules
                for specificity, pseudo, selector in selectors
                if css.StyleFor._page_type_match(selector, page_type)
            ]
            if (key := _key_of(rules)) not in self._pages:
                assert self._root
                self._pages[key] = self._computed(rules, self._root.styles[None])
            self._pages[page_type] = self._pages[key]
        return self._pages[page_type]

    def child_style(self, parent: Any, cascaded: dict[str, Any], pseudo: str | None = None) -> Any:
        fonts = self._typefaces.configuration
        root = parent
        while root is not None and root.parent_style is not None:
            root = root.parent_style
        root = css.InitialStyle(fonts) if root is None else root
        return css.ComputedStyle(
            parent, cascaded, pseudo, root, self._base_url, fonts, self.page_sizes
        )

    def with_texts(
        self, element: Element, styled: Styled, before: str | None, after: str | None
    ) -> Styled:
        """Its ::before and ::after say these words, and count nothing."""
        if (key := (styled, before, after)) not in self._with_texts:
            styles = dict(styled.styles)
            for pseudo, text in (("before", before), ("after", after)):
                if text is not None:
                    old = styles[pseudo].cascaded
                    said = {name: old[name] for name in old if name not in COUNTING}
                    said["content"] = (("string", text),), old["content"][1]
                    styles[pseudo] = self.child_style(styles[None], said, pseudo)
            look = look_of(element, styles, self._typefaces)
            self._with_texts[key] = Styled(styles, look, styled.probe)
            self.size += 1
        return self._with_texts[key]

    def _matched(self, element: Element, holder: Element, parent: Styled, key: object) -> Styled:
        if key not in parent.children:
            try:
                rules = self._rules(_Probe(element, parent.probe))
            except _PositionError:
                parent.children[key] = None
            else:
                styled = parent.children[key] = self._new(element, parent, rules)
                return styled
        self._parents[element] = holder
        rules = self._rules(self._wrapper(element))
        key = key, _key_of(rules)
        styled = parent.children[key] = parent.children.get(key) or self._new(
            element, parent, rules
        )
        return styled

    def _wrapper(self, element: Element) -> Any:
        if element not in self._wrappers:
            siblings = self._wrapper(self._parents[element]).iter_children()
            self._wrappers.update((each.etree_element, each) for each in siblings)
        return self._wrappers[element]

    def _rules(self, element: Any) -> list[Rule]:
        return [
            (pseudo, origin, math.inf if layer is None else sheet.layers.index(layer), weight, said)
            for sheet, origin in self._sheets
            for weight, _, pseudo, (said, layer) in sheet.matcher.match(element)
        ]

    def _new(self, element: Element, parent: Styled | None, rules: list[Rule]) -> Styled:
        probe = _Probe(element, parent.probe if parent else None)
        inline: list[Rule] = [
            (None, "author", math.inf, weight, css.preprocess_declarations(url, said))
            for weight, _, said, url in css.find_style_attributes(
                probe.etree_element, False, self._base_url
            )
        ]
        styles = self._computed(inline + rules, parent and parent.styles[None])
        self.size += 1
        return Styled(styles, look_of(element, styles, self._typefaces), probe)

    def _computed(self, rules: Iterable[Rule], parent: Any) -> dict[str | None, Any]:
        cascaded: dict[str | None, dict[str, Any]] = defaultdict(dict)
        for pseudo, origin, layer, specificity, declarations in rules:
            for name, values, importance in declarations:
                weight = css.declaration_precedence(origin, importance), layer, specificity
                if name not in cascaded[pseudo] or cascaded[pseudo][name][1] <= weight:
                    cascaded[pseudo][name] = values, weight
        own = self.child_style(parent, cascaded.pop(None, {}))
        # The browser's stylesheet gives every element the parts of a footnote.
        is_note = own["float"] == "footnote" or own["position"][0] == "note()"
        used = [name for name in cascaded if is_note or not str(name).startswith(_OF_NOTES)]
        return {None: own} | {name: self.child_style(own, cascaded[name], name) for name in used}


def _is_settled_at_once(style: Any) -> bool:
    """Unless it may count pages, or belongs to more pages than the one that it is on."""
    said = repr([style[name] for name in _GENERATED if name in style.cascaded])
    is_placed = style["position"] in ("static", "relative", "absolute")
    return is_placed and style["float"] != "footnote" and not re.search("counter|target", said)


def _key_of(rules: Iterable[Rule]) -> object:
    return tuple([(pseudo, weight, id(said)) for pseudo, _, _, weight, said in rules])


class _PositionError(Exception):
    """A selector has asked about an element's siblings or children."""


class _Probe(ElementWrapper):  # type: ignore[misc]
    """An element that knows only its own attributes and those of its ancestors."""

    def __init__(self, element: Element, parent: "_Probe | None") -> None:
        self.etree_element, self.parent = Element(element.tag, element.attrib), parent
        self.in_html_document, self.transport_content_language = True, None
        self._ancestors = self._previous_siblings = None

    def _unknown(self) -> NoReturn:
        raise _PositionError

    index = previous = etree_siblings = etree_children = property(_unknown)
