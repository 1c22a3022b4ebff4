"""render/weasyprint leans on private parts of WeasyPrint and pydyf. Here they are pinned."""

import inspect
import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pkgutil import resolve_name

import pikepdf
import pytest
import weasyprint

from helpers.pages import html_pdf
from mlgen.model.paper import PageSettings
from mlgen.render.documents import LINE_EMS, stylesheet
from mlgen.render.engine import page_pdf
from mlgen.render.html_tree import parse_html
from mlgen.render.images import FormulaImages

# For each file of render/weasyprint: what it relies on, and a digest of that source.
RELIED_ON = {
    "paging.py and designs.py": {
        "weasyprint.document:Document._render": "ebaceeb0",
        "weasyprint.document:Document._build_layout_context": "2b072254",
        "weasyprint.css:get_all_computed_styles": "e4063ec7",
        "weasyprint.layout:layout_document": "a5cbf437",
        "weasyprint:_find_base_url": "8aac71a0",
        "weasyprint.images:get_image_from_uri": "07bdb0c0",
    },
    "cascade.py and styles.py": {
        "weasyprint.css:StyleFor": "dac5a132",
        "weasyprint.css:ComputedStyle": "4ff0512c",
        "weasyprint.layout.page:set_page_type_computed_styles": "4e68b396",
        "cssselect2:ElementWrapper.__init__": "4e325a1c",
    },
    "margin_boxes.py": {"weasyprint.layout:make_margin_boxes": "4a2d2e30"},
    "images.py": {"weasyprint.images:SVGImage": "91c26b22"},
    "painter.py and typefaces.py": {
        "weasyprint.pdf.stream:Stream.add_font": "e4226e11",
        "weasyprint.text.line_break:Layout": "681b737d",
    },
    "fonts.py": {
        "weasyprint.pdf.fonts:Font.__init__": "1f281166",
        "weasyprint.pdf.fonts:Font.clean": "794f0211",
        "weasyprint.pdf.fonts:Font.subset": "61ed6bc2",
        "weasyprint.pdf.fonts:build_fonts_dictionary": "fc551bef",
    },
    "pdf_file.py": {
        "pydyf:Stream.data.fget": "bdc2bc51",
        "weasyprint:Document.write_pdf": "086e4a8e",
    },
    "tagging.py": {
        "weasyprint.pdf:generate_pdf": "626343ef",
        "weasyprint.pdf.stream:Stream.marked": "3fa3acac",
        "weasyprint.pdf.stream:Stream.artifact": "be61e421",
        "weasyprint.draw:draw_inline_level": "068162a4",
        "weasyprint.draw:draw_block_level": "3de9ec3a",
    },
    "reading_order.py and overflow.py": {
        "weasyprint.document:Page": "69061840",
        "weasyprint.layout.absolute:AbsolutePlaceholder": "336e26c5",
    },
}


def digest(name):
    try:
        return sha256(inspect.getsource(resolve_name(name)).encode()).hexdigest()[:8]
    except (AttributeError, ImportError):
        return "gone"


@pytest.mark.parametrize("file", RELIED_ON)
def test_what_is_relied_on_has_not_changed(file):
    now = {name: digest(name) for name in RELIED_ON[file]}
    changed = {name: found for name, found in now.items() if found != RELIED_ON[file][name]}
    assert not changed, (
        f"WeasyPrint or pydyf has changed under render/weasyprint/{file}. Read the new source of "
        f"each of these, adapt that file, and then put these digests in RELIED_ON: {changed}"
    )


def test_nothing_in_weasyprint_is_replaced_while_a_page_is_made():
    def names():
        modules = [each for name, each in sys.modules.items() if name.startswith("weasyprint")]
        classes = [
            each for module in modules for each in vars(module).values() if type(each) is type
        ]
        return {
            (each, name): value for each in modules + classes for name, value in vars(each).items()
        }

    before, during = names(), {}
    page, css = parse_html("<p>Ours"), stylesheet(PageSettings())
    page_pdf(page, FormulaImages(LINE_EMS), css, lambda _: during.update(names()))
    assert all(during[key] is value for key, value in before.items())


def test_other_code_gets_the_same_pdf_after_and_while_mlgen_renders():
    """Its warning about the colour is not taken for one about mlgen's page."""
    html = "<style>p{color:no}@page{@top-left{content:'top'}}</style><h2>Title</h2><p>Some text</p>"
    code = (
        "import sys, weasyprint;"
        "sys.stdout.buffer.write(weasyprint.HTML(string=sys.argv[1]).write_pdf(full_fonts=True))"
    )
    alone = subprocess.run([sys.executable, "-c", code, html], capture_output=True).stdout
    made = []

    def in_another_thread(_):
        with ThreadPoolExecutor() as pool:
            made.append(
                pool.submit(weasyprint.HTML(string=html).write_pdf, full_fonts=True).result()
            )

    page, css = parse_html("<p>Ours"), stylesheet(PageSettings())
    page_pdf(page, FormulaImages(LINE_EMS), css, in_another_thread)
    assert made == [alone]
    assert weasyprint.HTML(string=html).write_pdf(full_fonts=True) == alone


def test_a_bengali_glyph_names_its_own_letters_in_weasyprints_layout():
    """WeasyPrint would give all of কি to the vowel sign, which is drawn first."""
    with pikepdf.open(io.BytesIO(html_pdf("<p>কি", fast=False))) as pdf:
        fonts = pdf.pages[0].Resources.Font.values()
        letters = b"".join(font.ToUnicode.read_bytes() for font in fonts)
    assert b"<0995>" in letters
    assert b"<09bf>" in letters
