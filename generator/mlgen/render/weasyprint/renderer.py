"""A page's tree laid out by WeasyPrint and written as a PDF."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple
from xml.etree.ElementTree import Comment, Element, tostring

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
from mlgen.render.fast_layout.page_runs import PageRuns
from mlgen.render.fast_layout.strips import Replacement
from mlgen.render.formulas import UNITS_PER_EM
from mlgen.render.images import FormulaImages
from mlgen.render.weasyprint.cascade import Cascade
from mlgen.render.weasyprint.compression import compress_quickly
from mlgen.render.weasyprint.images import PaintedImage
from mlgen.render.weasyprint.margin_boxes import MarginBoxes
from mlgen.render.weasyprint.overflow import check_margins, runs_hold, strips_fit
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

    def _laid_out(self, page: Element, images: FormulaImages, css: str, painter: Painter) -> Any:
        """Each attempt leaves more to WeasyPrint, and the first nearly always holds."""
        html = _Html(page, _head_of(page), weasyprint._find_base_url(page, None), self._fetcher)
        design = self._design(html, css)
        styled = design.cascade.styled(page, html.base_url)
        styles, looks = (
            Styles(design.cascade, styled),
            {key: each.look for key, each in styled.items()},
        )
        first, later = styles.page_area(0), styles.page_area(1)
        for joins_runs in (True, False):
            strips = strips_of(page, looks, images.insets, first)
            if joins_runs and not styles.has_named_pages():
                heights = _figure_heights(page, styles, images)
                PageRuns(strips, looks, heights).join(page, first[1], later[1])
            document = self._pages(html, design, styles, strips, images, painter)
            if not strips_fit(document):
                return self._pages(html, design, styles, {}, images, painter)
            if runs_hold(document):
                break
        return document

    def _pages(
        self,
        html: _Html,
        design: _Design,
        styles: Styles,
        strips: Mapping[Element, Replacement],
        images: FormulaImages,
        painter: Painter,
    ) -> Any:
        page, base_url, fonts = html.etree_element, html.base_url, self._typefaces.configuration
        (cascade, counters, profiles, margin_boxes), targets = design, TargetCollector()
        # WeasyPrint looks here before it fetches an image.
        cache: dict[str, object] = {}
        fetch = partial(get_image_from_uri, cache, self._fetcher, weasyprint.DEFAULT_OPTIONS)
        context = LayoutContext(styles, fetch, fonts, counters, targets)
        with styles.replacing(strips, cache, painter):
            for element in page.iter():
                if image := images.by_address.get(element.get("src", "")):
                    cache[image.address] = PaintedImage(image, painter)
                if element.tag is not Comment and (anchor := styles(element)["anchor"]):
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
        return Document(pages, metadata, self._fetcher, fonts, profiles, None)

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


def _figure_heights(page: Element, styles: Styles, images: FormulaImages) -> dict[Element, float]:
    """At their own size, which they have unless they are too wide or tall for the page."""
    return {
        each: images.by_address[address].height * styles(each)["font_size"] / UNITS_PER_EM
        for each in page.iter("img")
        if (address := each.get("src", "")).startswith("figure:") and address in images.by_address
    }
