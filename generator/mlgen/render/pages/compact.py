"""The compact layout: no working space, and a part's boxes beside its question where they fit."""

import math
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

from mlgen.render.formulas import UNITS_PER_EM
from mlgen.render.images import FormulaImages
from mlgen.render.pages.pieces import add_style, classes, take_space

# As in print.css: the most gap before an answer, an option or the points.
_GAP_EMS, _CHARACTER_EMS = 1.3, 0.55
# Of the line: the most that the answers and points may take.
_MOST_SHARE = 0.62


def make_compact(exercise: Element, images: FormulaImages, line_ems: float) -> None:
    """With no `line_ems`, answers stay under their questions."""
    kept = []
    for child in exercise:
        is_group = "after-room" in classes(child)
        kept += list(child) if is_group else [] if "room" in classes(child) else [child]
    exercise[:] = kept
    for element in kept:
        take_space(element)
    for prompt, boxes in pairwise(kept):
        if classes(prompt) != ["prompt"] or classes(boxes) != ["blanks"]:
            continue
        points = prompt.find("span[@class='points']")
        width = _ems(boxes, images) + (0 if points is None else _ems(points, images))
        if width <= _MOST_SHARE * line_ems:
            if points is not None:
                _move_to_start(points, prompt, boxes)
            row = Element("div", {"class": "beside"})
            SubElement(row, "div").append(prompt)
            SubElement(row, "div", {"style": f"width: {math.ceil(width)}em"}).append(boxes)
            add_style(boxes, "padding-top: 0")
            place = [*exercise].index(prompt)
            exercise[place : place + 2] = [row]


def _move_to_start(points: Element, prompt: Element, boxes: Element) -> None:
    """There they float to the margin, in one column with the points of the other parts."""
    prompt.remove(points)
    prompt.text = (prompt.text or "") + (points.tail or "")
    points.tail, boxes.text = boxes.text, None
    boxes.insert(0, points)


def _ems(line: Element, images: FormulaImages) -> float:
    found = [images.by_address.get(each.get("src", "")) for each in line.iter("img")]
    drawn = sum(each.width / UNITS_PER_EM if each else math.inf for each in found)
    words = " ".join("".join(line.itertext()).split())
    return drawn + _CHARACTER_EMS * len(words) + _GAP_EMS * len([*line.iter("span")])
