"""A picture's file, read from beside its text and made fit to store and print."""

import re
import warnings
from base64 import b64encode
from hashlib import sha256
from io import BytesIO
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from urllib.parse import unquote

import lxml.etree
from PIL import Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile

MM_A_UNIT = {"mm": 1, "cm": 10, "in": 25.4, "pt": 25.4 / 72, "px": 25.4 / 96, "": 25.4 / 96}
_MOST_BYTES, _MOST_SVG_BYTES = 10_000_000, 2_000_000
# 300 dots an inch, across a page.
_MOST_PIXELS_A_SIDE = 2000
_FORMATS = ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF"]
_SVG = "{http://www.w3.org/2000/svg}"
_INSIDE = re.compile(r"#|data:image/(?:png|jpeg);base64,")
# A backslash could spell either of the others.
_REACHES_OUT = re.compile(r"""url\((?!\s*["']?#)|@import|\\""", re.IGNORECASE)


class PictureError(Exception):
    """Its message follows the picture's name."""


class Picture(NamedTuple):
    digest: str
    address: str
    width_mm: float
    height_mm: float


def read_picture(typed: str, folder: Path) -> Picture:
    path = picture_path(typed, folder)
    is_svg = path.suffix.lower() == ".svg"
    if path.stat().st_size > (most := _MOST_SVG_BYTES if is_svg else _MOST_BYTES):
        raise PictureError(f"is over the limit of {most // 10**6} MB. Save it as a smaller PNG.")
    content = path.read_bytes()
    kind, stored, width, height = _drawing(content) if is_svg else _bitmap(content)
    address = f"data:image/{kind};base64,{b64encode(stored).decode()}"
    return Picture(sha256(content).hexdigest()[:16], address, width, height)


def picture_path(typed: str, folder: Path) -> Path:
    name = typed.replace("\\", "/")
    name = name if not re.search(r"%[0-9A-F]{2}", name) else unquote(name)
    is_elsewhere = ":" in name or "\0" in name or PureWindowsPath(name).root
    if is_elsewhere or ".." in name.split("/"):
        raise PictureError("is not in this file's folder. Put it there, and give only its name.")
    try:
        path = (folder / name).resolve(strict=True)
    except (OSError, RuntimeError):
        raise PictureError("is missing. Put it in this file's folder.") from None
    if not path.is_relative_to(folder.resolve()) or not path.is_file():
        raise PictureError("is not a file in this file's folder. Copy the picture there.")
    return path


def _bitmap(content: bytes) -> tuple[str, bytes, float, float]:
    """Saved afresh: upright, on white, and without the notes that a camera or program adds."""
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            opened = Image.open(BytesIO(content), formats=_FORMATS)
        upright = ImageOps.exif_transpose(opened)
        if upright.mode.startswith("I;16"):
            upright = upright.point(lambda level: level / 256)
        mm_a_pixel = 25.4 / max(96, float(opened.info.get("dpi", [0])[0]))
        width, height = (side * mm_a_pixel for side in upright.size)
        upright = upright.convert("RGBA")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise PictureError("has too many pixels. Save it at a smaller size.") from None
    except (OSError, SyntaxError, ValueError):
        raise PictureError("cannot be read. Save it as a PNG, JPEG or SVG file.") from None
    upright.thumbnail((_MOST_PIXELS_A_SIDE, _MOST_PIXELS_A_SIDE))
    flat, stored = Image.new("RGB", upright.size, "white"), BytesIO()
    flat.paste(upright, mask=upright)
    kind = "jpeg" if isinstance(opened, JpegImageFile) else "png"
    flat.save(stored, kind, quality=90)
    return kind, stored.getvalue(), width, height


def _drawing(content: bytes) -> tuple[str, bytes, float, float]:
    reader = lxml.etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = lxml.etree.fromstring(content, reader)
        box = [float(each) for each in root.get("viewBox", "").replace(",", " ").split()]
        stated = [_length_mm(root.get(side, "")) for side in ("width", "height")]
        width, height = stated if all(stated) else (side * MM_A_UNIT["px"] for side in box[2:])
        if root.tag != f"{_SVG}svg" or not (0 < width < 1e6 and 0 < height < 1e6):
            raise ValueError
    except (SyntaxError, ValueError):
        raise PictureError("cannot be read as an SVG with a size. Save it as a PNG.") from None
    lxml.etree.strip_elements(root, f"{_SVG}metadata")
    if not all(map(_is_self_contained, root.iter())):
        raise PictureError("uses other files, scripts or HTML. Save it as a plain SVG or a PNG.")
    if not box:
        root.set("viewBox", f"0 0 {width / MM_A_UNIT['px']:g} {height / MM_A_UNIT['px']:g}")
    return "svg+xml", lxml.etree.tostring(root), width, height


def _length_mm(typed: str) -> float:
    found = re.fullmatch(r"([\d.]+) *([a-z]*)", typed.strip())
    return float(found[1]) * MM_A_UNIT.get(found[2], 0) if found else 0


def _is_self_contained(element: lxml.etree._Element) -> bool:
    if not isinstance(element.tag, str):  # an entity
        return False
    name = element.tag.rpartition("}")[2]
    styles = ["".join(element.itertext())] if name == "style" else []
    for key, value in element.items():
        if key.rpartition("}")[2] in ("href", "src", "base"):
            if not _INSIDE.match(value):
                return False
        elif key.startswith("on"):
            return False
        elif not key.startswith("{"):
            styles.append(value)
    return name not in ("script", "foreignObject") and not any(map(_REACHES_OUT.search, styles))
