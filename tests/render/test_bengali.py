import io
import shutil
import subprocess

import pikepdf
import pypdfium2
import pytest
from scipy.ndimage import maximum_filter

from helpers.pages import html_pdf

# Conjuncts, reph, vowel signs before and around their letters, a nukta and a joiner.
WORDS = "পরীক্ষার্থী শ্রেণিবিন্যাস কৌশল দৈর্ঘ্য সম্ভাবনা বিচ্যুতি গড় র\u200d্যান্ডম পাঁচটি দ্বিতীয় ক্ষুদ্র।"
SENTENCE = f"{WORDS} Cohen’s kappa-র মান ০.৫ হলে {WORDS}"
ROUTES = pytest.mark.parametrize("fast", [True, False])


def printed(body, fast, language="bn"):
    html = f'<html lang="{language}"><body>{body}'
    return html_pdf(html, fast)


def dark_pixels(pdf):
    """The first page, from the top left corner of what is printed."""
    pixels = (
        pypdfium2.PdfDocument(pdf)[0].render(scale=4, grayscale=True).to_numpy().squeeze() < 128
    )
    top, left = pixels.any(axis=1).argmax(), pixels.any(axis=0).argmax()
    return pixels[top : top + 1500, left : left + 1500]


def unmatched(one, other):
    pairs = ((one, other), (other, one))
    return max((a & ~maximum_filter(b, 3)).sum() / a.sum() for a, b in pairs)


@pytest.mark.parametrize("emphasis", ["i", "b"])
def test_fast_layout_shapes_words_as_pango_does(emphasis):
    line = f'<div style="height: 30px"><p><{emphasis}>{{}}</{emphasis}></p></div>'
    body = "".join(map(line.format, WORDS.split()))
    fast, slow = printed(body, True), printed(body, False)
    assert fast != slow
    assert unmatched(dark_pixels(fast), dark_pixels(slow)) < 0.005
    assert unmatched(dark_pixels(printed(body.replace("্", ""), True)), dark_pixels(slow)) > 0.05


@ROUTES
def test_bold_has_a_face_of_its_own(fast):
    with pikepdf.open(io.BytesIO(printed("<h2>গড়</h2><p>গড়</p>", fast))) as pdf:
        fonts = [font.DescendantFonts[0] for _, font in pdf.pages[0].Resources.Font.items()]
        files = {
            font.FontDescriptor.FontFile2.read_bytes()
            for font in fonts
            if "bengali" in str(font.BaseFont)
        }
    assert len(files) == 2


@ROUTES
def test_lines_are_further_apart_than_in_english(fast):
    body = f"<p>{'<br>'.join(['ক্ষুদ্র কীর্তি'] * 10)}</p>"
    bengali, english = (
        dark_pixels(printed(body, fast, language)).any(axis=1).nonzero()[0][-1]
        for language in ("bn", "en")
    )
    assert bengali > 1.1 * english


@ROUTES
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")
def test_the_text_can_be_extracted_letter_for_letter(fast):
    pdf = printed(f"<h2>{WORDS}</h2><p>{SENTENCE}</p>", fast)
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode()
    assert text.split()[: len(f"{WORDS} {SENTENCE}".split())] == f"{WORDS} {SENTENCE}".split()


@ROUTES
def test_english_words_slant_only_in_an_english_exercise(fast):
    def has_italic(language):
        body = f'<section lang="{language}"><p><i>kappa মান</i></p></section>'
        with pikepdf.open(io.BytesIO(printed(body, fast))) as pdf:
            return any("Italic" in str(f.BaseFont) for _, f in pdf.pages[0].Resources.Font.items())

    assert (has_italic("bn"), has_italic("en")) == (False, True)
