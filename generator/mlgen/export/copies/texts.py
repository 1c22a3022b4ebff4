"""People's texts inside the Markdown of a copy.

pandoc's Markdown is not mlgen's: it reads `$3 and $70` and `2*3*4` in other ways, and has syntax
that could end a question. So mlgen's own reader sets each text, and pandoc gets it as raw HTML.
"""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from html import unescape
from io import BytesIO
from math import inf

from markupsafe import escape
from PIL import Image

from mlgen.export.copies.formulas import portable, with_lone_brackets_as_text
from mlgen.export.copies.pandoc import Program
from mlgen.export.copies.pictures import png_or_jpeg
from mlgen.render.figures.bitmaps import png_of
from mlgen.render.figures.drawing import Drawing
from mlgen.render.formulas import linear_text, typeset
from mlgen.render.long_formulas import fitted_rows
from mlgen.render.markdown_html import MM_AN_EM
from mlgen.render.markup import Html
from mlgen.text.pictures import MM_A_UNIT

_FIGURE_ZOOM = 3
_LOGO_MM = (55, 18)
_STORED_PICTURE = re.compile(r'<img class="(picture|logo)" src="([^"]*)" alt="([^"]*)"([^>]*)>')
_DISPLAY = re.compile(r'<p class="display">(.*?)</p>', re.DOTALL)
# Control characters, and marks of direction, for which Word shows boxes.
_UNPRINTED = re.compile("[\0-\x08\x0b-\x1f\x7f\u2066-\u2069]")


def printed(text: str) -> str:
    return _UNPRINTED.sub("", text)


class CopyTypesetter:
    """Keeps the files that LaTeX will need, and the formulas that it had to write as plain text."""

    def __init__(self, program: Program, line_ems: float) -> None:
        self._program = program
        # TeX breaks a long formula by itself, as does Word. LibreOffice does not.
        self.line_ems = inf if program == "latex" else line_ems
        self.pictures: dict[str, bytes] = {}
        self.as_text: list[str] = []

    def __call__(self, tex: str, display: bool) -> str:
        if (safe := portable(tex)) is None:
            self.as_text.append(tex)
            return escape(linear_text(tex))
        safe = with_lone_brackets_as_text(safe) if self._program == "word" else safe
        size, ems = "full" if display else "text", typeset(tex, display).ems
        return f'<span data-tex="{escape(safe)}" data-set="{size}" data-ems="{ems:.1f}"></span>'

    def boxes(self, box: object) -> str:
        raise TypeError("The filters for Word and LaTeX draw the answer boxes.")

    def drawing(self, drawing: Drawing, alt: str) -> str:
        mm = drawing.size[0] * MM_A_UNIT["px"]
        image = self.image(png_of(drawing, _FIGURE_ZOOM), "png", alt, mm)
        return f'<div class="display">{image}</div>'

    def image(self, content: bytes, suffix: str, alt: str, mm: float) -> str:
        if self._program == "word":
            address = f"data:image/{suffix};base64,{b64encode(content).decode()}"
        else:
            address = f"pictures/{sha256(content).hexdigest()[:10]}.{suffix}"
            self.pictures[address] = content
        return f'<img src="{address}" alt="{escape(alt)}" width="{mm:.0f}mm">'


class CopyHtml(Html):
    def __init__(
        self, program: Program, images: Mapping[str, str], columns: int, line_ems: float
    ) -> None:
        self.typesetter, self._line_ems = CopyTypesetter(program, line_ems), line_ems
        super().__init__(self.typesetter, images, columns)

    def raw(self, text: str) -> str:
        """Markdown that stands for HTML, or for a plain text."""
        html = _STORED_PICTURE.sub(self._image, str(escape(text))).strip()
        html = _DISPLAY.sub(r'<div class="display">\1</div>', printed(html))
        one_line = re.sub(r"[`|\n]", lambda found: f"&#{ord(found[0])};", html)
        return f"`{one_line}`{{=html}}" if html else ""

    def _formula_in_text(self, found: Sequence[str], display: bool) -> str:
        """Its punctuation stays outside, where a person would type it."""
        before, style, tex, after = found
        rows = [tex] if style == "I" else fitted_rows(tex, self._line_ems)
        return (
            before + "<br>".join(self.formula(row, display or style != "I") for row in rows) + after
        )

    def _image(self, found: re.Match[str]) -> str:
        role, address, alt, style = found.groups()
        content, suffix = png_or_jpeg(unescape(address))
        if stated := re.search(r'"width: ([\d.]+)em', style):
            mm = float(stated[1]) * MM_AN_EM
        else:
            width, height = Image.open(BytesIO(content)).size
            mm = min(width * MM_A_UNIT["px"], _LOGO_MM[0], _LOGO_MM[1] * width / height)
        image = self.typesetter.image(content, suffix, unescape(alt), mm)
        return f'<div class="logo">{image}</div>' if role == "logo" else image
