"""What the page's scripts need in order to judge a part as `mlgen grade` does."""

from mlgen.acceptance import accepts, shape_of
from mlgen.marking.reading import asks_for_percent
from mlgen.marking.slips import slip_target
from mlgen.records import Blank, Json, Part, Slip


def part_rules(part: Part, digits: int) -> Json:
    return {
        "blanks": [_blank_rules(blank, part.prompt) for blank in part.blanks],
        "slips": [_slip_rules(slip, part, digits) for slip in part.slips],
    }


def _blank_rules(blank: Blank, prompt: str) -> Json:
    return _range_of(blank) | {
        "options": [option.value for option in blank.options],
        "asksForPercent": asks_for_percent(blank, prompt),
    }


def _slip_rules(slip: Slip, part: Part, digits: int) -> Json:
    pairs = list(zip(part.blanks, part.by_blank(slip.answer), strict=True))
    return {
        "name": slip.name,
        "inherited": slip.inherited,
        "spoilt": [index for index, pair in enumerate(pairs) if not accepts(*pair)],
        "targets": [_target(*pair, digits) for pair in pairs],
    }


def _target(blank: Blank, slipped: Json, digits: int) -> Json:
    """The values that the slip explains; None if the blank cannot hold them."""
    if shape_of(slipped) != shape_of(blank.answer):
        return None
    if blank.kind == "choice" or isinstance(slipped, str | bool):
        return {"kind": "choice", "answer": slipped}
    return _range_of(slip_target(blank, slipped, digits))


def _range_of(blank: Blank) -> dict[str, Json]:
    return {name: getattr(blank, name) for name in ("kind", "answer", "tolerance", "bounds")}
