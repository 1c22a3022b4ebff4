"""render/weasyprint leans on private parts of WeasyPrint and pydyf. Here they are pinned."""

import inspect
import io
import subprocess
import sys
from hashlib import sha256
from pkgutil import resolve_name

import pikepdf
import pytest
import weasyprint

from helpers.pages import html_pdf
from mlgen.render.errors import LayoutError
from mlgen.render.weasyprint.patches import PATCHES, patched

# For each file of render/weasyprint: what it replaces or relies on, and a digest of that source.
RELIED_ON = {
    "patches.py": {
        "weasyprint.html:handle_element": "84d25034",
        "weasyprint.formatting_structure.build:element_to_box": "2d0a37e4",
        "weasyprint.layout.block:block_replaced_box_layout": "33967456",
        "weasyprint.layout.block:block_level_layout": "c1301dde",
        "weasyprint.layout.block:block_level_layout_switch": "b963d540",
        "weasyprint.draw:draw_replacedbox": "7cb1486a",
        "weasyprint.layout:make_margin_boxes": "4a2d2e30",
        "weasyprint.layout:layout_document": "a5cbf437",
        "weasyprint.layout.percent:resolve_percentages": "71673078",
        "weasyprint.document:Document._build_layout_context": "2b072254",
    },
    "renderer.py": {
        "weasyprint:HTML.__init__": "5f19f40b",
        "weasyprint:HTML._ua_stylesheets": "4fadfde9",
        "weasyprint:_find_base_url": "8aac71a0",
        "weasyprint.images:get_image_from_uri": "07bdb0c0",
    },
    "images.py": {"weasyprint.images:SVGImage": "91c26b22"},
    "painter.py": {
        "weasyprint.pdf.stream:Stream.add_font": "e4226e11",
        "weasyprint.text.line_break:Layout": "681b737d",
    },
    "fonts.py": {
        "weasyprint.pdf.fonts:Font.__init__": "1f281166",
        "weasyprint.pdf.fonts:Font.clean": "794f0211",
        "weasyprint.pdf.fonts:Font.subset": "61ed6bc2",
        "weasyprint.pdf.fonts:build_fonts_dictionary": "fc551bef",
    },
    "compression.py": {"pydyf:Stream.data.fget": "bdc2bc51", "pydyf:PDF.write": "242cd38f"},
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


def functions():
    return [getattr(module, name) for name, (module, _) in PATCHES.items()]


@pytest.mark.parametrize("file", RELIED_ON)
def test_what_is_relied_on_has_not_changed(file):
    now = {name: digest(name) for name in RELIED_ON[file]}
    changed = {name: found for name, found in now.items() if found != RELIED_ON[file][name]}
    assert not changed, (
        f"WeasyPrint or pydyf has changed under render/weasyprint/{file}. Read the new source of "
        f"each of these, adapt that file, and then put these digests in RELIED_ON: {changed}"
    )


def test_every_patch_is_pinned():
    names = {f"{module.__name__}:{name}" for name, (module, _) in PATCHES.items()}
    assert names <= RELIED_ON["patches.py"].keys()


def test_the_patches_are_undone_even_after_an_error():
    with pytest.raises(LayoutError):
        html_pdf("<p>" + "wide" * 60)
    assert all(each.__module__.startswith("weasyprint.") for each in functions())


def test_other_code_gets_the_same_pdf_after_and_while_mlgen_renders():
    html = "<style>@page{@top-left{content:'top'}}</style><h2>Title</h2><p>Some text</p>"
    code = (
        "import sys, weasyprint;"
        "sys.stdout.buffer.write(weasyprint.HTML(string=sys.argv[1]).write_pdf(full_fonts=True))"
    )
    alone = subprocess.run([sys.executable, "-c", code, html], capture_output=True).stdout
    html_pdf("<p>Ours")
    assert weasyprint.HTML(string=html).write_pdf(full_fonts=True) == alone
    with patched():
        assert weasyprint.HTML(string=html).write_pdf(full_fonts=True) == alone


def test_a_bengali_glyph_names_its_own_letters_in_weasyprints_layout():
    """WeasyPrint would give all of কি to the vowel sign, which is drawn first."""
    with pikepdf.open(io.BytesIO(html_pdf("<p>কি", fast=False))) as pdf:
        fonts = pdf.pages[0].Resources.Font.values()
        letters = b"".join(font.ToUnicode.read_bytes() for font in fonts)
    assert b"<0995>" in letters
    assert b"<09bf>" in letters
