"""What each text of a drawing touches, by the width that it is printed with."""

from itertools import combinations, pairwise

import numpy as np

from mlgen.render.fast_layout.drawings import label_graphic
from mlgen.render.figures.drawing import FONT_SIZE
from mlgen.render.formulas import UNITS_PER_EM

GRID_GREY = 0.83
DIGIT_HEIGHT = 7.3
# Less white than this between a text and a line does not show.
HAIR = 0.5


def ink(text):
    """Left, top, right and bottom."""
    width = label_graphic(text.text).width * FONT_SIZE / UNITS_PER_EM
    before = width * {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
    if text.upright:
        return text.x - DIGIT_HEIGHT, text.y + before - width, text.x, text.y + before
    return text.x - before, text.y - DIGIT_HEIGHT, text.x - before + width, text.y


def painted_points(drawing):
    """Every half pixel of each line, marker and arrowhead, with half its pen's width."""
    found = [np.empty((0, 3))]
    for shape in drawing.shapes:
        if shape.pen.stroke == GRID_GREY or (shape.pen.stroke is None and shape.pen.fill):
            continue
        for run in shape.runs:
            along = np.cumsum([0, *(np.hypot(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(run))])
            steps = np.arange(0, min(along[-1], 20_000) + 0.1, 0.5)
            x, y = (np.interp(steps, along, each) for each in zip(*run, strict=True))
            is_inside = (x >= 0) & (x <= drawing.frame[0]) & (y >= 0) & (y <= drawing.frame[1])
            points = np.column_stack([x, y, np.full(len(x), shape.pen.width / 2 + HAIR)])
            found.append(points[is_inside] if shape.clipped else points)
    return np.concatenate(found).T


def overlaps(drawing):
    boxes = [(text.text, ink(text)) for text in drawing.texts if text.text]
    x, y, pen = painted_points(drawing)
    (least_x, least_y), (width, height) = drawing.corner, drawing.size
    found = []
    for name, (left, top, right, bottom) in boxes:
        if ((left < x + pen) & (x - pen < right) & (top < y + pen) & (y - pen < bottom)).any():
            found.append(f"{name} touches a line")
        if left < least_x or top < least_y or right > least_x + width or bottom > least_y + height:
            found.append(f"{name} is cut off")
    for (name, a), (other, b) in combinations(boxes, 2):
        if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]:
            found.append(f"{name} touches {other}")
    return found
