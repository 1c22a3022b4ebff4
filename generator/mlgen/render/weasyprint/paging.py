"""A styled tree made into WeasyPrint's pages, by the steps that its own `render` takes."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from weasyprint import DEFAULT_OPTIONS
from weasyprint.css.targets import TargetCollector
from weasyprint.document import Document, DocumentMetadata, Page
from weasyprint.formatting_structure.build import build_formatting_structure
from weasyprint.html import get_html_metadata
from weasyprint.images import get_image_from_uri
from weasyprint.layout import LayoutContext, initialize_page_maker, layout_document
from weasyprint.layout.background import layout_backgrounds
from weasyprint.layout.page import make_all_pages

from mlgen.render.fast_layout.strips import Replacement
from mlgen.render.images import FormulaImages
from mlgen.render.weasyprint.designs import Design, Html
from mlgen.render.weasyprint.images import PaintedImage, strip_in
from mlgen.render.weasyprint.painter import Painter
from mlgen.render.weasyprint.styles import Styles


class Paging(NamedTuple):
    html: Html
    design: Design
    styles: Styles
    images: FormulaImages
    painter: Painter

    def document(self, strips: Mapping[Element, Replacement]) -> Any:
        html, design, styles, images, painter = self
        page, targets = html.etree_element, TargetCollector()
        # WeasyPrint looks here before it fetches an image.
        cache: dict[str, object] = {}
        fetch = partial(
            get_image_from_uri, cache=cache, url_fetcher=html.url_fetcher, options=DEFAULT_OPTIONS
        )
        context = LayoutContext(styles, fetch, design.fonts, design.counter_styles, targets)
        with styles.replacing(strips, cache, painter):
            for element in page.iter():
                if image := images.by_address.get(element.get("src", "")):
                    cache[image.address] = PaintedImage(image, painter)
                if isinstance(element.tag, str) and (anchor := styles(element)["anchor"]):
                    targets.collect_anchor(anchor)
            root = build_formatting_structure(
                page, styles, context.get_image_from_uri, html.base_url, targets,
                design.counter_styles, context.footnotes,
            )  # fmt: skip
        pages = []
        for box in (_one_pass if styles.needs_one_pass else layout_document)(html, root, context):
            margins = design.cascade.page_styles(box.page_type)
            box.margin_lines = design.margin_boxes.lines(context, box, margins)
            for table in (each for each in box.descendants() if each.element_tag == "table"):
                for strip in filter(None, map(strip_in, table.children[1:])):
                    strip.drop_repeated()
            pages.append(Page(box))
        metadata = DocumentMetadata(**get_html_metadata(html))
        return Document(
            pages, metadata, html.url_fetcher, design.fonts, design.colour_profiles, None
        )


def _one_pass(html: Html, root: Any, context: Any) -> Iterator[Any]:
    """WeasyPrint's `layout_document`, less the sixteen margin boxes that it makes for each page."""
    initialize_page_maker(context, root)
    pages, bookmarked = list(make_all_pages(context, root, html, [])), set()
    for number, page in enumerate(pages, 1):
        page.children = (page.children[0],)
        for box in page.descendants():
            if box.bookmark_label:
                key = box.element, box.element_tag
                box.bookmark_label *= key not in bookmarked
                bookmarked.add(key)
            for name, text in box.string_set or ():
                context.string_set[name][number].append(text)
    for context.current_page, page in enumerate(pages, 1):
        context.page_maker[context.current_page][3][1]["pages"] = [len(pages)]
        layout_backgrounds(page, context.get_image_from_uri)
        yield page
