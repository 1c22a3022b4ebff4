"""A page's tree laid out by WeasyPrint and written as a PDF."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, tostring

import weasyprint
from cssselect2 import ElementWrapper
from weasyprint.css import find_stylesheets
from weasyprint.css.targets import TargetCollector
from weasyprint.document import Document, DocumentMetadata, Page
from weasyprint.formatting_structure.build import build_formatting_structure
from weasyprint.html import UA_COUNTER_STYLE, UA_STYLESHEET, get_html_metadata
from weasyprint.images import get_image_from_uri
from weasyprint.layout import LayoutContext, layout_document

from mlgen.render.fast_layout.flow import strips_of
from mlgen.render.images import FormulaImages
from mlgen.render.weasyprint.cascade import Cascade
from mlgen.render.weasyprint.compression import compress_quickly
from mlgen.render.weasyprint.images import PaintedImage
from mlgen.render.weasyprint.margin_boxes import MarginBoxes
from mlgen.render.weasyprint.overflow import check_margins, strips_fit
from mlgen.render.weasyprint.painter import Painter
from mlgen.render.weasyprint.positions import Positions
from mlgen.render.weasyprint.styles import Styles
from mlgen.render.weasyprint.tagging import add_tags
from mlgen.render.weasyprint.typefaces import Typefaces
from mlgen.support.locations import TEMPLATES

# Beyond these, what is kept from earlier documents is dropped.
_MOST_DESIGNS, _MOST_STYLES = 8, 4000


class _Design(NamedTuple):
    """All that is kept for documents with the same stylesheets."""

    cascade: Cascade
    counter_styles: Any
    colour_profiles: dict[str, Any]
    margin_boxes: MarginBoxes


class _Html(NamedTuple):
    """What WeasyPrint needs of its own HTML class, once the page is parsed and styled."""

    etree_element: Element
    wrapper_element: Any
    base_url: str | None
    url_fetcher: Any


class Renderer:
    """Holds the fonts and styles, which are slow to set up."""

    def __init__(self) -> None:
        self._typefaces = Typefaces()
        self._fetcher = weasyprint.URLFetcher(allowed_protocols=("file", "data"))
        self._designs: dict[object, _Design] = {}

    def positions(self, page: Element, images: FormulaImages, css: str) -> Positions:
        return Positions(self._laid_out(page, images, css, Painter(self._typefaces)))

    def pdf(
        self,
        page: Element,
        images: FormulaImages,
        css: str,
        adjust: Callable[[Positions], None] | None,
    ) -> bytes:
        painter = Painter(self._typefaces)
        document = self._laid_out(page, images, css, painter)
        if adjust:
            adjust(Positions(document))
        check_margins(document)
        document.fonts = painter.fonts
        write_tags = add_tags(document, painter)

        def finish(_document: Any, pdf: Any) -> None:
            write_tags(pdf)
            compress_quickly(pdf)

        return bytes(document.write_pdf(finisher=finish))

    def _laid_out(
        self, page: Element, images: FormulaImages, css: str, painter: Painter, fast: bool = True
    ) -> Any:
        fonts, targets = self._typefaces.configuration, TargetCollector()
        base_url = weasyprint._find_base_url(page, None)
        html = _Html(page, _head_of(page), base_url, self._fetcher)
        cascade, counters, profiles, margin_boxes = self._design(html, css)
        styled = cascade.styled(page, base_url)
        styles, looks = Styles(cascade, styled), {key: each.look for key, each in styled.items()}
        flow = strips_of(page, looks, images.insets, styles.page_area()) if fast else {}
        # WeasyPrint looks here before it fetches an image.
        cache: dict[str, object] = {}
        fetch = partial(get_image_from_uri, cache, self._fetcher, weasyprint.DEFAULT_OPTIONS)
        context = LayoutContext(styles, fetch, fonts, counters, targets)
        with styles.replacing(flow, cache, painter):
            for element in page.iter():
                if image := images.by_address.get(element.get("src", "")):
                    cache[image.address] = PaintedImage(image, painter)
                if element in styled and (anchor := styled[element].styles[None]["anchor"]):
                    targets.collect_anchor(anchor)
            root = build_formatting_structure(
                page,
                styles,
                context.get_image_from_uri,
                base_url,
                targets,
                counters,
                context.footnotes,
            )
        pages = []
        for box in layout_document(html, root, context):
            box.margin_lines = margin_boxes.lines(context, box, cascade.page_styles(box.page_type))
            pages.append(Page(box))
        metadata = DocumentMetadata(**get_html_metadata(html))
        document = Document(pages, metadata, self._fetcher, fonts, profiles, None)
        if fast and not strips_fit(document):
            return self._laid_out(page, images, css, painter, fast=False)
        return document

    def _design(self, html: _Html, css: str) -> _Design:
        page, fonts = html.etree_element, self._typefaces.configuration
        own = [tostring(each, "unicode") for tag in ("style", "link") for each in page.iter(tag)]
        key = css, *own, *page.items(), html.base_url
        if key in self._designs and self._designs[key].cascade.size < _MOST_STYLES:
            return self._designs[key]
        if len(self._designs) >= _MOST_DESIGNS:
            self._designs.clear()
        counters, profiles = UA_COUNTER_STYLE.copy(), dict[str, Any]()
        authors = find_stylesheets(
            html.wrapper_element,
            "print",
            self._fetcher,
            html.base_url,
            fonts,
            counters,
            profiles,
            [],
            [],
        )
        sheets = [(UA_STYLESHEET, "user agent"), *((each, "author") for each in authors)]
        sheet = weasyprint.CSS(
            string=css,
            base_url=TEMPLATES.as_uri() + "/",
            font_config=fonts,
            counter_style=counters,
            color_profiles=profiles,
            url_fetcher=self._fetcher,
        )
        cascade = Cascade([*sheets, (sheet, "user")], "".join([css, *own]), self._typefaces)
        self._designs[key] = _Design(cascade, counters, profiles, MarginBoxes(self._typefaces))
        return self._designs[key]


def _head_of(page: Element) -> Any:
    """WeasyPrint would search the whole page for these."""
    head = Element(page.tag)
    head.extend([each for each in page.iter() if each.tag in ("title", "meta", "link", "style")])
    return ElementWrapper.from_html_root(head)
