"""Opening an export, whose format is told from its content. Nothing in it is trusted."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from posixpath import dirname, join, normpath
from urllib.parse import unquote

import lxml.etree
from lxml.etree import _Element as Element

from mlgen.importing.canvas import canvas_questions
from mlgen.importing.gift import gift_questions
from mlgen.importing.moodle import moodle_questions
from mlgen.importing.source import Found
from mlgen.support.errors import MlgenError
from mlgen.support.format_versions import read_utf8

_MOST_BYTES, _MOST_UNPACKED_BYTES, _MOST_MEMBERS = 100_000_000, 200_000_000, 20_000
_XML = re.compile(rb"[\xef\xbb\xbf\xff\xfe\s]*<(?:[?!]|quiz|questestinterop)")
_FORMATS = "Export the questions as Moodle XML or GIFT, or as a QTI zip from Canvas."


def questions_in(path: Path) -> Iterator[Found]:
    if path.stat().st_size > _MOST_BYTES:
        raise MlgenError(f"{path} is over the limit of 100 MB. Export fewer questions at a time.")
    content, category = path.read_bytes(), (path.name.partition(".")[0],)
    if content.startswith(b"PK\3\4"):
        return _Archive(path, content).questions(category)
    if _XML.match(content[:1000].replace(b"\0", b"")):
        root = _parsed(content, str(path))
        if root.tag == "quiz":
            return moodle_questions(root, category)
        if root.tag == "questestinterop":
            return canvas_questions(root, category, lambda _address: None, False, _banks(root))
    elif content.startswith((b"\x1f\x8b", b"%PDF", rb"{\rtf", b"\xd0\xcf")):
        pass  # a Moodle backup or a document
    elif re.search(r"(?s)^[^{]*\{.*\}", text := read_utf8(path)):
        return gift_questions(text, category)
    raise MlgenError(f"{path} has no questions in a format that mlgen reads. {_FORMATS}")


def _parsed(content: bytes, name: str) -> Element:
    """Without namespaces, which exports use unevenly."""
    parser = lxml.etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = lxml.etree.fromstring(content.lstrip(), parser)
    except SyntaxError as error:
        raise MlgenError(f"{name} is not sound XML ({error.msg}). Export it again.") from None
    declared = root.getroottree().docinfo.internalDTD
    if (declared is not None and declared.entities()) or any(
        True for _ in root.iter(lxml.etree.Entity)
    ):
        raise MlgenError(f"{name} uses XML entities, which mlgen does not read. Export it again.")
    for each in root.iter():
        each.tag = each.tag.rpartition("}")[2]
    return root


def _banks(*roots: Element) -> set[str]:
    return {each.get("ident", "") for root in roots for each in root.iter("objectbank")}


class _Archive:
    """Its files are read into memory and never unpacked, so their names lead nowhere."""

    def __init__(self, path: Path, content: bytes) -> None:
        self._path, self._room, self._contents = path, _MOST_UNPACKED_BYTES, dict[str, bytes]()
        try:
            self._zip = zipfile.ZipFile(BytesIO(content))
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise self._damaged() from None
        if len(self._zip.infolist()) > _MOST_MEMBERS:
            raise MlgenError(f"{path} holds over {_MOST_MEMBERS:,} files. Export only the quizzes.")
        self._members = {each.filename.replace("\\", "/"): each for each in self._zip.infolist()}

    def questions(self, category: tuple[str, ...]) -> Iterator[Found]:
        documents, shuffled = dict[str, tuple[str, Element]](), set[str]()
        # A course's export has each quiz twice, and only the .qti file has all of its questions.
        for name in sorted(self._members, key=lambda name: (name.endswith(".qti"), name)):
            if not name.lower().endswith((".xml", ".qti")) or "__MACOSX/" in name:
                continue
            if not re.search(rb"<(?:\w+:)?(?:quiz|questestinterop)\b", self._read(name)):
                continue
            root = _parsed(self._read(name), f"{name} in {self._path}")
            if root.findtext("shuffle_answers") == "true":
                shuffled.add(root.get("identifier"))
            if root.tag == "questestinterop" or root.find("question") is not None:
                quiz = root.xpath("string(assessment/@ident)")
                is_copy = name.endswith((".qti", "/assessment_qti.xml"))
                documents[quiz if quiz and is_copy else name] = name, root
        banks = _banks(*(root for _, root in documents.values()))
        for name, root in documents.values():
            if root.tag == "quiz":
                yield from moodle_questions(root, category)
            else:
                is_shuffled = root.xpath("string(assessment/@ident)") in shuffled
                picture = partial(self._picture, dirname(name))
                yield from canvas_questions(root, category, picture, is_shuffled, banks)

    def _picture(self, folder: str, address: str) -> bytes | None:
        name = re.sub(r"^\$IMS[-_]CC[-_]FILEBASE\$/", "", unquote(address.partition("?")[0]))
        above = dirname(folder)
        homes = (join(above, "web_resources"), above, folder, "web_resources", "")
        places = (normpath(join(home, name)) for home in homes)
        return next((self._read(each) for each in places if each in self._members), None)

    def _read(self, name: str) -> bytes:
        if name not in self._contents:
            # The other methods unpack without a bound.
            if self._members[name].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise self._damaged()
            try:
                with self._zip.open(self._members[name]) as file:
                    self._contents[name] = file.read(self._room + 1)
            except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError):
                raise self._damaged() from None
            self._room -= len(self._contents[name])
        if self._room < 0:
            raise MlgenError(
                f"{self._path} unpacks to over 200 MB. Export fewer quizzes at a time."
            )
        return self._contents[name]

    def _damaged(self) -> MlgenError:
        return MlgenError(
            f"{self._path} is a damaged or unusual zip, or has a password. Export it again."
        )
