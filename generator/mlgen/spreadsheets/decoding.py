"""A file's bytes as text, or a refusal where its letters could be read in two ways."""

import re
from pathlib import Path

import chardet

from mlgen.spreadsheets.rows import SAVE_AS
from mlgen.support.errors import MlgenError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# The share by which chardet's choice must lead any other reading, in a long list. It takes Spanish
# for Hungarian and Chinese for Korean most easily. benchmarks/decoding.py tests these.
_LEAST_LEAD = {"cp1251": 0.15, "cp1250": 0.65, "cp932": 0.55, "cp949": 0.72} | dict.fromkeys(
    ("cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "gb18030", "big5hkscs"),
    0.25,
)
# Offered so that they are not mistaken for one of those above, and never accepted.
_RARE = ("cp874", "mac-roman", "mac-cyrillic", "cp850", "iso8859-2")
# In a whole table, ids and plain letters outweigh the few bytes that tell encodings apart.
_BEYOND_ASCII = re.compile(rb"[ -~]?(?:[\x80-\xff]+[ -~]?)+")
# Documents that are text, but no table.
_DOCUMENT = re.compile(r'\s*(<[!?a-zA-Z]|\[\s*[{\["]|\{\s*"|\{\\rtf)')


def decoded(content: bytes, path: Path, may_guess: bool = False) -> str:
    """`may_guess` is for a table in which only notes could be misread."""
    opening = chardet.detect(content[:1024])
    kind = (opening["mime_type"] or "").partition("/")[2]
    if not opening["encoding"] and kind != "octet-stream":
        raise MlgenError(f"{path} is a {kind.upper()} file. {SAVE_AS}")
    try:
        text = content.decode(_encoding(content, path, may_guess))
    except (LookupError, UnicodeDecodeError):
        text = "\0"
    if "\0" in text:
        raise MlgenError(
            f"{path} is not text in a known encoding. It may be an old Excel file (.xls), or one "
            f"with a password. {SAVE_AS}"
        )
    if _DOCUMENT.match(text):
        raise MlgenError(f"{path} holds HTML, XML, JSON or rich text. {SAVE_AS}")
    return text


def _encoding(content: bytes, path: Path, may_guess: bool) -> str:
    pieces = dict.fromkeys(_BEYOND_ASCII.findall(content))
    sample = content if b"\0" in content else b" ".join(pieces) + b"  "  # UTF-16 has no pieces
    best, *others = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=len(sample) + 1,
        include_encodings=(*_UNICODE, *_LEAST_LEAD, *_RARE),
        compat_names=False,
    )
    name = best["encoding"] or ""
    if name in ("", *_UNICODE):
        return name
    text = sample.decode(name, "replace")
    differing = (
        each for each in others if sample.decode(each["encoding"] or name, "replace") != text
    )
    second = next((each["confidence"] for each in differing), 0)
    # The fewer the pieces, the larger the lead must be. One or two settle nothing.
    needed = _LEAST_LEAD.get(name, 1) + 2 / max(len(pieces), 1)
    # No one encoding is right for UTF-8 to which another program has added a row.
    in_utf8 = sum(each.decode(errors="ignore").encode() == each for each in pieces)
    if may_guess and in_utf8 <= len(pieces) / 2:
        western = (each["confidence"] for each in others if each["encoding"] == "cp1252")
        return "cp1252" if 2 * next(western, 0) > best["confidence"] else name
    if in_utf8 > len(pieces) / 2 or second >= best["confidence"] * (1 - needed):
        raise MlgenError(
            f"{path} is not in UTF-8, and its encoding is unclear, so names could come out with "
            'the wrong letters. Save it as "CSV UTF-8" or xlsx.'
        )
    return name
