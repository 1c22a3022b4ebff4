"""What is kept from one document for the next that has the same stylesheets."""

from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, tostring

import weasyprint
from cssselect2 import ElementWrapper
from weasyprint.css import find_stylesheets
from weasyprint.html import UA_COUNTER_STYLE, UA_STYLESHEET

from mlgen.render.weasyprint.cascade import Cascade
from mlgen.render.weasyprint.margin_boxes import MarginBoxes
from mlgen.render.weasyprint.typefaces import Typefaces
from mlgen.support.locations import TEMPLATES

# Beyond these, what is kept is dropped.
_MOST_DESIGNS, _MOST_STYLES = 8, 4000
_HEAD = {"title", "meta", "link", "style", "base"}


class Html(NamedTuple):
    """What WeasyPrint needs of its own HTML class, once the page is parsed and styled."""

    etree_element: Element
    # Only what belongs in a head, for which WeasyPrint would search the whole page.
    wrapper_element: Any
    base_url: str | None
    url_fetcher: Any


class Design(NamedTuple):
    cascade: Cascade
    fonts: Any
    counter_styles: Any
    colour_profiles: dict[str, Any]
    margin_boxes: MarginBoxes


class Designs:
    def __init__(self, typefaces: Typefaces) -> None:
        self._typefaces = typefaces
        self._fetcher = weasyprint.URLFetcher(allowed_protocols=("file", "data"))
        self._kept: dict[object, Design] = {}

    def of(self, page: Element, css: str) -> tuple[Html, Design]:
        head = Element(page.tag)
        head.extend([each for each in page.iter() if each.tag in _HEAD])
        base_url = weasyprint._find_base_url(head, None)
        html = Html(page, ElementWrapper.from_html_root(head), base_url, self._fetcher)
        own = "".join(tostring(each, "unicode") for each in head if each.tag in ("style", "link"))
        key = css, own, base_url, *page.items()
        if key not in self._kept or self._kept[key].cascade.size > _MOST_STYLES:
            if len(self._kept) >= _MOST_DESIGNS:
                self._kept.clear()
            self._kept[key] = self._design(html, css, own)
        return html, self._kept[key]

    def _design(self, html: Html, css: str, own: str) -> Design:
        fonts, counters = self._typefaces.configuration, UA_COUNTER_STYLE.copy()
        profiles: dict[str, Any] = {}
        authors = find_stylesheets(
            html.wrapper_element, "print", self._fetcher, html.base_url, fonts, counters, profiles,
            [], [],
        )  # fmt: skip
        sheets = [(UA_STYLESHEET, "user agent"), *((each, "author") for each in authors)]
        sheet = weasyprint.CSS(
            string=css,
            base_url=TEMPLATES.as_uri() + "/",
            font_config=fonts,
            counter_style=counters,
            color_profiles=profiles,
            url_fetcher=self._fetcher,
        )
        cascade = Cascade([*sheets, (sheet, "user")], css + own, html.base_url, self._typefaces)
        return Design(cascade, fonts, counters, profiles, MarginBoxes(self._typefaces))
