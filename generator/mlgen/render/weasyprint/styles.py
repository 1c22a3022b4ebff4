"""One document's styles as WeasyPrint asks for them, with an image in the place of each strip."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import Element

from weasyprint.css.properties import Dimension
from weasyprint.formatting_structure import boxes
from weasyprint.layout.page import PageType, page_height, page_width
from weasyprint.layout.percent import resolve_percentages

from mlgen.render.fast_layout.look import Look
from mlgen.render.fast_layout.strips import Replacement, Strip, collapsed, strongest
from mlgen.render.weasyprint.cascade import Cascade, Styled
from mlgen.render.weasyprint.counters import numbered
from mlgen.render.weasyprint.images import StripImage
from mlgen.render.weasyprint.painter import Painter

# What the style of a strip says.
_ALWAYS = {"display": ("block", "flow"), "bookmark_label": (("attr()", ("title", "string", "")),)}
_SAID = (
    "margin_top",
    "margin_bottom",
    "break_before",
    "break_after",
    "break_inside",
    "bookmark_level",
)
_WEIGHT = (3, 0, (0, 0, 0))


class Styles:
    """Answers WeasyPrint's questions about one document's styles, as its own StyleFor would."""

    def __init__(self, cascade: Cascade, root: Element) -> None:
        self._cascade, self._styled = cascade, cascade.styled(root)
        self._styled |= numbered(cascade, root, self._styled)
        self.looks = {element: each.look for element, each in self._styled.items()}
        in_use = {*self._styled.values()}
        self.has_named_pages = any("page" in each.styles[None].cascaded for each in in_use)
        self.needs_one_pass = all(each.needs_one_pass for each in in_use)
        self._strips: dict[Element, Any] = {}
        self._paragraphs: set[Element] = set()
        self.initial_page_sizes = cascade.page_sizes
        self.shows_margins = False

    def __call__(self, key: Any, pseudo: str | None = None) -> Any:
        if key in self._strips:
            return None if pseudo else self._strips[key]
        if pseudo in ("before", "after") and key in self._paragraphs:
            return None
        if isinstance(key, PageType):
            is_note = pseudo in ("@footnote", "@note-area")
            is_hidden = pseudo and (self.needs_one_pass if is_note else not self.shows_margins)
            return None if is_hidden else self._cascade.page_styles(key).get(pseudo)
        style = self._styled[key].styles.get(pseudo)
        if style is None or (
            self._styled[key].look.display == "block"
            and not pseudo
            and style["overflow"] == "visible"
        ):
            return style
        return _as_used(style.copy())

    def add_page_declarations(self, *_: object, **__: object) -> None:
        """The cascade finds a page's styles when they are asked for."""

    set_computed_styles = add_page_declarations

    def get_cascaded_styles(self) -> tuple[()]:
        return ()

    def page_area(self, index: int) -> tuple[float, float]:
        """The width and height between a page's margins."""
        page_type = PageType("left" if index % 2 else "right", False, "", index, ())
        page = boxes.PageBox(page_type, style := self(page_type))
        resolve_percentages(page, style["size"])
        page_width(page, None, style["size"][0])
        page_height(page, None, style["size"][1])
        return page.width, page.height

    @contextmanager
    def replacing(
        self,
        replacements: Mapping[Element, Replacement],
        images: dict[str, object],
        painter: Painter,
    ) -> Iterator[None]:
        """For a while, the tree has an <img> for each strip. `images` gets them by address."""
        originals = [(each, each.text, each[:]) for each in replacements]
        try:
            for parent, (
                items,
                left,
                width,
                has_text,
                _,
                look,
                is_paragraph,
            ) in replacements.items():
                if is_paragraph:
                    self._paragraphs.add(parent)
                if look:
                    self._strips[parent] = self._as_block(parent, look)
                children: list[Element] = []
                for item, following in zip(items, [*items[1:], None], strict=False):
                    if isinstance(item, Strip):
                        _move_margin_up(item, following)
                        images[address := f"strip:{len(images)}"] = StripImage(
                            item, left, width, painter
                        )
                        children.append(self._image(item, address, self._styled[parent]))
                    else:
                        children.append(item)
                parent.text, parent[:] = parent.text if has_text else None, children
            yield
        finally:
            self._strips.clear()
            self._paragraphs.clear()
            for parent, text, children in originals:
                parent.text, parent[:] = text, children

    def _image(self, strip: Strip, address: str, parent: Styled) -> Element:
        level, label = strip.bookmark or ("none", "")
        breaks = strip.break_before, strip.break_after, "auto"
        image = Element("img", src=address, title=label)
        self._strips[image] = self._block(
            parent, strip.margin_top, strip.margin_bottom, *breaks, level
        )
        return image

    def _as_block(self, table: Element, look: Look) -> Any:
        breaks = look.break_before, look.break_after, "avoid" if look.stays_whole else "auto"
        return self._block(
            self._styled[table], look.margin.top, look.margin.bottom, *breaks, "none"
        )

    def _block(self, parent: Styled, top: float, bottom: float, *others: object) -> Any:
        """`others` are the values of the rest of `_SAID`."""
        if (key := (top, bottom, *others)) not in parent.strips:
            values = Dimension(top, "px"), Dimension(bottom, "px"), *others
            said = _ALWAYS | dict(zip(_SAID, values, strict=True))
            cascaded = {name: (value, _WEIGHT) for name, value in said.items()}
            parent.strips[key] = self._cascade.child_style(parent.styles[None], cascaded)
        return parent.strips[key]


def _move_margin_up(strip: Strip, following: object) -> None:
    """At the top of a page, WeasyPrint drops a block's margin but keeps an image's."""
    if isinstance(following, Strip) and strongest(strip.break_after, following.break_before) in (
        "auto",
        "avoid",
    ):
        strip.margin_bottom = collapsed(strip.margin_bottom, following.margin_top)
        following.margin_top = 0


def _as_used(style: Any) -> Any:
    """The parts of a table have no margins, and one whose borders are shared has no padding."""
    display, zero = style["display"], Dimension(0, "px")
    for side in ("top", "right", "bottom", "left"):
        if "table" in display and style["border_collapse"] == "collapse":
            style[f"padding_{side}"] = zero
        if display[0].startswith("table-") and display != ("table-caption",):
            style[f"margin_{side}"] = zero
    return style
