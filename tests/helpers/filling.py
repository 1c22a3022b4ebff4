"""A fillable paper filled in and saved, as the programs that students use would do it."""

import ctypes
import zipfile
from io import BytesIO

import pikepdf
import pypdf
import pypdfium2
from pypdfium2 import raw


def edited(content, edit, **saving):
    with pikepdf.open(BytesIO(content)) as pdf:
        edit(pdf)
        pdf.save(out := BytesIO(), **saving)
    return out.getvalue()


def by_pikepdf(content, answers):
    def fill(pdf):
        for field in pdf.Root.AcroForm.Fields:
            if str(field.T) in answers:
                field.V = answers[str(field.T)]

    return edited(content, fill)


def by_pypdf(content, answers, incremental=False):
    reader = pypdf.PdfReader(BytesIO(content))
    writer = pypdf.PdfWriter(reader, incremental=incremental)
    writer.update_page_form_field_values(None, answers)
    writer.write(out := BytesIO())
    return out.getvalue()


def by_pdfium(content, answers, flatten=False):
    """Clicks each box and types, as in Chrome."""
    document = pypdfium2.PdfDocument(content)
    document.init_forms()
    form = document.formenv.raw
    for page, listed in zip(document, pypdf.PdfReader(BytesIO(content)).pages, strict=True):
        for widget in listed.annotations or ():
            left, foot, _, top = widget["/Rect"]
            for click in (raw.FORM_OnLButtonDown, raw.FORM_OnLButtonUp):
                click(form, page, 0, ctypes.c_double(left + 3), ctypes.c_double((foot + top) / 2))
            for letter in answers.get(widget["/T"], ""):
                raw.FORM_OnChar(form, page, ord(letter), 0)
            raw.FORM_ForceToKillFocus(form)
        if flatten:
            page.flatten()
    document.save(out := BytesIO())
    return out.getvalue()


def printed_to_pdf(content):
    """The pages, with no fields and no metadata."""
    with pikepdf.open(BytesIO(content)) as pdf, pikepdf.new() as copy:
        pdf.flatten_annotations()
        for page in (page for page in pdf.pages if "/Annots" in page):
            del page.Annots
        copy.pages.extend(pdf.pages)
        copy.save(out := BytesIO())
    return out.getvalue()


def zipped(files):
    with zipfile.ZipFile(out := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()
