"""A drawing as a graphic, whose em is the drawing's font size."""

from functools import lru_cache

from mlgen.render.fast_layout.faces import LABELS, all_of
from mlgen.render.fast_layout.graphic import Graphic, glyphs_of
from mlgen.render.fast_layout.words import shaped
from mlgen.render.figures.drawing import FONT_SIZE, Drawing, Shape, Text
from mlgen.render.formulas import UNITS_PER_EM

_UNITS_PER_PIXEL = UNITS_PER_EM / FONT_SIZE
_ANCHORS = {"start": 0.0, "middle": 0.5, "end": 1.0}


def drawing_graphic(drawing: Drawing) -> Graphic:
    unit = _UNITS_PER_PIXEL
    (left, top), (width, height) = drawing.corner, drawing.size
    graphics = [label_graphic(each.text) for each in drawing.texts]
    operators = [
        f"{unit:.3f} 0 0 {-unit:.3f} {-left * unit:.0f} {top * unit:.0f} cm ",
        *(_shape(shape, drawing) for shape in drawing.shapes),
        *map(_text, drawing.texts, graphics),
    ]
    return Graphic(width * unit, 0, height * unit, "".join(operators), glyphs_of(graphics))


@lru_cache(maxsize=1000)
def label_graphic(text: str) -> Graphic:
    """One line in the shipped fonts. It is not marked, since it is part of a figure."""
    words = shaped(text, LABELS)
    shown = "".join(f"/{word.face.name} {UNITS_PER_EM} Tf[{word.shown}]TJ" for word in words)
    glyphs = all_of(word.glyphs for word in words)
    return Graphic(sum(word.width for word in words), 0, 0, f"BT{shown} ET " * bool(words), glyphs)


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


def _text(text: Text, label: Graphic) -> str:
    size = 1 / _UNITS_PER_PIXEL
    turn = f"0 {-size} {-size} 0" if text.upright else f"{size} 0 0 {-size}"
    anchored = label.at(-_ANCHORS[text.anchor] * label.width, 0)
    return f"q {turn} {text.x:.1f} {text.y:.1f} cm {anchored}Q "
