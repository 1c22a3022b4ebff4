"""Which named mistake explains a part. This needs only what the manifest holds."""

import math

from msgspec.structs import replace

from mlgen.model.acceptance import accepts, flat, shape_of
from mlgen.model.exercise import Blank, Json, Part, Slip
from mlgen.solver.rounding import tolerance

# The manifest has no tolerance for a slip, whose working may magnify rounding more than the key's.
_HEADROOM = 2


def diagnose(part: Part, values: list[Json], digits: int) -> tuple[Slip, list[int]] | None:
    """The slip that gives these values, and the blanks that it spoils."""
    matches = []
    for slip in part.slips:
        answers = part.by_blank(slip.answer)
        spoilt = [i for i, blank in enumerate(part.blanks) if not accepts(blank, answers[i])]
        if len(answered := [i for i in spoilt if values[i] is not None]) > 1:
            spoilt = answered  # two blanks are evidence enough, if the rest were left empty
        gaps = [slip_gap(part.blanks[i], answers[i], values[i], digits) for i in spoilt]
        if gaps and max(gaps) < math.inf:
            matches.append((-len(spoilt), sum(gaps), slip, spoilt))
    return min(matches, key=lambda match: match[:2])[2:] if matches else None


def slip_gap(blank: Blank, slipped: Json, value: Json, digits: int) -> float:
    """How far the value is from the slip's; infinite if rounding cannot explain that."""
    if value is None or shape_of(slipped) != shape_of(value):
        return math.inf
    if blank.expression:
        return 0 if accepts(replace(blank, answer=slipped), value) else math.inf
    if not blank.is_numeric or isinstance(slipped, str | bool):
        return 0 if type(value) is type(slipped) and value == slipped else math.inf
    wanted, found = flat(slipped), flat(value)
    if not accepts(slip_target(blank, slipped, digits), found):
        return math.inf
    return float(sum(abs(one - other) for one, other in zip(found, wanted, strict=True)))


def slip_target(blank: Blank, slipped: Json, digits: int) -> Blank:
    """A flat blank that accepts the slip's value, however it was rounded."""
    wanted = flat(slipped)
    if blank.kind == "direction":
        scale = max(map(abs, wanted)) / max(map(abs, blank.answer))
        widths = [width * scale for width in blank.tolerance]
    else:
        cells = zip(wanted, flat(blank.answer), flat(blank.tolerance), strict=True)
        widths = [slip_width(*cell, digits) for cell in cells]
    kind = "direction" if blank.kind == "direction" else "vector"
    return replace(blank, kind=kind, answer=wanted, tolerance=widths, bounds=None)


def slip_width(slipped: float, right: float, width: float, digits: int) -> float:
    if not width and isinstance(slipped, int):
        return 0
    in_proportion = width * abs(slipped / right) if right else width
    carried = min(max(in_proportion, width), max(0.05 * abs(slipped), width * (not slipped)))
    return _HEADROOM * max(carried, tolerance(float(slipped), 0, digits))
