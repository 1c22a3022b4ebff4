"""The reference document from which pandoc takes a Word file's styles, page and footer."""

import re
import zipfile
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

import lxml.etree

from mlgen.export.copies.word_page import Line, W, finished, line_of, style_name, with_right_tab
from mlgen.model.paper import PageSize
from mlgen.support.errors import MlgenError
from mlgen.support.templates import templates_in

Parts = Mapping[str, bytes]
_DOCUMENT, _STYLES, _FOOTER = "word/document.xml", "word/styles.xml", "word/footer1.xml"
_HEADER_OR_FOOTER = re.compile(r"word/(header|footer)\d*\.xml")
_PARTS = {
    "[Content_Types].xml": "types.xml",
    _DOCUMENT: "document.xml",
    "word/_rels/document.xml.rels": "relationships.xml",
    _FOOTER: "footer.xml",
    _STYLES: "styles.xml",
}
# In twentieths of a point.
_PAGES = {"a4": (11906, 16838), "letter": (12240, 15840)}
_MOST_MB = 50


def reference_for(department: Parts, page: PageSize, footer: Mapping[str, str]) -> bytes:
    """For one paper. A department's document that began as a copy has another paper's footer."""
    parts = {**department} or {name: _part(name, page, footer) for name in _PARTS}
    for name in filter(_HEADER_OR_FOOTER.fullmatch, department):
        root = lxml.etree.fromstring(parts[name])
        for style in root.findall(f".//{W}pStyle[@{W}val='PaperFooter']"):
            [own] = lxml.etree.fromstring(_part(_FOOTER, page, footer))
            paragraph = style.getparent().getparent()
            paragraph[1:] = own[1:]
            parts[name] = lxml.etree.tostring(root, encoding="utf-8")
    return _zipped(parts)


def department_parts(path: Path, page: PageSize) -> Parts:
    """The department's document, with mlgen's styles added where it has none of that name."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > _MOST_MB * 10**6:
                raise MlgenError(f"{path} unpacks to over {_MOST_MB} MB. Use a smaller document.")
            parts = {name: archive.read(name) for name in archive.namelist()}
        read = [_STYLES, _DOCUMENT, *filter(_HEADER_OR_FOOTER.fullmatch, parts)]
        theirs, document, *_ = (lxml.etree.fromstring(parts[name]) for name in read)
    except (zipfile.BadZipFile, KeyError, SyntaxError, RuntimeError):
        raise MlgenError(
            f"{path} cannot be read as a Word document. Save it as .docx, with no password."
        ) from None
    ours = lxml.etree.fromstring(_part(_STYLES, page, {})).findall(f"{W}style")
    # A Word in another language has other ids for the same names.
    ids = {style_name(each): each.get(f"{W}styleId") for each in theirs.findall(f"{W}style")}
    renamed = {each.get(f"{W}styleId"): ids.get(style_name(each)) for each in ours}
    for style in (each for each in ours if style_name(each) not in ids):
        for link in style.iter(f"{W}basedOn", f"{W}next"):
            link.set(f"{W}val", renamed[link.get(f"{W}val")] or link.get(f"{W}val"))
        theirs.append(style)
    for style in theirs.findall(f"{W}style"):
        if style_name(style) == "heading 2":  # an exercise's, with its points at the right
            with_right_tab(style, line_of(document, theirs))
    return parts | {_STYLES: lxml.etree.tostring(theirs, encoding="utf-8")}


def line_in(department: Parts, page: PageSize) -> Line:
    parts = (department.get(name) or _part(name, page, {}) for name in (_DOCUMENT, _STYLES))
    return line_of(*map(lxml.etree.fromstring, parts))


def finished_file(content: bytes) -> bytes:
    with zipfile.ZipFile(BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return _zipped(parts | {_DOCUMENT: finished(parts[_DOCUMENT])})


def _part(name: str, page: PageSize, footer: Mapping[str, str]) -> bytes:
    width, height = _PAGES[page]
    template = templates_in("copies/word").get_template(_PARTS[name])
    return template.render(width=width, height=height, margin=1020, footer=footer).encode()


def _zipped(parts: Parts) -> bytes:
    with zipfile.ZipFile(content := BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    return content.getvalue()
