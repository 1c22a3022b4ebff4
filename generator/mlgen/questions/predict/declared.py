"""A family's predict.toml: its changes, its results, and why each result moves as it does."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from types import SimpleNamespace
from typing import Annotated, Any

import jinja2
import numpy as np
from msgspec import Meta
from msgspec.structs import asdict

from mlgen.families.kind_files import KindFile, KindTable, Text, read_kind_file
from mlgen.families.listing import Listing
from mlgen.families.wording import problem_in_words
from mlgen.solver.givens import Givens
from mlgen.support.errors import FamilyError, suggestion

FILE = "predict.toml"
# How a result moves, as the sign of its change when the givens are changed upwards.
MOVES = {"with": 1, "against": -1, "stays": 0}


class Result(KindTable, frozen=True):
    of: str
    name: Text


class Reason(KindTable, frozen=True):
    # For each result that it explains: one of MOVES, or an expression with that sign.
    moves: dict[str, str]
    why: Text
    when: str = "true"


class Change(KindTable, frozen=True):
    """It is made both upwards and downwards, so that neither answer is the likelier."""

    set: Annotated[dict[str, str], Meta(min_length=1)]
    says: Text
    reason: list[Reason]


class Predictions(KindFile, frozen=True):
    results: dict[str, Result]
    change: list[Change]


def read_predictions(listing: Listing) -> Predictions:
    file = read_kind_file(listing, FILE, Predictions)
    for name in (name for change in file.change for each in change.reason for name in each.moves):
        if name not in file.results:
            hint = suggestion(name, file.results)
            raise FamilyError(f"{listing.kind_file(FILE)}: [results] has no '{name}'.{hint}")
    return file


def direction_names(up: bool) -> dict[str, object]:
    return {"up": up, "sign": Fraction(1 if up else -1), "factor": Fraction(2) ** (1 if up else -1)}


def evaluated(expression: str, listing: Listing, **values: object) -> Any:
    try:
        value = _compiled(expression)(**values)
        return str(value) if isinstance(value, jinja2.Undefined) else value  # which raises
    except (jinja2.TemplateError, ArithmeticError, LookupError, TypeError, ValueError) as error:
        problem = problem_in_words(error, values).rstrip(".")
        raise FamilyError(f"{listing.kind_file(FILE)}, in “{expression}”: {problem}.") from None


def named(values: Givens | Mapping[str, object]) -> SimpleNamespace:
    """A copy whose lists take arithmetic entry by entry, and stay exact."""
    return SimpleNamespace(**_as_arrays(values))


def _as_arrays(value: Any) -> Any:
    if isinstance(value, Givens):
        value = asdict(value)
    if isinstance(value, dict):
        return {name: _as_arrays(each) for name, each in value.items()}
    return np.array(value, object) if isinstance(value, list | tuple | np.ndarray) else value


def changed_givens(change: Change, given: Givens, up: bool, listing: Listing) -> dict[str, Any]:
    """As JSON. Every expression sees the givens as they were before the change."""
    values, changed = {"given": named(given), **direction_names(up)}, vars(named(given))
    for target, expression in change.set.items():
        name, _, index = target.partition("[")
        if name not in changed:
            hint = suggestion(name, changed)
            raise FamilyError(f"{listing.kind_file(FILE)}: there is no given '{name}'.{hint}")
        value = evaluated(expression, listing, **values)
        if not index:
            changed[name] = value
            continue
        place = evaluated(f"({index.removesuffix(']')})", listing, **values)
        try:
            changed[name][place] = value
        except (LookupError, TypeError, ValueError) as error:
            raise FamilyError(f"{listing.kind_file(FILE)}, in “{target}”: {error}.") from None
    return {name: _as_json(value) for name, value in changed.items()}


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _as_json(each) for name, each in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return _as_json(value.tolist())
    if isinstance(value, list | tuple):
        return [*map(_as_json, value)]
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else str(value)
    return value


@cache
def _compiled(expression: str) -> jinja2.environment.TemplateExpression:
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined)
    return environment.compile_expression(expression, undefined_to_none=False)
