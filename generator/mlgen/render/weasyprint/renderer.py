"""A page's tree laid out by WeasyPrint and written as a PDF."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import weasyprint
from weasyprint.text.fonts import FontConfiguration

from mlgen.render.fast_layout.blocks import find_blocks, find_footer
from mlgen.render.images import FormulaImages
from mlgen.render.weasyprint.compression import compress_quickly
from mlgen.render.weasyprint.fonts import SubsetFonts
from mlgen.render.weasyprint.images import BlockImage, PaintedImage
from mlgen.render.weasyprint.overflow import check_margins
from mlgen.render.weasyprint.painter import Painter
from mlgen.render.weasyprint.patches import FOOTER, patched
from mlgen.render.weasyprint.positions import Positions
from mlgen.render.weasyprint.tagging import add_tags
from mlgen.support.locations import TEMPLATES


class Renderer:
    """Holds the fonts and parsed stylesheets, which are slow to set up."""

    def __init__(self) -> None:
        self._fonts = FontConfiguration()
        self._painter = Painter()
        self._fetcher = weasyprint.URLFetcher(allowed_protocols=("file", "data"))
        self._sheets: dict[str, Any] = {}

    def positions(self, page: Element, images: FormulaImages, css: str, fast: bool) -> Positions:
        with patched() if fast else nullcontext():
            return Positions(self._laid_out(page, images, css, fast))

    def pdf(
        self,
        page: Element,
        images: FormulaImages,
        css: str,
        fast: bool,
        adjust: Callable[[Positions], None] | None = None,
    ) -> bytes:
        self._painter.start_document()
        with patched() if fast else nullcontext():
            document = self._laid_out(page, images, css, fast)
            if adjust:
                adjust(Positions(document))
            check_margins(document)
            document.fonts = SubsetFonts()
            # Only the shipped templates are known to meet PDF/UA.
            write_tags = add_tags(document, self._painter, claims_ua=fast)

            def finish(_document: Any, pdf: Any) -> None:
                write_tags(pdf)
                compress_quickly(pdf)

            return bytes(document.write_pdf(finisher=finish))

    def _laid_out(self, page: Element, images: FormulaImages, css: str, fast: bool) -> Any:
        painter = self._painter
        # WeasyPrint looks in this cache before it fetches an image.
        cache: dict[str, object] = {
            address: PaintedImage(image, painter) for address, image in images.by_address.items()
        }
        if fast and (footer := find_footer(page)):
            cache[FOOTER] = lambda number, pages: BlockImage(footer(number, pages), painter)
        taken: list[tuple[BlockImage, Element, str | None, list[Element]]] = []
        for element, block in find_blocks(page, images.graphic) if fast else ():
            cache[address := f"block:{len(taken)}"] = image = BlockImage(block, painter)
            taken.append((image, element, element.text, list(element)))
            element.text, element[:], element.attrib["data-mlgen-block"] = None, [], address
        while True:
            html = _ParsedHtml(page, self._fetcher, has_browser_styles=not fast)
            document = html.render(self._fonts, stylesheets=[self._sheet(css)], cache=cache)
            if not (refused := [each for each in taken if each[0].is_refused]):
                return document
            for image, element, text, children in refused:
                element.text, element[:], image.is_refused = text, children, False
                del element.attrib["data-mlgen-block"]

    def _sheet(self, css: str) -> Any:
        if css not in self._sheets:
            self._sheets[css] = weasyprint.CSS(
                string=css,
                base_url=TEMPLATES.as_uri() + "/",
                font_config=self._fonts,
                url_fetcher=self._fetcher,
            )
        return self._sheets[css]


class _ParsedHtml(weasyprint.HTML):  # type: ignore[misc]
    """The browser's stylesheet takes longer to match than all of ours, which stands in for it."""

    def __init__(self, page: Element, fetcher: Any, has_browser_styles: bool) -> None:
        super().__init__(string="", url_fetcher=fetcher)
        self.base_url = weasyprint._find_base_url(page, None)
        self.etree_element = page
        self.wrapper_element = cssselect2.ElementWrapper.from_html_root(page)
        self._has_browser_styles = has_browser_styles

    def _ua_stylesheets(self, forms: bool = False) -> Any:
        return super()._ua_stylesheets(forms) if self._has_browser_styles else []
