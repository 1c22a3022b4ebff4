"""The answers in a paper's form fields, however a viewer or a library saved them."""

import re
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from io import BytesIO
from itertools import islice
from typing import NamedTuple

import pikepdf
import pypdfium2
from pikepdf import Array, Dictionary, Name, Object

from mlgen.model.paper_stamp import stamped_codes
from mlgen.model.submission import Fault

_COLUMN = re.compile(r"\d{1,3}[a-z](\.\d{1,3})?")
_LONGEST_TEXT, _LONGEST_IDENTITY = 20_000, 200
_MOST_OBJECTS, _MOST_PARENTS, _MOST_EMPTY = 20_000, 10, 500
# What a student adds in place of filling a field. A highlight or a link says nothing.
_WRITING = ("/FreeText", "/Ink", "/Stamp", "/Text")
# An annotation, with its page's number.
_Note = tuple[int, Object]


class Form(NamedTuple):
    code: str = ""
    answers: dict[str, str] = {}
    # None unless the paper asks for it.
    id: str | None = None
    name: str = ""
    fault: Fault = ""


def read_form(content: bytes, codes: Collection[str]) -> Form:
    """`codes` are those of the assignment's papers. Another's answers are not taken."""
    try:
        with pikepdf.open(BytesIO(content), inherit_page_attributes=False) as pdf:
            form, stamped = _form(pdf)
            # A file that was cut short may open as it was before its last save.
            is_cut = b" obj" in content.rpartition(b"%%EOF")[2]
            if is_cut or any("file is damaged" in each for each in pdf.get_warnings()):
                form = form._replace(fault="damaged")
    except pikepdf.PasswordError:
        return Form(fault="locked")
    except (pikepdf.PdfError, ValueError, TypeError, LookupError, RuntimeError):
        return Form(fault="damaged")
    found = stamped or _printed_codes(content, codes)
    if len(found) > 1:
        return Form(fault="several papers")
    form = form._replace(code=found.pop() if found else "")
    if form.code and form.code not in codes:
        return form._replace(answers={}, fault="another assignment")
    return form


def _form(pdf: pikepdf.Pdf) -> tuple[Form, set[str]]:
    on_pages = (
        (number, note)
        for number, page in enumerate(islice(pdf.pages, _MOST_OBJECTS))
        for note in _listed(page.obj, "/Annots")
    )
    widgets, writing = list[_Note](), list[_Note]()
    for number, note in islice(on_pages, _MOST_OBJECTS):
        if (kind := note.get("/Subtype")) == Name.Widget or kind in _WRITING:
            (widgets if kind == Name.Widget else writing).append((number, note))
    # Only what a page still shows counts. Flattening may leave the form's own list behind.
    lines = [[*_with_parents(note)] for _, note in widgets]
    names = [*map(_full_name, lines)]
    shown = dict(zip(names, widgets, strict=True))
    values, stamped = {name: dict[str, None]() for name in shown}, set[str]()
    # A program may update either the page's widget or the form's field, or drop the form.
    seen = {note.objgen for _, note in widgets if note.is_indirect}
    others = [[*_with_parents(field)] for field in _fields(pdf) if field.objgen not in seen]
    for name, line in zip([*names, *map(_full_name, others)], lines + others, strict=True):
        if name in values:
            values[name].update({_text(each.get("/V")): None for each in line})
            labels = (_text(each.get(key)) for each in line for key in ("/TU", "/NM"))
            stamped |= stamped_codes(" ".join(labels))
    # Two values for one box read as a hedge, which goes to review.
    typed = {name: " or ".join(filter(None, texts)) for name, texts in values.items()}
    answers = {name: text for name, text in typed.items() if _COLUMN.fullmatch(name)}
    info = pdf.trailer.get("/Info")
    if not stamped and isinstance(info, Dictionary):
        stamped = stamped_codes(_text(info.get("/Keywords")))
    own_id = typed["id"][:_LONGEST_IDENTITY] if "id" in typed else None
    name = typed.get("name", "")[:_LONGEST_IDENTITY]
    return Form("", answers, own_id, name, _fault(answers, shown, writing)), stamped


def _fault(answers: dict[str, str], shown: dict[str, _Note], writing: list[_Note]) -> Fault:
    if not answers:
        return "flattened"
    if not any(answers.values()):
        return "written over" if writing else "unfilled"
    empty = [shown[column] for column, text in answers.items() if not text][:_MOST_EMPTY]
    is_covered = any(
        page == other_page and _overlap(box, note)
        for page, box in empty
        for other_page, note in writing
    )
    return "written over" if is_covered else ""


def _overlap(one: Object, other: Object) -> bool:
    corners = [[*map(float, each.Rect.as_list())] for each in (one, other) if "/Rect" in each]
    spans = [[sorted(each[axis::2]) for each in corners] for axis in (0, 1)]
    return all(max(low for low, _ in axis) < min(high for _, high in axis) for axis in spans)


def _fields(pdf: pikepdf.Pdf) -> list[Object]:
    form = pdf.Root.get("/AcroForm")
    found = _listed(form, "/Fields") if isinstance(form, Dictionary) else []
    for field in found:
        if len(found) < _MOST_OBJECTS:
            found += _listed(field, "/Kids")
    return found


def _first(items: Array, most: int) -> list[Object]:
    return [items[index] for index in range(min(len(items), most))]


def _listed(owner: Object, key: str) -> list[Object]:
    items = owner.get(key)
    listed = _first(items, _MOST_OBJECTS) if isinstance(items, Array) else ()
    return [each for each in listed if isinstance(each, Dictionary)]


def _with_parents(field: Object | None) -> Iterator[Object]:
    for _ in range(_MOST_PARENTS):
        if not isinstance(field, Dictionary):
            return
        yield field
        field = field.get("/Parent")


def _full_name(line: list[Object]) -> str:
    return ".".join(filter(None, (_text(each.get("/T")) for each in reversed(line))))


def _text(value: object, is_item: bool = False) -> str:
    if isinstance(value, Array):
        return "" if is_item else ", ".join(_text(each, True) for each in _first(value, 100))
    if isinstance(value, pikepdf.Stream):
        packed = len(value.read_raw_bytes())
        value = pikepdf.String(value.read_bytes()) if packed <= _LONGEST_TEXT else "(too long)"
    if isinstance(value, Name):
        value = "" if value == Name.Off else str(value)[1:]
    if value is None or isinstance(value, Dictionary):
        return ""
    return re.sub(r"\r\n?", "\n", str(value)[:_LONGEST_TEXT]).replace("\0", "").strip()


def _printed_codes(content: bytes, codes: Collection[str]) -> set[str]:
    """A copy that was printed to PDF keeps nothing else, but every page's footer has the code."""
    with suppress(pypdfium2.PdfiumError), closing(pypdfium2.PdfDocument(content)) as pdf:
        words = re.findall(r"(\w+)\s*·", pdf[0].get_textpage().get_text_bounded())
        return {word for word in words if word in codes}
    return set()
