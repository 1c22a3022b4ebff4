"""A drawing as a PNG, which every system shows, with no need of the reader's fonts."""

import io
import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle, groupby, pairwise

import uharfbuzz
from PIL import Image, ImageDraw, ImageFont, features

from mlgen.render.figures.drawing import FONT_SIZE, Drawing, Point, Shape, Text
from mlgen.support.errors import MlgenError
from mlgen.support.locations import FONTS

# Pixels of the file to one of the drawing's.
ZOOM = 2
# Pillow does not smooth lines, so shapes are drawn this many times larger, and then reduced.
_OVERSAMPLING = 2
_SHAPED_FONT = "NotoSerifBengali-Regular.ttf"
_FONTS = ("STIXTwoText-Regular.ttf", "STIXTwoMath-Regular.ttf", _SHAPED_FONT)
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
_ANCHORS = {"start": 0.0, "middle": 0.5, "end": 1.0}


def png_of(drawing: Drawing, zoom: int = ZOOM) -> bytes:
    scale = zoom * _OVERSAMPLING
    width, height = (math.ceil(side) * scale for side in drawing.size)
    image = Image.new("L", (width, height), "white")
    left, top = (round(-side * scale) for side in drawing.corner)
    across, down = (round(side * scale) for side in drawing.frame)
    frame = left, top, left + across, top + down
    for is_clipped, shapes in groupby(drawing.shapes, lambda shape: shape.clipped):
        layer, origin = (image.crop(frame), (0, 0)) if is_clipped else (image, (left, top))
        for shape in shapes:
            _paint(ImageDraw.Draw(layer), shape, origin, scale)
        if is_clipped:
            image.paste(layer, frame)
    image = image.reduce(_OVERSAMPLING)
    for text in drawing.texts:
        _write(image, text, drawing.corner, zoom)
    content = io.BytesIO()
    image.save(content, "PNG")
    return content.getvalue()


def _paint(canvas: ImageDraw.ImageDraw, shape: Shape, origin: Point, scale: int) -> None:
    pen = shape.pen
    for run in shape.runs:
        points = [(origin[0] + x * scale, origin[1] + y * scale) for x, y in run]
        if len(points) < 2:
            continue
        if pen.fill is not None:
            canvas.polygon(points, round(255 * pen.fill))
        if pen.stroke is not None:
            dashes = [length * scale for length in pen.dashes]
            for stroke in _dashed(points, dashes) if dashes else [points]:
                canvas.line(stroke, round(255 * pen.stroke), round(pen.width * scale), "curve")


def _dashed(points: list[Point], dashes: Sequence[float]) -> Iterator[list[Point]]:
    lengths, is_down, dash = cycle(dashes), True, [points[0]]
    remaining = next(lengths)
    for (x, y), end in pairwise(points):
        while (distance := math.dist((x, y), end)) > remaining:
            share = remaining / distance
            x, y = x + (end[0] - x) * share, y + (end[1] - y) * share
            if is_down:
                yield [*dash, (x, y)]
            is_down, dash, remaining = not is_down, [(x, y)], next(lengths)
        remaining -= distance
        dash.append(end)
    if is_down:
        yield dash


def _write(image: Image.Image, text: Text, corner: Point, zoom: int) -> None:
    em = FONT_SIZE * zoom
    runs = [(_font(name, em), "".join(letters)) for name, letters in groupby(text.text, _font_for)]
    lengths = [font.getlength(letters) for font, letters in runs]
    # The baseline runs through the middle of the strip, which leaves an em free at each end.
    strip, start = Image.new("L", (math.ceil(sum(lengths)) + 2 * em, 4 * em)), float(em)
    for (font, letters), length in zip(runs, lengths, strict=True):
        ImageDraw.Draw(strip).text((start, 2 * em), letters, 255, font, "ls")
        start += length
    x, y = (text.x - corner[0]) * zoom, (text.y - corner[1]) * zoom
    before = em + _ANCHORS[text.anchor] * sum(lengths)
    if text.upright:
        place = round(x - 2 * em), round(y + before - strip.width)
        strip = strip.transpose(Image.Transpose.ROTATE_90)
    else:
        place = round(x - before), round(y - 2 * em)
    image.paste(0, place, strip)


def _font_for(letter: str) -> str:
    if letter in _JOINERS:
        return _SHAPED_FONT
    return next((name for name in _FONTS if ord(letter) in _letters(name)), _FONTS[0])


@cache
def _letters(name: str) -> frozenset[int]:
    return frozenset(uharfbuzz.Face((FONTS / name).read_bytes()).unicodes)


@cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    if name == _SHAPED_FONT and not features.check("raqm"):
        raise MlgenError(
            "Bengali in figures needs the FriBiDi library, which Pillow did not find. Install it."
        )
    return ImageFont.truetype(FONTS / name, size)
