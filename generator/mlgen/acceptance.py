"""The one rule for whether a response fills a blank rightly."""

from mlgen.records import Blank, Json

# So that a response on the very edge of the range is not lost to binary floats.
_EDGE = 1 + 1e-9


def accepts(blank: Blank, response: Json, widen: float = 1) -> bool:
    """`widen` stretches the range of a measured answer, to ask whether a response is near it."""
    if not blank.is_numeric:
        return type(response) is type(blank.answer) and response == blank.answer
    if isinstance(response, str) or shape_of(response) != shape_of(blank.answer):
        return False
    if blank.bounds:
        return bool(blank.bounds[0] <= response <= blank.bounds[1])
    found, wanted = flat(response), flat(blank.answer)
    if blank.kind == "direction":
        found = _scaled_to(found, wanted)
    stretch = _EDGE * (1 if blank.kind == "count" else widen)
    cells = zip(found, wanted, flat(blank.tolerance), strict=True)
    return all(abs(one - other) <= stretch * tolerance for one, other, tolerance in cells)


def flat(value: Json) -> list[Json]:
    return [cell for item in value for cell in flat(item)] if isinstance(value, list) else [value]


def shape_of(value: Json) -> Json:
    return [shape_of(item) for item in value] if isinstance(value, list) else None


def _scaled_to(found: list[float], wanted: list[float]) -> list[float]:
    largest = max(range(len(wanted)), key=lambda index: abs(wanted[index]))
    if not found[largest]:
        return found
    return [cell * wanted[largest] / found[largest] for cell in found]
