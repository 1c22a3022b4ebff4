"""Writing to a path that the user names, where only an earlier output of the kind is replaced."""

import os
import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mlgen.support.errors import MlgenError
from mlgen.support.files import write_atomically

MOODLE_MARK = " mlgen question bank "
_OPENING_BYTES = 4096
# Release 0.1 wrote no mark, but nothing else lays out a category as it did.
_UNMARKED_MOODLE = re.compile(
    rb'<\?xml [^>]*>\n<quiz>\n  <question type="category">\n    <category>\n'
    rb"      <text>\$course\$/top/.+ \([^ ]+\)</text>\n    </category>\n"
    rb'    <info format="plain_text">\n.+\n    </info>\n  </question>\n'
    rb'  <question type="cloze">\n(.*\n){4}      <text><!\[CDATA\[<div lang='
)
_CANVAS_QUIZ = re.compile(r"(mlgen_[0-9a-f]{24})/(\1|assessment_meta)\.xml")


class OutputKind(NamedTuple):
    name: str
    recognises: Callable[[Path], bool]


class Output:
    """Refuses its path when made, so before any slow work. With no kind, it replaces nothing."""

    def __init__(self, path: Path, kind: OutputKind | None = None) -> None:
        self._path, self._kind = path, kind
        self._target()

    def write(self, content: bytes) -> None:
        write_atomically(self._target(), content)

    def _target(self) -> Path:
        path, kind = self._path, self._kind
        # A link stays a link, and the file that it leads to is judged and written.
        target = Path(os.path.realpath(path)) if path.is_symlink() else path
        if not os.path.lexists(target):
            above = next(filter(os.path.lexists, target.absolute().parents), None)
            if above and not above.is_dir():
                raise MlgenError(
                    f"{above} is not a folder, so it cannot hold {path.name}. Use another path."
                )
        elif not target.is_file():
            raise MlgenError(f"{path} is a folder or a special file. Name an ordinary file.")
        elif target.stat().st_size and not (kind and kind.recognises(target)):
            other = f", and mlgen does not know it as {kind.name} that it wrote" if kind else ""
            raise MlgenError(f"{path} exists already{other}. Move it away, or use another name.")
        return target


def _opening(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_OPENING_BYTES)


def _pdf_maker(path: Path) -> str:
    """The generator that the PDF's template named."""
    import pikepdf

    try:
        with pikepdf.open(path) as pdf:
            info = dict(pdf.docinfo.items())
            creator, producer, title = (
                str(info.get(key, "")) for key in ("/Creator", "/Producer", "/Title")
            )
            headings = [each.title for each in pdf.open_outline().root]
            has_contents = "/Names" in pdf.Root
    except (pikepdf.PdfError, pikepdf.PasswordError):
        return ""
    # Another producer has saved it since, perhaps with the user's notes or pages.
    if not producer.startswith("WeasyPrint"):
        return ""
    if creator:
        return creator
    # Release 0.1 named none. Only its catalogue has contents, and only its preview lacks a heading.
    if has_contents and headings == [title] == ["Catalogue of exercise families"]:
        return "mlgen catalogue"
    is_posed_then_worked = len(headings) == 2 and headings[0] == headings[1]
    is_preview = is_posed_then_worked and re.match(r"\d\. ", headings[0])
    return "mlgen preview" if is_preview and re.fullmatch(r"[a-z0-9-]+", title) else ""


def _is_practice_page(path: Path) -> bool:
    is_ours = b'<meta name="generator" content="mlgen">' in _opening(path)
    return is_ours and b'<script type="application/octet-stream" id="family-' in path.read_bytes()


def _is_moodle_bank(path: Path) -> bool:
    opening = _opening(path)
    return f"<!--{MOODLE_MARK}-->".encode() in opening or bool(_UNMARKED_MOODLE.match(opening))


def _is_canvas_quiz(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.startswith("images/")]
    except zipfile.BadZipFile:
        return False
    others = [name for name in names if not _CANVAS_QUIZ.fullmatch(name)]
    return len(names) == 3 and others == ["imsmanifest.xml"]


CATALOGUE = OutputKind("a catalogue", lambda path: _pdf_maker(path) == "mlgen catalogue")
PREVIEW = OutputKind("a worked exercise", lambda path: _pdf_maker(path) == "mlgen preview")
PRACTICE_PAGE = OutputKind("a practice page", _is_practice_page)
MOODLE_BANK = OutputKind("a Moodle question bank", _is_moodle_bank)
CANVAS_QUIZ = OutputKind("a Canvas quiz", _is_canvas_quiz)
