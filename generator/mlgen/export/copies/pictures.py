"""Stored pictures in the two formats that Word and LaTeX both take."""

from base64 import b64decode
from contextlib import closing
from functools import lru_cache
from io import BytesIO

import pypdfium2
from markupsafe import escape
from PIL import Image

from mlgen.model.paper import PageSettings
from mlgen.render.documents import LINE_EMS, stylesheet
from mlgen.render.engine import page_pdf
from mlgen.render.html_tree import parse_html
from mlgen.render.images import FormulaImages

_PIXELS_A_POINT = 4
_WHOLE_PAGE = """@page { size: 170mm 260mm; margin: 0; @bottom-center { content: none } }
img { display: block; max-height: 255mm; background: white }"""


@lru_cache(maxsize=64)
def png_or_jpeg(address: str) -> tuple[bytes, str]:
    """The picture at a data address, and its suffix."""
    kind, _, encoded = address.removeprefix("data:image/").partition(";base64,")
    if kind in ("png", "jpeg"):
        return b64decode(encoded), kind
    picture = _painted(address) if kind == "svg+xml" else Image.open(BytesIO(b64decode(encoded)))
    picture.convert("RGBA").save(content := BytesIO(), "PNG")
    return content.getvalue(), "png"


def _painted(svg_address: str) -> Image.Image:
    page = parse_html(f'<img src="{escape(svg_address)}" alt="Picture">')
    pdf = page_pdf(page, FormulaImages(LINE_EMS), stylesheet(PageSettings(), _WHOLE_PAGE))
    with closing(pypdfium2.PdfDocument(pdf)) as opened:
        whole: Image.Image = (
            opened[0].render(_PIXELS_A_POINT, fill_color=(255,) * 3 + (0,)).to_pil()
        )
        return whole.crop(whole.getbbox())
