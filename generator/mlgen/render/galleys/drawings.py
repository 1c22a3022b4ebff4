"""A drawing as ink, whose em is the drawing's font size."""

from mlgen.render.drawing import FONT_SIZE, Drawing, Shape, Text
from mlgen.render.formulas import UNITS_PER_EM
from mlgen.render.galleys.ink import Ink, glyphs_of
from mlgen.render.galleys.inline import Chunk, line_ink
from mlgen.render.galleys.words import shaped

_UNITS_PER_PIXEL = UNITS_PER_EM / FONT_SIZE
_ANCHORS = {"start": 0.0, "middle": 0.5, "end": 1.0}


def drawing_ink(drawing: Drawing) -> Ink:
    unit = _UNITS_PER_PIXEL
    (left, top), (width, height) = drawing.corner, drawing.size
    inks = [_label(each.text) for each in drawing.texts]
    operators = [
        f"{unit:.3f} 0 0 {-unit:.3f} {-left * unit:.0f} {top * unit:.0f} cm ",
        *(_shape(shape, drawing) for shape in drawing.shapes),
        *map(_text, drawing.texts, inks),
    ]
    return Ink(width * unit, 0, height * unit, "".join(operators), glyphs_of(inks))


def _label(text: str) -> Ink:
    """It is not marked, since the whole drawing is one figure."""
    return line_ink([Chunk([*shaped(text, 0)])], UNITS_PER_EM, marked=False)


def _shape(shape: Shape, drawing: Drawing) -> str:
    pen = shape.pen
    clip = "0 0 {:.1f} {:.1f} re W n ".format(*drawing.frame) if shape.clipped else ""
    path = "".join(
        "{:.1f} {:.1f} m ".format(*run[0])
        + "".join([f"{x:.1f} {y:.1f} l " for x, y in run[1:]])
        + "h " * (run[0] == run[-1])
        for run in shape.runs
    )
    paint = "S" if pen.fill is None else "f" if pen.stroke is None else "B"
    dashes = " ".join(map(str, pen.dashes))
    style = f"{pen.stroke or 0} G {pen.fill or 0} g {pen.width} w 4 M [{dashes}] 0 d "
    return f"q {clip}{style}{path}{paint} Q "


def _text(text: Text, ink: Ink) -> str:
    size = 1 / _UNITS_PER_PIXEL
    turn = f"0 {-size} {-size} 0" if text.upright else f"{size} 0 0 {-size}"
    return (
        f"q {turn} {text.x:.1f} {text.y:.1f} cm {ink.at(-_ANCHORS[text.anchor] * ink.width, 0)}Q "
    )
