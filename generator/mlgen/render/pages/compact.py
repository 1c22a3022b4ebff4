"""The compact layout: no working space, and a part's boxes beside its question where they fit."""

from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

from mlgen.render.formulas import UNITS_PER_EM
from mlgen.render.images import FormulaImages
from mlgen.render.pages.pieces import add_style, classes, take_space

# As in layouts.css and print.css: A4 between its margins, and the gap before each answer.
_LINE_EMS, _GAP_EMS = 50, 1.5
_CHARACTER_EMS = 0.55
# Widths that the answers may have, in hundredths of the line. With few, the points line up.
_WIDTHS = (28, 42, 56)


def make_compact(exercise: Element, images: FormulaImages, is_large: bool) -> None:
    kept = []
    for child in exercise:
        is_group = "after-room" in classes(child)
        kept += list(child) if is_group else [] if "room" in classes(child) else [child]
    exercise[:] = kept
    for element in kept:
        take_space(element)
    for prompt, boxes in pairwise(() if is_large else kept):
        if classes(prompt) != ["prompt"] or classes(boxes) != ["blanks"]:
            continue
        needed = 100 * _ems(boxes, images) / _LINE_EMS
        if width := next((each for each in _WIDTHS if each >= needed), 0):
            row = Element("div", {"class": "beside"})
            SubElement(row, "div").append(prompt)
            SubElement(row, "div", {"style": f"width: {width}%"}).append(boxes)
            add_style(boxes, "padding-top: 0")
            place = [*exercise].index(prompt)
            exercise[place : place + 2] = [row]


def _ems(line: Element, images: FormulaImages) -> float:
    found = [images.by_address.get(each.get("src", "")) for each in line.iter("img")]
    drawn = sum(each.width / UNITS_PER_EM if each else _LINE_EMS for each in found)
    words = " ".join("".join(line.itertext()).split())
    return drawn + _CHARACTER_EMS * len(words) + _GAP_EMS * len(line.findall(".//span"))
