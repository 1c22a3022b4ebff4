"""Options in print: each cell to the same decimal places in all four."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlgen.families.wording_filters import in_prose
from mlgen.model.acceptance import flat
from mlgen.model.exercise import Json, Option
from mlgen.questions.choice.scales import ROUNDING_SHARE, Scale, as_fraction, places_of
from mlgen.solver import numbers
from mlgen.solver.tex import matrix_tex


class Printed(NamedTuple):
    number: float
    tex: str


def printed_column(column: Sequence[float], scale: Scale, digits: int) -> list[Printed]:
    """The places depend on all the values alike, so that they do not single out the answer."""
    fractions = [as_fraction(value) for value in column] if scale.form == "fraction" else [None]
    if None not in fractions:
        exact = [each for each in fractions if each is not None]
        return [Printed(numbers.to_json(each), numbers.fraction_tex(each)) for each in exact]
    places = max(map(places_of, column))
    if scale.form != "short" or places > places_of(scale.answer) + digits:
        sizes = sorted(numbers.as_decimal(value).adjusted() for value in column if value) or [0]
        smallest = max(sizes[0], sizes[-1] - 3)
        places = max(0, digits - 1 - sizes[-1], digits - 2 - smallest)
    rounded = [numbers.round_places(value, places) for value in column]
    return [
        Printed(float(each) + 0.0 if places else int(each), numbers.decimal_tex(each))
        for each in rounded
    ]


def unlettered_option(cells: Sequence[Printed], like: Json) -> Option:
    """`like` is the answer, for its shape."""
    tex = _shaped(iter(cell.tex for cell in cells), like)
    if not isinstance(like, list):
        text = in_prose(tex)
    elif isinstance(like[0], list):
        text = f"${matrix_tex(tex)}$"
    else:
        text = "$(" + r",\ ".join(tex) + ")$"
    return Option("", text, _shaped(iter(cell.number for cell in cells), like))


def rounds_to(value: Json, option: Option, options: Sequence[Option]) -> bool:
    """Whether the option is this value, to the places that the options are printed to."""
    columns = zip(*(flat(each.number) for each in options), strict=True)
    return all(
        abs(wanted - found) <= ROUNDING_SHARE * abs(wanted)
        and abs(wanted - found) <= 0.5001 / 10 ** min(max(map(places_of, column)), 11)
        for wanted, found, column in zip(flat(value), flat(option.number), columns, strict=True)
    )


def _shaped(cells: Iterator[Json], like: Json) -> Json:
    return [_shaped(cells, item) for item in like] if isinstance(like, list) else next(cells)
