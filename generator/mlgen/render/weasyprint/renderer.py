"""A page's tree laid out by WeasyPrint and written as a PDF."""

from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from weasyprint import DEFAULT_OPTIONS
from weasyprint.pdf import generate_pdf

from mlgen.render.fast_layout.flow import strips_of
from mlgen.render.fast_layout.page_runs import PageRuns
from mlgen.render.formulas import UNITS_PER_EM
from mlgen.render.images import FormulaImages
from mlgen.render.weasyprint.designs import Designs
from mlgen.render.weasyprint.overflow import check_margins, runs_hold, strips_fit
from mlgen.render.weasyprint.paging import Paging
from mlgen.render.weasyprint.painter import Painter
from mlgen.render.weasyprint.pdf_file import pdf_file
from mlgen.render.weasyprint.positions import Positions
from mlgen.render.weasyprint.styles import Styles
from mlgen.render.weasyprint.tagging import add_tags
from mlgen.render.weasyprint.typefaces import Typefaces


class Renderer:
    """Holds the fonts and styles, which are slow to set up."""

    def __init__(self) -> None:
        self._typefaces = Typefaces()
        self._designs = Designs(self._typefaces)

    def positions(self, page: Element, images: FormulaImages, css: str) -> Positions:
        return Positions(self._laid_out(page, images, css, Painter(self._typefaces)))

    def body_sizes(self, css: str, language: str) -> tuple[float, float]:
        """The width of a paper's text and the size of its font, in pixels."""
        body = SubElement(page := Element("html", lang=language), "body", {"class": "paper"})
        styles = Styles(self._designs.of(page, css)[1].cascade, page)
        return styles.page_area(1)[0], max(styles(body)["font_size"], 1)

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
        pdf = generate_pdf(document, None, 1, **DEFAULT_OPTIONS)
        painter.name_fonts(pdf)
        return pdf_file(pdf, write_tags(pdf))

    def _laid_out(self, page: Element, images: FormulaImages, css: str, painter: Painter) -> Any:
        """Each attempt leaves more to WeasyPrint, and the first nearly always holds."""
        html, design = self._designs.of(page, css)
        styles = Styles(design.cascade, page)
        paging = Paging(html, design, styles, images, painter)
        first, later = styles.page_area(0), styles.page_area(1)
        for joins_runs in (not styles.has_named_pages, False):
            strips = strips_of(page, styles.looks, images.insets, first)
            if joins_runs:
                runs = PageRuns(strips, styles.looks, _figure_heights(page, styles, images))
                runs.join(page, first[1], later[1])
            document = paging.document(strips)
            if not strips_fit(document):
                break
            if runs_hold(document):
                return document
        return paging.document({})


def _figure_heights(page: Element, styles: Styles, images: FormulaImages) -> dict[Element, float]:
    """At their own size, which they have unless they are too wide or tall for the page."""
    figures = ((each, images.by_address.get(each.get("src", ""))) for each in page.iter("img"))
    return {
        each: figure.height * styles(each)["font_size"] / UNITS_PER_EM
        for each, figure in figures
        if figure and not figure.inset
    }
