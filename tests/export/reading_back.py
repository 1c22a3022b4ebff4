"""What a student sees of exported HTML, and which option they would choose."""

import html
import io
import re
from fractions import Fraction
from functools import cache

from PIL import Image

from mlgen.export.items import ExportItem
from mlgen.families.bank import open_bank
from mlgen.families.family import load_family
from mlgen.families.single_exercise import worded
from mlgen.generation.variant_sets import draw_variant_set
from mlgen.model.acceptance import accepts, flat, shape_of

FAMILIES = [listing.id for listing in open_bank()]


@cache
def items_of(family_id, count=2):
    variants = draw_variant_set(load_family(open_bank().find(family_id)), count, "tests", "export")
    return [ExportItem(worded(each.variant, each.path, "en"), each.path) for each in variants]


def numbers_in(text):
    """The numbers of an option, whether it is TeX or Unicode."""
    text = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2", html.unescape(text).replace("−", "-"))
    text = re.sub(r"(?<=\d)(\\,|\s)(?=\d{3})", "", text)
    text = text.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))
    text = re.sub(r"\s*(?:\\times|×)\s*10\^?[{(]?(-?\d+)[})]?", r"e\1", text)
    return [float(Fraction(each)) for each in re.findall(r"-?\d+(?:/\d+|[.\d]*(?:e-?\d+)?)", text)]


def shaped(cells, like):
    return [shaped(cells, each) for each in like] if isinstance(like, list) else next(cells)


def option_for(blank, value, texts):
    """The position of the option that is this value, or None if it is not offered."""
    if blank.kind == "choice":
        assert len(texts) == len(blank.options)
        values = [option.value for option in blank.options]
        return values.index(value) if value in values else None
    offered = [numbers_in(text) for text in texts]
    assert [len(each) for each in offered] == [len(flat(blank.answer))] * 4
    if accepts(blank, value):
        (found,) = [i for i, o in enumerate(offered) if accepts(blank, shaped(iter(o), value))]
        return found
    for index, cells in enumerate(offered):
        if all(abs(a - b) <= 1e-3 * abs(b) for a, b in zip(cells, flat(value), strict=True)):
            return index
    return None


def slipped_values(part):
    """Each slip with what it gives for every blank, unless it cannot even be written there."""
    for slip in part.slips:
        values = part.by_blank(slip.answer)
        pairs = list(zip(part.blanks, values, strict=True))
        fits = all(
            blank.kind == "choice"
            or (shape_of(value) == shape_of(blank.answer) and not isinstance(value, str))
            for blank, value in pairs
        )
        if fits and not all(accepts(blank, value) for blank, value in pairs):
            yield slip, values


def check_html(text, files, figures):
    """All maths has delimiters that both systems see, and every figure is there with its words."""
    prose = re.sub(r"\\\(.*?\\\)", "", text, flags=re.DOTALL)
    assert not re.search(r"[\\\x00\x01]|\$\$|\*\*", prose)
    images = re.findall(r'<img src="([^"]+)" alt="([^"]+)"', text)
    assert len(images) == text.count("<img") == len(figures)
    assert all(Image.open(io.BytesIO(files[source])).format == "PNG" for source, _ in images)
