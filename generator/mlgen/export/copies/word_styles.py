"""The reference document from which pandoc takes a Word file's styles, page and footer."""

import re
import zipfile
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

import lxml.etree

from mlgen.model.paper import PageSize
from mlgen.support.errors import MlgenError
from mlgen.support.templates import templates_in

Parts = Mapping[str, bytes]
_STYLES, _FOOTER = "word/styles.xml", "word/footer1.xml"
_HEADER_OR_FOOTER = re.compile(r"word/(header|footer)\d*\.xml")
_PARTS = {
    "[Content_Types].xml": "types.xml",
    "word/document.xml": "document.xml",
    "word/_rels/document.xml.rels": "relationships.xml",
    _FOOTER: "footer.xml",
    _STYLES: "styles.xml",
}
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# In twentieths of a point.
_PAGES = {"a4": (11906, 16838), "letter": (12240, 15840)}
_MOST_MB = 50


def reference_for(department: Parts, page: PageSize, footer: Mapping[str, str]) -> bytes:
    """For one paper. A department's document that began as a copy has another paper's footer."""
    parts = {**department} or {name: _part(name, page, footer) for name in _PARTS}
    for name in filter(_HEADER_OR_FOOTER.fullmatch, department):
        root = lxml.etree.fromstring(parts[name])
        for style in root.findall(f".//{_W}pStyle[@{_W}val='PaperFooter']"):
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
        read = [_STYLES, *filter(_HEADER_OR_FOOTER.fullmatch, parts)]
        theirs, *_ = (lxml.etree.fromstring(parts[name]) for name in read)
    except (zipfile.BadZipFile, KeyError, SyntaxError, RuntimeError):
        raise MlgenError(
            f"{path} cannot be read as a Word document. Save it as .docx, with no password."
        ) from None
    ours = lxml.etree.fromstring(_part(_STYLES, page, {})).findall(f"{_W}style")
    # A Word in another language has other ids for the same names.
    ids = {_name(each): each.get(f"{_W}styleId") for each in theirs.findall(f"{_W}style")}
    renamed = {each.get(f"{_W}styleId"): ids.get(_name(each)) for each in ours}
    for style in (each for each in ours if _name(each) not in ids):
        for link in style.iter(f"{_W}basedOn", f"{_W}next"):
            link.set(f"{_W}val", renamed[link.get(f"{_W}val")] or link.get(f"{_W}val"))
        theirs.append(style)
    return parts | {_STYLES: lxml.etree.tostring(theirs, encoding="utf-8")}


def _name(style: lxml.etree._Element) -> str:
    return "".join(each.get(f"{_W}val", "") for each in style.findall(f"{_W}name")).casefold()


def _part(name: str, page: PageSize, footer: Mapping[str, str]) -> bytes:
    width, height = _PAGES[page]
    template = templates_in("copies/word").get_template(_PARTS[name])
    return template.render(width=width, height=height, margin=1020, footer=footer).encode()


def _zipped(parts: Parts) -> bytes:
    with zipfile.ZipFile(content := BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()
