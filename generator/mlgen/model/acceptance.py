"""The one rule for whether a response fills a blank rightly."""

from mlgen.model.exercise import Blank, Json

# So that a response on the very edge of the range is not lost to binary floats.
_EDGE = 1 + 1e-9


def accepts(blank: Blank, response: Json, widen: float = 1) -> bool:
    """`widen` stretches the range of a measured answer, to ask whether a response is near it."""
    if blank.kind == "word":
        return response in (blank.answer, *blank.also)
    if blank.expression:
        from mlgen.expressions.comparing import is_answer  # slow to import

        return isinstance(response, str) and is_answer(response, blank.answer, blank.expression)
    if not blank.is_numeric:
        return type(response) is type(blank.answer) and response == blank.answer
    is_one_number = isinstance(response, (float, int)) and isinstance(blank.answer, (float, int))
    if is_one_number and blank.kind == "number" and not blank.bounds:  # the usual case, made quick
        return bool(is_within(response, blank.answer, _EDGE * widen * blank.tolerance))
    if isinstance(response, str) or shape_of(response) != shape_of(blank.answer):
        return False
    found = flat(response)
    if blank.kind == "direction":
        found = _scaled_to(found, flat(blank.answer))
    cells = zip(found, accepted_ranges(blank, widen), strict=True)
    return all(is_within(cell, *accepted) for cell, accepted in cells)


def accepted_ranges(blank: Blank, widen: float = 1) -> list[tuple[float, float]]:
    """For each entry of a numeric answer, the middle of its range and half its width."""
    if blank.bounds:
        low, high = blank.bounds
        return [((low + high) / 2, (high - low) / 2)]
    stretch = _EDGE * (1 if blank.kind == "count" else widen)
    cells = zip(flat(blank.answer), flat(blank.tolerance), strict=True)
    return [(middle, stretch * tolerance) for middle, tolerance in cells]


def is_within(value: Json, middle: Json, half_width: Json) -> Json:
    """For numbers, or for arrays of them."""
    return abs(value - middle) <= half_width


def flat(value: Json) -> list[Json]:
    return [cell for item in value for cell in flat(item)] if isinstance(value, list) else [value]


def shape_of(value: Json) -> Json:
    return [shape_of(item) for item in value] if isinstance(value, list) else None


def _scaled_to(found: list[float], wanted: list[float]) -> list[float]:
    largest = max(range(len(wanted)), key=lambda index: abs(wanted[index]))
    if not found[largest]:
        return found
    return [cell * wanted[largest] / found[largest] for cell in found]
